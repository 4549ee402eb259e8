"""A table that keeps its columns on a narrow terminal, and cuts no name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from tss.cli.columns import padded
from tss.cli.console import Line, out
from tss.common.text import flatten

_GAP = "  "


class Column(NamedTuple):
    heading: str
    right: bool = False  # Numbers are aligned to the right.


class Table:
    """The first cell of a row is a name. One that is too long for its column goes above the row."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
        self._columns = columns
        self._rows = [[flatten(cell) for cell in row] for row in rows]
        self._widths = [
            max([len(column.heading), *(cell_len(row[number]) for row in self._rows)])
            for number, column in enumerate(columns)
        ]
        if out.has_width:
            room = out.width - sum(width + len(_GAP) for width in self._widths[1:])
            self._widths[0] = max(min(self._widths[0], room), len(columns[0].heading))

    def heading(self) -> Line:
        headings = [column.heading for column in self._columns]
        return [(padded(headings[0], self._widths[0]) + self._rest(headings), "bold")]

    def row(self, number: int) -> list[Line]:
        cells = self._rows[number]
        name, width = cells[0], self._widths[0]
        if cell_len(name) > width:
            return [[(name, "cyan")], [(" " * width + self._rest(cells), "")]]
        return [[(padded(name, width), "cyan"), (self._rest(cells), "")]]

    def lines(self) -> list[Line]:
        return [self.heading(), *(line for n in range(len(self._rows)) for line in self.row(n))]

    def _rest(self, cells: Sequence[str]) -> str:
        text = ""
        for column, width, cell in list(zip(self._columns, self._widths, cells))[1:]:
            text += _GAP + (cell.rjust(width) if column.right else padded(cell, width))
        return text.rstrip()
