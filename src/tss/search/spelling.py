"""Near words in the index, for a word that is not in it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tss.search.corpus import Postings

MIN_TYPO_CHARS = 4
MIN_ANY_EDIT_CHARS = 5  # Nearly every shorter word is one changed letter from another word.
MIN_TWO_EDITS_CHARS = 9
MAX_MISSING_CHARS = 10
MAX_COMPLETIONS = 30


def near_words(word: str, segment: Postings) -> list[str]:
    """The known words one edit from `word`, and those that it is the start of."""
    if len(word) < MIN_TYPO_CHARS:
        return []
    found = _within(word, segment, 1)
    if len(word) < MIN_ANY_EDIT_CHARS:
        found = [near for near in found if len(near) > len(word) or sorted(near) == sorted(word)]
    completions: list[str] = []
    for length in range(len(word) + 2, len(word) + MAX_MISSING_CHARS + 1):
        completions += _containing(segment.known_words(length), "\n" + word)
    return found + completions[:MAX_COMPLETIONS]


def far_words(word: str, segment: Postings) -> list[str]:
    """The known words two edits from a long word."""
    return _within(word, segment, 2) if len(word) >= MIN_TWO_EDITS_CHARS else []


def _within(word: str, segment: Postings, edits: int) -> list[str]:
    # One edit leaves the start or the end of a word as it was. Two mostly do.
    kept = min(len(word) // 2, 3) if edits > 1 else len(word) // 2
    start, end = word[:kept], word[-kept:] if edits > 1 else word[kept + 1 :]
    candidates: set[str] = set()
    for length in range(len(word) - edits, len(word) + edits + 1):
        known = segment.known_words(length)
        candidates.update(_containing(known, "\n" + start), _containing(known, end + "\n"))
    letters = set(word)
    return sorted(
        near
        for near in candidates
        if len(letters.difference(near)) <= edits and is_within(word, near, edits)
    )


def _containing(known: str, needle: str) -> Iterator[str]:
    """The words of a newline-separated list in which `needle` occurs."""
    at = known.find(needle)
    while at >= 0:
        end = known.index("\n", at + 1)
        yield known[known.rindex("\n", 0, at + 1) + 1 : end]
        at = known.find(needle, end)


def is_within(one: str, other: str, edits: int) -> bool:
    """Whether so many letters added, dropped, changed or swapped turn `one` into `other`."""
    if one == other:
        return True
    if not edits or abs(len(one) - len(other)) > edits:
        return False
    same = 0
    for a, b in zip(one, other):
        if a != b:
            break
        same += 1
    one, other, edits = one[same:], other[same:], edits - 1
    return (
        is_within(one[1:], other[1:], edits)
        or is_within(one[1:], other, edits)
        or is_within(one, other[1:], edits)
        or (one[:2] == other[1::-1] and is_within(one[2:], other[2:], edits))
    )
