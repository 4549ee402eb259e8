"""How Claude Code fits its own listing into its budget, as measured on 2.1.358."""

from __future__ import annotations

import time

from tss.agents.claude.stock_text import CUT_MARK
from tss.common.text import units

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tss.skill import Skill
    from tss.store.uses import Uses

CAP_SETTING = "skillListingMaxDescChars"
FRACTION_SETTING = "skillListingBudgetFraction"
BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
STOCK_CAP = 1536
STOCK_FRACTION = 0.01
# Over budget, these built-ins lose their text like any skill. The others keep theirs.
_BUILTIN_COMMANDS = frozenset({"init", "review", "security-review"})


class Window:
    """A context window, and the characters a token that Claude Code reckons with on it."""

    def __init__(self, label: str, tokens: int, chars_per_token: int) -> None:
        self.label = label
        self.tokens = tokens
        self.chars_per_token = chars_per_token

    @classmethod
    def of_model(cls, model: str, tokens: int) -> Window:
        """Models up to 4.6 get four characters a token, and newer or unknown ones three."""
        parts = model.replace("[", "-").replace("@", "-").split("-")
        version = [int(part) for part in parts if part.isdecimal() and len(part) < 3][:2]
        return cls(model, tokens, 4 if "claude" in model and [3] <= version <= [4, 6] else 3)

    def budget_chars(self, fraction: float = STOCK_FRACTION) -> int:
        return max(int(self.tokens * self.chars_per_token * fraction), 1)


WINDOWS = (Window("200k", 200_000, 4), Window("1M", 1_000_000, 3))  # Haiku 4.5, and Opus.
DEFAULT_WINDOW = WINDOWS[-1]


def positive(value: object) -> float:
    """A setting or a variable as a number above 0, or 0."""
    try:
        number = float(str(value))
    except ValueError:
        return 0
    return min(number, 1e12) if number > 0 else 0


class StockListing:
    """A listing as Claude Code makes it, without its heading."""

    def __init__(self, lines: dict[str, str], dropped: frozenset[str]) -> None:
        self.lines = lines  # By name, in Claude Code's order.
        self.dropped = dropped  # The skills that the budget left with a bare name.
        self.text = "\n".join(lines.values())
        self.chars = units(self.text)


def _capped(text: str, cap: int) -> str:
    if units(text) <= cap:
        return text
    kept = text[:cap].encode("utf-16-le", "surrogatepass")[: 2 * (cap - 1)]
    return kept.decode("utf-16-le", "ignore") + CUT_MARK


def listing_of(skills: Sequence[Skill], *, cap: int, budget_chars: int, uses: Uses) -> StockListing:
    """The listing of `skills`, which come in Claude Code's order.

    Over budget, names always stay and bundled skills keep their text. The others get theirs back
    whole or not at all, the most used first, wherever one still fits.
    """
    heads = {s.name: f"- {s.name} ({s.alias})" if s.alias else f"- {s.name}" for s in skills}
    texts = {s.name: f": {_capped(s.listed, cap)}" for s in skills if s.listed}
    sizes = {name: units(text) for name, text in texts.items()}

    dropped = set()
    room = budget_chars - units("\n".join(heads.values()))
    if sum(sizes.values()) > room:
        bundled = {s.name for s in skills if s.source == "builtin"} - _BUILTIN_COMMANDS
        room -= sum(sizes.get(name, 0) for name in bundled)
        weights = _weights(uses)
        for name in sorted(sizes, key=lambda name: -weights.get(name, 0)):
            if name in bundled:
                continue
            if sizes[name] <= room:
                room -= sizes[name]
            else:
                dropped.add(name)
                del texts[name]
    lines = {name: head + texts.get(name, "") for name, head in heads.items()}
    return StockListing(lines, frozenset(dropped))


def _weights(uses: Uses) -> dict[str, float]:
    """A use loses half its weight each week, down to a tenth."""
    weights = {}
    for name, (count, last_ms) in uses.items():
        weeks = max(time.time() - last_ms / 1000, 0) / (7 * 86_400)
        weights[name] = count * max(0.5**weeks, 0.1)
    return weights
