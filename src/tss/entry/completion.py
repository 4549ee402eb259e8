"""Skill names for shell completion."""

from __future__ import annotations

from tss.index.live import with_view
from tss.paths import Place
from tss.search.view import View


def skill_names(place: Place) -> list[str]:
    """Never raises and never waits for a rebuild: either would land in the middle of a line."""

    def names(view: View) -> list[str]:
        return sorted({*view.names, *view.commands().values()})

    try:
        return with_view(place, None, names, in_hook=True, every_file=False)
    except Exception:
        return []
