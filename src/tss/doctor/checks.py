"""Kept for tests/doctor/test_health.py."""

from tss.doctor import conflicts, health, index_file

INSTALL_CHECKS = [
    index_file.index_findings,
    index_file.unwritable_cache,
    conflicts.ignored_settings,
    health.logged_errors,
    health.install_findings,
]
