"""The stub skill `tss`, through which a model can search with no shell."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tss.agents.claude.paths import STUB_NAME, is_stub, stub_path
from tss.agents.claude.skill_locations import project_files_named
from tss.agents.claude.state_file import known_projects
from tss.install import mod
from tss.install.library import TEMPLATES
from tss.place import Place
from tss.skill import Skill


def content() -> bytes:
    return (TEMPLATES / "SKILL.md").read_text("utf-8").encode()


def is_installed(place: Place) -> bool:
    return is_stub(stub_path(place))


def rival(place: Place, skills: Iterable[Skill]) -> str:
    """What the stub would overwrite or shadow, or "". Our user skill would win over most."""
    for skill in skills:
        spellings = (skill.name, skill.alias.rpartition(":")[2])
        if not skill.stub and STUB_NAME in spellings:
            return skill.path or skill.name
    for project in known_projects(place):  # The stub would shadow their skills too.
        for path in project_files_named(project, STUB_NAME):
            if not is_stub(path):
                return path
    folder = Path(stub_path(place)).parent
    if is_installed(place) or (mod.has_room_in(folder) and not os.path.lexists(stub_path(place))):
        return ""
    return str(folder)


def remove(place: Place) -> None:
    if is_installed(place):
        os.unlink(stub_path(place))
        with suppress(OSError):  # The user has put other files there.
            os.rmdir(os.path.dirname(stub_path(place)))
