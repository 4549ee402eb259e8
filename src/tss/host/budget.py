"""How the host fits the listing into its budget, as measured on Claude Code 2.1.358."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tss.common.text import units
from tss.host.listing import BUILTIN_COMMANDS
from tss.skill import Skill

STOCK_CAP = 1536
STOCK_FRACTION = 0.01


@dataclass(frozen=True)
class Window:
    """A context window, and the characters a token that the host reckons with on it."""

    label: str
    tokens: int
    chars_per_token: int

    def budget_chars(self, fraction: float = STOCK_FRACTION) -> int:
        return max(int(self.tokens * self.chars_per_token * fraction), 1)


# Haiku 4.5 and the default Opus. An older 1M model gets 4 characters a token, so a third more.
WINDOWS = (Window("200k", 200_000, 4), Window("1M", 1_000_000, 3))


@dataclass(frozen=True)
class Listing:
    entry_chars: Mapping[str, int]  # For each listed name, its line and the newline after it.
    dropped: frozenset[str]  # The skills that the budget left with a bare name.

    @property
    def chars(self) -> int:
        return max(sum(self.entry_chars.values()) - 1, 0)


def fit(
    skills: Sequence[Skill], *, cap: int, budget_chars: int, by_use: Sequence[str] = ()
) -> Listing:
    """The listing of `skills`, which come in the host's order. `by_use` has the most used first.

    Over budget, names always stay and bundled skills keep their text. The others get theirs back
    whole or not at all, the most used first, wherever one still fits.
    """
    bare, text = {}, {}
    for skill in skills:
        alias = f" ({skill.alias})" if skill.alias else ""
        bare[skill.name] = units(f"- {skill.name}{alias}\n")
        text[skill.name] = len(": ") + min(units(skill.listed), cap) if skill.listed else 0

    dropped = set()
    room = budget_chars - (sum(bare.values()) - 1)
    if sum(text.values()) > room:
        protected = {s.name for s in skills if s.source == "builtin"} - BUILTIN_COMMANDS
        room -= sum(text[name] for name in protected)
        for name in dict.fromkeys([*by_use, *text]):
            if name in protected or not text.get(name):
                continue
            if text[name] <= room:
                room -= text[name]
            else:
                dropped.add(name)
    sizes = {name: bare[name] + (0 if name in dropped else text[name]) for name in bare}
    return Listing(sizes, frozenset(dropped))
