"""What the user chose: install options and pins. Stored in preferences.json."""

from __future__ import annotations

from tss import lightjson
from tss.errors import TssError
from tss.files import read_or_none, write_atomically
from tss.paths import Place

FORMAT = 1


class Preferences:
    __slots__ = ("cap", "listing", "pins", "suggest")

    def __init__(
        self, cap: int = 1, suggest: bool = True, listing: bool = True, pins: tuple[str, ...] = ()
    ) -> None:
        self.cap = cap
        self.suggest = suggest
        self.listing = listing
        self.pins = pins

    def to_bytes(self) -> bytes:
        fields = {name: getattr(self, name) for name in self.__slots__}
        return lightjson.dumps({"version": FORMAT, **fields}).encode("ascii") + b"\n"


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
        cap, suggest, listing, pins = (stored[k] for k in ("cap", "suggest", "listing", "pins"))
    except (OSError, ValueError, KeyError, TypeError):
        raise damaged from None
    kinds = (type(cap), type(suggest), type(listing), type(pins))
    if kinds != (int, bool, bool, list) or cap < 1 or any(type(pin) is not str for pin in pins):
        raise damaged
    return Preferences(cap, suggest, listing, tuple(pins))


def load_or_default(place: Place) -> Preferences:
    """For searches and hooks, which must answer whatever state the file is in."""
    try:
        return load(place)
    except TssError:
        return Preferences()


def save(place: Place, preferences: Preferences) -> None:
    write_atomically(place.preferences, preferences.to_bytes())
