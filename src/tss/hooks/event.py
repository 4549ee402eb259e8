"""One hook call: what the host said, and what tss has to add."""

from __future__ import annotations

import os

from tss.common.stamps import stamp
from tss.host.place import Place, is_stub
from tss.store import preferences
from tss.store.ledger import Ledger
from tss.store.sessions import valid_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from tss.skill import Skill
    from tss.store.view import LiveSkills

    T = TypeVar("T")


class Event:
    def __init__(self, fields: dict[str, object]) -> None:
        self.fields = fields
        self.context: list[str] = []  # For the model.
        self.session_id = valid_id(fields.get("session_id"))
        # `cwd` follows the Bash tool around, but skills belong to the folder the host began in.
        cwd = os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd")
        self.place = Place.here().moved(cwd=cwd if os.path.isabs(cwd) and "\0" not in cwd else "")
        self.preferences = preferences.load_or_default(self.place)
        self.ledger = Ledger(self.place, self.session_id)

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def has_stub(self) -> bool:
        """Whether the skill named `tss` is ours, rather than the user's own."""
        return is_stub(self.place.stub)

    def with_view(self, use: Callable[[LiveSkills], T], *, every_file: bool = False) -> T | None:
        """`use` this conversation's skills. None while the index is being rebuilt."""
        from tss.store.conversation import follow
        from tss.store.skills import Rebuilding, with_view

        conversation = None
        if self.session_id:
            conversation = follow(
                self.place,
                self.session_id,
                transcript=self.text("transcript_path"),
                cwd=self.place.cwd,
                resumed=self.text("source") == "resume",
            )
        try:
            return with_view(self.place, conversation, use, in_hook=True, every_file=every_file)
        except Rebuilding:
            return None

    def skills(self, *, every_file: bool = False) -> LiveSkills | None:
        """This conversation's skills. None while the index is being rebuilt."""
        return self.with_view(lambda live: live, every_file=every_file)

    def described(self) -> set[str]:
        """The skills whose description this conversation began with."""
        return set()

    def current_skills(self, choose: Callable[[LiveSkills], list[Skill]]) -> list[Skill]:
        """The skills that `choose` picks, with only their own files checked for changes."""
        rows = self.with_view(choose) or []
        if all(not skill.path or stamp(skill.path) == skill.stamp for skill in rows):
            return rows
        return self.with_view(choose, every_file=True) or []
