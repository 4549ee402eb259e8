"""The terminal: results on stdout, remarks on stderr, and colour only where it is wanted."""

from __future__ import annotations

import json
import os
import re
import sys
import textwrap
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskID, TextColumn
from rich.progress import Progress as Bar
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from tss.common.progress import Progress, unreported
from tss.common.streams import say, silence
from tss.common.text import flatten

# Prose is hard to read in longer lines, however wide the terminal is.
PROSE_COLUMNS = 110
_QUIET_S = 0.25  # Work that is done sooner draws no progress bar.


Line = list[tuple[str, str]]  # Pieces of text, each with its style.


class _Console(Console):
    def __init__(self, *, stderr: bool) -> None:
        stream = sys.stderr if stderr else sys.stdout
        terminal = stream is not None and stream.isatty()
        super().__init__(
            stderr=stderr,
            force_terminal=terminal,  # FORCE_COLOR must not put escapes into a pipe.
            color_system="auto" if terminal and colour_wanted() else None,
            markup=False,
            emoji=False,
            highlight=False,
            soft_wrap=True,
        )

    @property
    def has_width(self) -> bool:
        """A pipe has one if its reader sets COLUMNS, as `/tss stats` does."""
        return self.is_terminal or os.environ.get("COLUMNS", "").isdigit()

    def on_broken_pipe(self) -> None:
        """The reader has seen enough. Finish in silence, so that the exit code stays true."""
        self.quiet = True
        silence(self.file)


def colour_wanted() -> bool:
    return not os.environ.get("NO_COLOR")


out = _Console(stderr=False)
err = _Console(stderr=True)


def print_verbatim(text: str) -> None:
    """Print for another program to read: no styles, and tabs stay tabs."""
    say(sys.stdout, text)


def print_lines(lines: Iterable[Line]) -> None:
    """Print lines that are already laid out. For thousands, this is much quicker than `Text`."""
    segments = []
    for line in lines:
        segments += [Segment(text, Style.parse(style)) for text, style in line if text]
        segments.append(Segment.line())
    out.print(Segments(segments), end="")


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], *, right: Collection[str] = ()
) -> None:
    """The first column holds names, which wrap but are never cut. `right` names the numbers."""
    grid = Table(box=None, pad_edge=False, header_style="bold")
    grid.add_column(headings[0], style="cyan", overflow="fold")
    for heading in headings[1:]:
        grid.add_column(heading, justify="right" if heading in right else "left", no_wrap=True)
    for row in rows:
        grid.add_row(*map(flatten, row))
    width = out.width if out.has_width else sys.maxsize
    out.print(Segments(out.render(grid, out.options.update(width=width))), end="")


def print_json(value: object) -> None:
    """ASCII only, so that it survives any encoding and carries no control character."""
    print_verbatim(json.dumps(value, indent=2).replace("\x7f", "\\u007f"))


def paragraph(
    text: str,
    *,
    label: str = "",
    indent: int = 0,
    style: str = "",
    label_style: str = "dim",
    console: _Console = out,
) -> None:
    """Print `text` wrapped to the terminal, hanging from `label`. Otherwise it is one line."""
    indent = max(indent, len(label))
    lines = [flatten(text)]
    if console.has_width:
        columns = max(min(console.width, PROSE_COLUMNS) - indent, 20)
        # Paths, names and `commands` must stay in one piece, to be copied.
        glued = re.sub("`[^`]*`", lambda code: code[0].replace(" ", "\0", 4), lines[0])
        lines = textwrap.wrap(glued, columns, break_long_words=False, break_on_hyphens=False)
    body = ("\n" + " " * indent).join(lines).replace("\0", " ")
    console.print(Text.assemble((label.ljust(indent), label_style), (body, style)))


def note(text: str) -> None:
    paragraph(text, label="note: ", console=err)


def warn(text: str) -> None:
    paragraph(text, label="warning: ", label_style="yellow", console=err)


@contextmanager
def progress() -> Iterator[Progress]:
    """Give a callback(label, done, total) that draws a bar on stderr, if that is a terminal."""
    if not err.is_terminal or err.is_dumb_terminal:
        yield unreported
        return

    bar = Bar(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[tally]}", markup=False),
        console=err,
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, TaskID] = {}
    start_soon = threading.Timer(_QUIET_S, bar.start)

    def report(label: str, done: int, total: int) -> None:
        if label not in tasks:
            if not tasks:
                start_soon.start()
            for earlier in tasks.values():
                bar.remove_task(earlier)
            tasks.clear()
            tasks[label] = bar.add_task(flatten(label), total=total or None, tally="")
        tally = f"{done:,} of {total:,}" if total > 1 else ""
        bar.update(tasks[label], completed=done, total=total or None, tally=tally)

    try:
        yield report
    finally:
        if tasks:
            start_soon.cancel()
            start_soon.join()
            bar.stop()


@contextmanager
def waiting(label: str) -> Iterator[None]:
    """Show progress for work that cannot tell how far it is."""
    with progress() as report:
        report(label, 0, 0)
        yield
