"""Printing, whatever the locale and whoever is reading."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, TextIO


def say(stream: TextIO | None, text: str) -> None:
    """Write a line: in a terminal's own encoding, and in UTF-8 to a program such as the host.

    A reader that has gone away is no error.
    """
    if stream is None:
        return
    encoding = stream.encoding if stream.isatty() else "utf-8"
    try:
        stream.flush()
        stream.buffer.write(text.encode(encoding, "replace") + b"\n")
        stream.buffer.flush()
    except BrokenPipeError:
        silence(stream)


def silence(stream: IO[str]) -> None:
    """Once its reader has gone. Python flushes again at exit, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
