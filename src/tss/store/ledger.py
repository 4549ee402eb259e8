"""What a conversation has been told since it was last cleared or compacted.

Names and sizes only, never a prompt. Lines are appended, so parallel hooks lose nothing.
"""

from __future__ import annotations

import os

from tss.common.files import read_or_none, regular_only, remove_quietly
from tss.place import Place
from tss.store.sessions import is_self_test, session_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_KIND = "ledger-1"  # The format's version is in the file name.


class Ledger:
    def __init__(self, place: Place, session_id: str) -> None:
        keeps = session_id and not is_self_test()
        self._path = session_file(place, session_id, _KIND) if keeps else ""

    def _entries(self) -> list[tuple[str, str]]:
        """Each line's kind and value."""
        try:
            content = read_or_none(self._path) or b""
        except OSError:
            return []
        lines = (line.partition(" ") for line in content.decode(errors="replace").split("\n"))
        return [(kind, value) for kind, _, value in lines]

    def _values(self, wanted: str) -> set[str]:
        return {value for kind, value in self._entries() if kind == wanted}

    def names(self) -> set[str]:
        """The skills that were described in an offer, or invoked."""
        return self._values("skill")

    def hinted(self) -> set[str]:
        """The skills that were offered by name alone."""
        return self._values("hinted")

    def agents(self) -> set[str]:
        """The subagents that have the pointer."""
        return self._values("agent")

    def calls(self) -> set[str]:
        """The tool calls whose subagent has had its offer."""
        return self._values("call")

    def spent_by_prompt(self) -> list[int]:
        """The characters that each prompt's offer took."""
        spent = []
        for kind, value in self._entries():
            if kind == "prompt":
                spent.append(0)
            elif kind == "chars" and spent and value.isdecimal():
                spent[-1] += int(value)
        return spent

    def count_prompt(self) -> bool:
        """False if it could not be written down."""
        return self._append(["prompt\n"])

    def add(
        self,
        *,
        names: Sequence[str] = (),
        hinted: Sequence[str] = (),
        calls: Sequence[str] = (),
        chars: int = 0,
        agent: str = "",
    ) -> None:
        lines = [f"skill {name}\n" for name in names]
        lines += [f"hinted {name}\n" for name in hinted]
        lines += [f"call {call}\n" for call in calls]
        if chars:
            lines.append(f"chars {chars}\n")
        if agent:
            lines.append(f"agent {agent}\n")
        self._append(lines)

    def _append(self, lines: list[str]) -> bool:
        if not self._path:
            return True
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "ab", opener=regular_only) as file:
                file.write("".join(lines).encode(errors="replace"))
        except OSError:
            return False
        return True

    def reset(self) -> None:
        remove_quietly(self._path)
