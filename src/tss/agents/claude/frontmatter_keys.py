"""Frontmatter keys and values that Claude Code (2.1.358) does not know, and ignores in silence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from tss import frontmatter
from tss.common.problems import Problem
from tss.common.text import shorten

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

_ALIASES = "inherit|default|best|fable|opus|opusplan|sonnet|haiku"
_BOOLEAN = ("true|yes|on|1|false|no|off|0", "true or false")
# For each key, a pattern of its values and the advice. A model's full name depends on the provider,
# so any name with a digit or a separator passes.
_VALUES = {
    "background": _BOOLEAN,
    "context": ("(?-i:fork|inline)", "fork"),
    "disable-model-invocation": _BOOLEAN,
    "effort": (r"low|medium|high|xhigh|max|\d+", "low, medium, high, xhigh or max"),
    "model": (
        rf"({_ALIASES}|(?=[^\s\[]*[-\d:/])[^\s\[]+)(\[1m\])?",
        "inherit, an alias such as sonnet, or a model's full name",
    ),
    "shell": ("bash|powershell", "bash or powershell"),
    "user-invocable": _BOOLEAN,
}


def ignored_in(path: str) -> Iterator[Problem]:
    fields = frontmatter.read_fields(path)
    for key, value in fields.items():
        if key in _VALUES and value not in ("", "~", "null"):
            pattern, known = _VALUES[key]
            if not re.fullmatch(pattern, frontmatter.text_of(value).strip(), re.IGNORECASE):
                details = {"field": key, "value": shorten(str(value), 40), "known": known}
                yield Problem("unknown-value", path, details)
        elif meant := _key_meant(key, fields):
            yield Problem("misspelt-key", path, {"written": key, "meant": meant})


def _key_meant(key: str, fields: Mapping[str, object]) -> str:
    if key in _KEYS or key.lower().startswith("disallowed"):
        return ""
    absent = {_letters(known): known for known in _KEYS if known not in fields}
    close = get_close_matches(_letters(key), absent, n=1, cutoff=_LIKENESS)
    return absent[close[0]] if close else ""


def _letters(key: str) -> str:
    return re.sub("[-_ ]", "", key.lower())
