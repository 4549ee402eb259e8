"""Every check that `tss doctor` and `tss check` run.

To add a check:

1. Add its code, level, message and remedy to `codes.py`, and a row to docs/troubleshooting.md.
2. Write a function that yields `finding(code, subject, ...)`, in the module for its topic.
3. Name the function in one of the lists below.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tss.doctor import (
    collisions,
    conflicts,
    descriptions,
    health,
    index_file,
    pins,
    skill_files,
    subagents,
    triggers,
)
from tss.doctor.codes import Finding
from tss.doctor.survey import Survey
from tss.place import Place

# tss's own files and Claude Code's settings. These run before the index is brought up to date.
INSTALL_CHECKS: list[Callable[[Place], Iterable[Finding]]] = [
    index_file.index_findings,
    index_file.unwritable_cache,
    conflicts.ignored_settings,
    health.logged_errors,
    health.install_findings,
]

# The files of one project or plugin. `tss check` runs these too, so they read no settings.
FILE_CHECKS: list[Callable[[Survey], Iterable[Finding]]] = [
    skill_files.skipped_files,
    skill_files.misplaced_files,
    skill_files.misread_files,
    collisions.name_clashes,
    subagents.unloaded_entries,
]

# Skills that compete, wherever each comes from. `tss check` runs these too.
RIVAL_CHECKS: list[Callable[[Survey], Iterable[Finding]]] = [
    collisions.near_duplicate_skills,
]

# Advice to a skill's author, which only `tss check` gives. Its codes go in docs/check.md.
AUTHOR_CHECKS: list[Callable[[Survey], Iterable[Finding]]] = [
    skill_files.misspelt_frontmatter,
    descriptions.weak_descriptions,
    descriptions.cut_descriptions,
    triggers.lost_triggers,
]

# Skills together with the user's set-up.
SETUP_CHECKS: list[Callable[[Place, Survey], Iterable[Finding]]] = [
    conflicts.skills_turned_off,
    skill_files.other_agents_folders,
    pins.pin_findings,
]
