"""What an agent says it has loaded in a conversation, where that differs from a scan of the disk.

Only the difference is kept. So a skill that is added, edited or removed later still shows at
once, and most conversations have nothing to keep and share their folder's view.
"""

from __future__ import annotations

import os

from tss.common import lightjson
from tss.common.files import read_json_object
from tss.skill import Skill
from tss.store import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from tss.place import Place
    from tss.store.view import LiveSkills


class Loaded:
    def __init__(self) -> None:
        self.folders: list[str] = []  # Further project folders, whose skills the scan reads too.
        self.absent: list[str] = []  # Names that the scan has, and the agent has not.
        self.extra: dict[str, list[Any]] = {}  # The other way round: source, description, path.
        self.deny_rules: list[str] = []  # In the agent's own terms, for its scan to apply.
        self.skills_off = ""  # Why the model has no way to load a skill, or "".

    def compare(self, scan: LiveSkills, skills: Iterable[Skill], *, is_whole: bool) -> None:
        """Take in the agent's list of skills, or an addition to it. It may go by titles."""
        scanned, titles = scan.listed_rows(), scan.titles()
        if is_whole:
            self.absent, self.extra = list(scanned), {}
        present = set()
        for skill in skills:
            names = [skill.name] if skill.name in scanned else []
            names += titles.get(skill.name, [])
            present.update(names)
            if not names or (
                skill.path and not _is_same_file(skill, scan.skill(scanned[names[0]]))
            ):
                self.extra[skill.name] = [skill.source, skill.description, skill.path]
        self.absent = [name for name in self.absent if name not in present]

    def extra_skills(self) -> list[Skill]:
        return [
            Skill(name, source, description, description, path)
            for name, (source, description, path) in self.extra.items()
        ]

    def to_bytes(self) -> bytes:
        return lightjson.dumps(vars(self)).encode()

    @property
    def name(self) -> str:
        """Conversations with the same difference share a name, a file and a view."""
        return cache.name_for(self.to_bytes()) if any(vars(self).values()) else ""

    def save(self, place: Place) -> None:
        if self.name:
            cache.save(place, "loaded", self.name, self.to_bytes())

    @classmethod
    def load(cls, place: Place, name: str) -> Loaded:
        """No difference, if the file is gone or damaged."""
        loaded = cls()
        if name:
            vars(loaded).update(read_json_object(cache.path_of(place, "loaded", name)))
        return loaded if loaded.name == name else cls()


def _is_same_file(told: Skill, scanned: Skill) -> bool:
    """A skill from a folder that the scan does not know may have taken another's name."""
    paths = {told.path or "", scanned.path or ""}
    return len(paths) == 1 or len(set(map(os.path.realpath, paths))) == 1
