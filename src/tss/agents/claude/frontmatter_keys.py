"""Frontmatter keys that Claude Code (2.1.358) ignores because they are misspelt."""

from __future__ import annotations

import re
from difflib import get_close_matches

from tss import frontmatter
from tss.agents.claude import recovery
from tss.common.files import read_regular

# It reads each of these in this spelling alone. Shorter keys are too like other people's own.
_KEYS = (
    "allowed-tools",
    "argument-hint",
    "description",
    "disable-model-invocation",
    "user-invocable",
    "when_to_use",
)
_LIKENESS = 0.85  # `user-invokable` is at 0.92.


def _letters(key: str) -> str:
    return re.sub("[-_ ]", "", key.lower())


_BY_LETTERS = {_letters(key): key for key in _KEYS}


def misspelt_keys(path: str) -> dict[str, str]:
    """Each misspelt key in the file, with the key that was meant."""
    try:
        content = read_regular(path, frontmatter.MAX_FILE_BYTES)
    except OSError:
        return {}
    block = recovery.split(recovery.decode(content))[0]
    written = re.findall(r"(?m)^([A-Za-z][\w -]{8,40}):", block)
    found = {}
    for key in written:
        if key not in _KEYS and not key.lower().startswith("disallowed"):
            for letters in get_close_matches(_letters(key), _BY_LETTERS, n=1, cutoff=_LIKENESS):
                if _BY_LETTERS[letters] not in written:
                    found[key] = _BY_LETTERS[letters]
    return found
