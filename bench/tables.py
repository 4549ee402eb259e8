"""Printing Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    print(f"\n### {title}\n")
    for row in cells:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
    print(end="", flush=True)


def percent(outcomes: Iterable[object]) -> str:
    """How many of the outcomes are true."""
    found = [bool(outcome) for outcome in outcomes]
    return f"{100 * sum(found) / len(found):.1f}" if found else "-"
