"""Search with no shell: the words given to the stub skill arrive here as JSON."""

from __future__ import annotations

from tss.context.results import as_text
from tss.context.wording import REBUILDING
from tss.hooks.event import Event
from tss.search.results import search


def answer(event: Event, words: str) -> None:
    results = event.with_view(lambda view: search(view, words), every_file=True)
    if results is None:
        event.context.append(REBUILDING)
        return
    hint = "Use more exact words to narrow them down."
    event.context.append(as_text(results, listing=event.preferences.listing, more_hint=hint))
