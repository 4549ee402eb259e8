"""Every check that `tss doctor` runs.

To add a check:

1. Add its code, level, message and remedy to `codes.py`, and a row to docs/troubleshooting.md.
2. Write a function that yields `finding(code, subject, ...)`, in the module for its topic.
3. Name the function in one of the lists below.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tss.doctor import collisions, conflicts, health, index_file, pins, skill_files, subagents
from tss.doctor.codes import Finding
from tss.doctor.survey import Survey
from tss.host.place import Place

# tss's own files and Claude Code's settings. These run before the index is brought up to date.
INSTALL_CHECKS: list[Callable[[Place], Iterable[Finding]]] = [
    index_file.index_findings,
    index_file.unwritable_cache,
    conflicts.ignored_settings,
    health.logged_errors,
    health.install_findings,
]

# Skill files, wherever they lie. These read nothing of the user's set-up.
SKILL_CHECKS: list[Callable[[Survey], Iterable[Finding]]] = [
    skill_files.skipped_files,
    skill_files.misplaced_files,
    skill_files.misread_files,
    collisions.name_clashes,
    collisions.near_duplicate_skills,
    subagents.unloaded_entries,
]

# Skills together with the user's set-up.
SETUP_CHECKS: list[Callable[[Place, Survey], Iterable[Finding]]] = [
    conflicts.skills_turned_off,
    skill_files.other_agents_folders,
    pins.pin_findings,
]
