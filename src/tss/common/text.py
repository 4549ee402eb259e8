"""Keeping other people's text as text, on a terminal and in the model's context."""

from __future__ import annotations

# Joiners are invisible, but Persian, Indic scripts and emoji are misspelt without them.
_JOINERS = "\u200c\u200d"
_KEPT = "\n\t\xa0\u3000" + _JOINERS
_TAG_MARKS = {ord("<"): "&lt;", ord(">"): "&gt;", 0xFF1C: "&lt;", 0xFF1E: "&gt;"}


def flatten(text: str) -> str:
    """One line, with each run of spaces, control and invisible characters as a single space."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c in _JOINERS else " " for c in text)
    return " ".join(text.split())


def printable(text: str) -> str:
    """`text` with its lines and tabs, and without anything a terminal would obey."""
    return "".join(c for c in text if c.isprintable() or c in _KEPT)


def inert(text: str) -> str:
    """One line that cannot open or close a tag, or pass for a note from tss."""
    text = flatten(text).translate(_TAG_MARKS)
    if "[" not in text:
        return text
    first, *rest = text.split("[")
    return first + "".join(("(" if p.lstrip()[:3].lower() == "tss" else "[") + p for p in rest)


def shorten(text: str, limit_chars: int) -> str:
    """At most `limit_chars`, cut between words where that loses little, and marked with `…`."""
    if len(text) <= limit_chars:
        return text
    if limit_chars < 2:
        return "…"[: max(limit_chars, 0)]
    head = text[: limit_chars - 1]
    space = head.rfind(" ")
    return (head[:space] if space > limit_chars * 0.7 else head).rstrip(" ,;:") + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 skill`, `2,378 skills`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def units(text: str) -> int:
    """The length as the host counts it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def folded(text: str) -> str:
    """`text` for comparing names, whatever their letter case and Unicode form."""
    if text.isascii():
        return text.lower()
    import unicodedata

    return unicodedata.normalize("NFC", text).casefold()
