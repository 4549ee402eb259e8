"""Fitting names and descriptions into a terminal's columns, so that rows can be told apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import takewhile

from rich.cells import cell_len, set_cell_size

from tss.common.text import flatten

# No row shows more of a description than this.
_ROW_CHARS = 600


def some_of(names: Sequence[str], limit: int = 6) -> str:
    """`a, b, c and 12 more`."""
    if len(names) <= limit + 1:
        return ", ".join(names)
    return f"{', '.join(names[:limit])} and {len(names) - limit:,} more"


def padded(text: str, columns: int) -> str:
    """At least `columns` wide."""
    return text + " " * (columns - cell_len(text))


def cut(text: str, columns: int) -> str:
    """At most `columns` wide."""
    if columns < 1:
        return ""
    text = text[: columns * 2]  # Measuring is slow. Combining marks take no column.
    if cell_len(text) <= columns:
        return text
    return set_cell_size(text, columns - 1).rstrip() + "…"


def cut_in_the_middle(name: str, columns: int) -> str:
    """At most `columns` wide. Similar names mostly differ at the end, so that stays."""
    if cell_len(name) <= columns:
        return name
    tail = set_cell_size(name[::-1], columns * 2 // 3).rstrip()[::-1]
    return cut(name, columns - cell_len(tail)) + tail


class Summaries:
    """Cuts each of some descriptions to the part that differs from the others.

    Many start alike ("Use this skill when the user wants to"), and a narrow row would show
    nothing else.
    """

    def __init__(self, descriptions: Iterable[str]) -> None:
        texts = sorted({flatten(text[:_ROW_CHARS]) for text in descriptions})
        self._shared_chars = dict.fromkeys(texts, 0)
        for pair in zip(texts, texts[1:]):
            same = takewhile(lambda chars: chars[0] == chars[1], zip(*pair))
            whole_words = pair[0].rfind(" ", 0, len(list(same))) + 1
            for text in pair:
                self._shared_chars[text] = max(self._shared_chars[text], whole_words)

    def of(self, description: str, columns: int) -> str:
        text = flatten(description[:_ROW_CHARS])
        shared_chars = self._shared_chars[text]
        if shared_chars > columns // 2 and cell_len(text) > columns:
            text = "…" + text[shared_chars:]
        return cut(text, columns)
