"""The skills that are pinned here."""

from __future__ import annotations

from tss.host.place import Place
from tss.store.preferences import Preferences


def pinned_names(place: Place, chosen: Preferences, names: list[str]) -> list[str]:
    """Those of `names` that are pinned, the most important first."""
    known = set(names) if chosen.pins else set()
    return [pin for pin in chosen.pins if pin in known]
