"""Sentences, and the ones in which a skill says what it is not for."""

from __future__ import annotations

# Each is looked for at the start of a word, in lower case.
_DISCLAIMERS = (
    "avoid using this",
    "do not activate",
    "do not invoke",
    "do not trigger",
    "do not use",
    "does not apply",
    "does not cover",
    "does not handle",
    "don't trigger",
    "don't use",
    "never use",
    "not designed for",
    "not for ",
    "not for:",
    "not intended for",
    "not suitable for",
    "should not be used",
    "skip for ",
    "skip if ",
    "skip when ",
)
_ABBREVIATIONS = ("e.g.", "i.e.", "vs.")


def sentences(text: str) -> list[str]:
    found, words = [], []
    for word in text.split():
        words.append(word)
        if word[-1] in ".!?。" and not word.endswith(_ABBREVIATIONS):
            found.append(" ".join(words))
            words = []
    return [*found, " ".join(words)] if words else found


def split_disclaimer(sentence: str) -> tuple[str, str]:
    """The sentence before its "do not use for" clause, and from there on. Either may be empty."""
    # Lowering the bytes keeps every offset, which `str.lower` does not.
    lower = sentence.replace("’", "'").encode("ascii", "replace").lower().decode()
    starts = [
        start
        for marker in _DISCLAIMERS
        if (start := lower.find(marker)) >= 0 and not lower[start - 1 : start].isalpha()
    ]
    cut = min(starts, default=len(sentence))
    return sentence[:cut], sentence[cut:]


def points_elsewhere(sentence: str) -> bool:
    """`For charts, see plotting.` and `Use plotting instead.`"""
    lower = sentence.lower()
    return (
        (lower.startswith("for ") and (", see " in lower or ", use " in lower))
        or lower.endswith((" instead.", " instead)."))
        or "→" in lower
    )
