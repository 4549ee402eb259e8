"""What the user chose: install options and pins. Stored in preferences.json."""

from __future__ import annotations

from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.place import Place

FORMAT = 2
DEFAULT_BUDGET_CHARS = 8000
MIN_BUDGET_CHARS = 1000  # The rule to search takes about half of this.
_NOTED_DENY_RULE = b" deny=Skill"  # As tss.install.claims writes it.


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
    ) -> None:
        self.cap = cap  # None: `--no-cap`.
        self.suggest = suggest
        self.listing = listing
        self.pins = pins
        self.mod = mod
        self.budget = budget  # Characters for the listing, the rule and the pins together.
        self.agent_budget = agent_budget  # Characters for the subagent types. 0: leave them alone.

    @property
    def wants_fitted_listing(self) -> bool:
        """`--cap N` and `--no-listing` ask for Claude Code's own listing, or for none."""
        return self.listing and self.cap in (1, None)

    def to_bytes(self) -> bytes:
        return lightjson.dumps({"version": FORMAT, **vars(self)}).encode("ascii") + b"\n"


def _is_sound(chosen: Preferences) -> bool:
    def is_at_least(value: object, least: int) -> bool:
        return type(value) is int and value >= least

    return (
        (chosen.cap is None or is_at_least(chosen.cap, 1))
        and is_at_least(chosen.budget, 1)
        and is_at_least(chosen.agent_budget, 0)
        and all(type(switch) is bool for switch in (chosen.suggest, chosen.listing, chosen.mod))
        and type(chosen.pins) is list  # type: ignore[comparison-overlap]
        and all(type(pin) is str for pin in chosen.pins)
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
        stored = lightjson.loads(content)
        if stored["version"] > FORMAT:
            raise TssError(f"{name} is from a newer tss.", remedy="Install that release again.")
        keys = ["cap", "suggest", "listing", "pins"]
        if stored["version"] >= 2:
            keys += ["mod", "budget", "agent_budget"]
        chosen = Preferences(**{key: stored[key] for key in keys})
    except (OSError, ValueError, KeyError, TypeError):
        raise damaged from None
    if not _is_sound(chosen):
        raise damaged
    chosen.pins = tuple(chosen.pins)
    return chosen


def load_or_default(place: Place) -> Preferences:
    """For searches and hooks, which must answer whatever state the file is in."""
    try:
        chosen = load(place)
    except TssError:
        chosen = Preferences()
    chosen.listing = chosen.listing and not _settings_have_our_deny_rule(place)
    return chosen


def _settings_have_our_deny_rule(place: Place) -> bool:
    """Another profile's `--no-listing` may have put it there. Its hook entry then says so."""
    try:
        return _NOTED_DENY_RULE in (read_or_none(place.settings) or b"")
    except OSError:
        return False


def save(place: Place, preferences: Preferences) -> None:
    write_atomically(place.preferences, preferences.to_bytes())
