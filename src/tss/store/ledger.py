"""What a conversation has been told since it was last cleared or compacted.

Names and sizes only, never a prompt. Lines are appended, so parallel hooks lose nothing.
"""

from __future__ import annotations

import os

from tss.common.files import read_or_none, remove_quietly
from tss.host.place import Place
from tss.store.sessions import is_self_test, session_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_KIND = "ledger-1"  # The format's version is in the file name.


class Ledger:
    def __init__(self, place: Place, session_id: str) -> None:
        keeps = session_id and not is_self_test()
        self._path = session_file(place, session_id, _KIND) if keeps else ""

    def _values(self, kind: str) -> list[str]:
        try:
            content = read_or_none(self._path) or b""
        except OSError:
            return []
        lines = (line.partition(" ") for line in content.decode(errors="replace").split("\n"))
        return [value for key, _, value in lines if key == kind]

    def names(self) -> set[str]:
        """The skills that were offered or invoked."""
        return set(self._values("skill"))

    def spent_chars(self) -> int:
        return sum(int(value) for value in self._values("chars") if value.isdecimal())

    def agents(self) -> set[str]:
        """The subagents that have the pointer."""
        return set(self._values("agent"))

    def add(self, *, names: Sequence[str] = (), chars: int = 0, agent: str = "") -> bool:
        """False if it could not be written down."""
        if not self._path:
            return True
        lines = [f"skill {name}\n" for name in names]
        lines += [
            f"{key} {value}\n" for key, value in (("chars", chars), ("agent", agent)) if value
        ]
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "ab") as file:
                file.write("".join(lines).encode(errors="replace"))
        except OSError:
            return False
        return True

    def reset(self) -> None:
        remove_quietly(self._path)
