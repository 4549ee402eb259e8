"""What the user chose: install options, pins and mutes. Stored in preferences.json."""

from __future__ import annotations

from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 2
DEFAULT_BUDGET_CHARS = 8000
MIN_BUDGET_CHARS = 1000  # The rule to search takes about half of this.
EXTRA_BUDGET_CHARS = 4000


class Preferences:
    def __init__(
        self,
        cap: int | None = 1,
        suggest: bool = True,
        listing: bool = True,
        pins: tuple[str, ...] = (),
        mod: bool = True,
        budget: int = DEFAULT_BUDGET_CHARS,
        agent_budget: int = 0,
        mutes: tuple[str, ...] = (),
    ) -> None:
        self.cap = cap  # None: `--no-cap`.
        self.suggest = suggest
        self.listing = listing
        self.pins = pins
        self.mod = mod
        self.budget = budget  # Characters for the listing, the rule and the pins together.
        self.agent_budget = agent_budget  # Characters for the subagent types. 0: leave them alone.
        self.mutes = mutes

    @property
    def extra_budget(self) -> int:
        """What pins and skills in use may add. A budget that the user chose is a hard limit."""
        return EXTRA_BUDGET_CHARS if self.budget == DEFAULT_BUDGET_CHARS else 0

    @property
    def wants_fitted_listing(self) -> bool:
        """`--cap N` and `--no-listing` ask for Claude Code's own listing, or for none."""
        return self.listing and self.cap in (1, None)

    def to_bytes(self) -> bytes:
        stored = {"version": FORMAT, **vars(self)}
        if not self.mutes:  # The key is optional, and 0.2.0 ignores it.
            del stored["mutes"]
        return lightjson.dumps(stored).encode("ascii") + b"\n"


def _is_sound(chosen: Preferences) -> bool:
    def is_at_least(value: object, least: int) -> bool:
        return type(value) is int and value >= least

    def is_names(value: object) -> bool:
        return type(value) is list and all(type(name) is str for name in value)

    return (
        (chosen.cap is None or is_at_least(chosen.cap, 1))
        and is_at_least(chosen.budget, 1)
        and is_at_least(chosen.agent_budget, 0)
        and all(type(switch) is bool for switch in (chosen.suggest, chosen.listing, chosen.mod))
        and is_names(chosen.pins)
        and is_names(chosen.mutes)
    )


def load(place: Place) -> Preferences:
    """The stored preferences, or the defaults where none are stored."""
    name = place.short(place.preferences)
    damaged = TssError(
        f"{name} is damaged.",
        remedy="Fix it, or delete it and run `tss install` to go back to the default options.",
    )
    try:
        content = read_or_none(place.preferences)
        if content is None:
            return Preferences()
        stored = _parse(content, name)
        if stored["version"] > FORMAT:
            raise TssError(f"{name} is from a newer tss.", remedy="Install that release again.")
        keys = ["cap", "suggest", "listing", "pins"]
        if stored["version"] >= 2:
            keys += ["mod", "budget", "agent_budget"]
        chosen = Preferences(**{key: stored[key] for key in keys}, mutes=stored.get("mutes", []))
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None
    if not _is_sound(chosen):
        raise damaged
    chosen.pins, chosen.mutes = tuple(chosen.pins), tuple(chosen.mutes)
    return chosen


def load_or_default(place: Place) -> Preferences:
    """For searches and hooks, which must answer whatever state the file is in."""
    try:
        return load(place)
    except TssError:
        return Preferences()


def _parse(content: bytes, name: str) -> Any:
    try:
        return lightjson.loads(content)
    except ValueError:
        import json  # Slow, but it reads every encoding and says where a fault is.
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        fault = "is not valid JSON"
        if error.doc.startswith(("#", "//", "/*"), error.pos):
            fault = "has a comment, which JSON does not allow"
        raise TssError(
            f"{name} {fault} (line {error.lineno}, column {error.colno}).",
            remedy="Fix that line. Until then, its options, pins and mutes are ignored.",
        ) from None


def save(place: Place, preferences: Preferences) -> None:
    write_atomically(place.preferences, preferences.to_bytes())
