"""One hook call: what the host said, and what tss has to add."""

from __future__ import annotations

import os

from tss import preferences
from tss.hooks.ledger import Ledger
from tss.paths import Place, is_stub
from tss.sessions import valid_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from tss.search.view import Row, View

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

    def with_view(self, use: Callable[[View], T], *, every_file: bool = False) -> T | None:
        """`use` this conversation's skills. None while the index is being rebuilt."""
        from tss.index.conversation import follow
        from tss.index.live import Rebuilding, with_view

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

    def current_rows(self, choose: Callable[[View], list[Row]]) -> list[Row]:
        """The skills that `choose` picks, with only their own files checked for changes."""
        rows = self.with_view(choose) or []
        if all(row.is_current() for row in rows):
            return rows
        return self.with_view(choose, every_file=True) or []
