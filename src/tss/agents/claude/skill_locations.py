"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from tss.agents.claude.loader import SYNCED_FOLDER
from tss.agents.claude.project import project_files_named
from tss.place import Place

__all__ = ["SYNCED_FOLDER", "project_files_named"]


def files_named(_root: str, _name: str) -> list[str]:
    return []


class Locations:
    def __init__(self, place: Place, _disk: object) -> None:
        self.place = place
