"""YAML as Claude Code reads it: 1.2 typing on PyYAML's 1.1 parser, within limits.

Values are built from parser events, so no tag runs code, nothing recurses and an alias bomb is
measured without being expanded. Numbers are floats, as in JavaScript.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from tss.agents.claude import javascript
from tss.agents.claude.manifest import as_list
from tss.common.lightjson import as_object

MAX_DEPTH = 64
MAX_EXPANDED_CHARS = 1_000_000  # The document's size with every alias written out.

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_DECIMAL = r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
_SPECIAL = r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
_RADIX = r"[-+]?0(x[0-9a-fA-F]{1,200}|o[0-7]{1,200})"
# PyYAML refuses these or takes them for line ends. Claude Code lists them as a space,
# as it does the private-use character that stands in for them.
_CONTROLS = "[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_STAND_IN = "\ue000"
_TAB = "\ue001"  # For a tab that opens a block scalar's text.


class YamlError(ValueError):
    """Claude Code would not parse this."""


class YamlLimitError(YamlError):
    """Nested too deeply, or too large once its aliases are written out."""


class YamlCycleError(YamlError):
    """An alias inside its own anchor, for which Claude Code skips the whole file."""


def load(text: str) -> object:
    """The document's value. Several documents give a list."""
    if "\0" in text:
        raise YamlError("a NUL character")
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    if not text.replace("\n", "").isprintable():
        text = re.sub(_CONTROLS, _STAND_IN, text)
    try:
        return _build(text)
    except (YamlLimitError, YamlCycleError):
        raise
    except YamlError:
        respelt = _respell(text)
        if respelt == text:
            raise
        return _build(respelt)


def _respell(text: str) -> str:
    """Rewrite what Claude Code (2.1.358) accepts and PyYAML does not."""

    def join_pair(match: re.Match[str]) -> str:
        return bytes.fromhex(match[1] + match[2]).decode("utf-16-be")

    # An escaped surrogate pair.
    text = re.sub(r"(?i)\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", join_pair, text)
    # Tabs: opening a block scalar, before a value, on a blank line, and around a value.
    text = re.sub(r"([|>][-+]?\n +)\t", rf"\1{_TAB}", text)
    text = re.sub(r"(: *\n +)\t[ \t]*", r"\1", text)
    text = re.sub(r"(?m)^ *\t[ \t]*(?=#|$)", "", text)
    text = re.sub(r"(?m)(?:(?<=[-:])|(?<=\S)(?=\t+$))\t+", " ", text)
    # A value that starts with a comma.
    text = re.sub(r"(?m)^([\w-]+: +)(,.*)", lambda m: m[1] + quote(m[2].rstrip()), text)
    # A key that is empty or very long.
    return re.sub(r"(?m)^(?=: |[\w-]{1024})[\w-]*:", "_:", text)


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _scalar(event: Any) -> object:
    text: str = event.value
    if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):
        # The pure-Python parser leaves an escaped surrogate pair in two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text.replace(_TAB, "\t")
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "+-.0123456789":
        if re.fullmatch(_DECIMAL, text):
            return float(text)
        if re.fullmatch(_SPECIAL, text):
            return float(text.replace(".", ""))
        if re.fullmatch(_RADIX, text):
            return float(int(text, 0))
    return text


def _mapping(items: list[Any]) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in zip(items[::2], items[1::2]):
        if key == "<<" and isinstance(value, (dict, list)):
            for other in as_list(value):
                mapping = {**as_object(other), **mapping}
        else:
            mapping[javascript.string(key)] = value
    return mapping


class _Collection:
    """A list or mapping whose end has not come yet."""

    def __init__(self, start: Any, chars_before: int, indent: int) -> None:
        self.start = start
        self.chars_before = chars_before
        self.indent = indent  # The column of the nearest block collection.
        self.items: list[Any] = []
        self.depth = 0  # Of its deepest item.


def _events(text: str) -> Iterator[Any]:
    import yaml  # Slow, and not needed while every file's facts are cached.

    try:
        yield from yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        # libyaml looks ahead, and may meet its own limit before it yields the levels above.
        is_deep = "nesting depth" in str(error)
        raise (YamlLimitError if is_deep else YamlError)(str(error)) from None


def _check_layout(lines: list[str], start: Any, end: Any, indent: int) -> None:
    """PyYAML is laxer than Claude Code about quotes and brackets."""
    for line in lines[start.line + 1 : end.line + 1]:
        rest = line.lstrip(" ")
        if rest.strip() and len(line) - len(rest) <= indent and rest[0] not in "]}#":
            raise YamlError("a continuation line is not indented")
    if lines[end.line][end.column : end.column + 1] == "#":
        raise YamlError("a comment needs a space before it")


def _build(text: str) -> object:
    lines = text.split("\n")
    stack = [_Collection(None, 0, -1)]
    anchors: dict[str, tuple[object, int, int]] = {}
    chars = 0
    for event in _events(text):
        kind, indent = type(event).__name__, stack[-1].indent
        value: object
        if kind == "ScalarEvent":
            if event.style in ("'", '"'):
                _check_layout(lines, event.start_mark, event.end_mark, indent)
            value, size, depth, anchor = _scalar(event), len(event.value) + 1, 0, event.anchor
            chars += size
        elif kind == "AliasEvent":
            if any(event.anchor == outer.start.anchor for outer in stack[1:]):
                raise YamlCycleError
            if event.anchor not in anchors:
                raise YamlError("an alias has no anchor")
            value, size, depth = anchors[event.anchor]
            chars, anchor = chars + size, None
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(stack) > MAX_DEPTH:
                raise YamlLimitError
            is_block = not event.flow_style
            column = _column(lines, event) if is_block else indent
            stack.append(_Collection(event, chars, column))
            chars += 1
            continue
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            done = stack.pop()
            if done.start.flow_style:
                _check_layout(lines, done.start.start_mark, event.end_mark, indent)
            value = _mapping(done.items) if kind == "MappingEndEvent" else done.items
            size, depth, anchor = chars - done.chars_before, done.depth + 1, done.start.anchor
        else:
            continue
        if chars > MAX_EXPANDED_CHARS or depth > MAX_DEPTH:
            raise YamlLimitError
        if anchor:
            anchors[anchor] = (value, size, depth)
        stack[-1].items.append(value)
        stack[-1].depth = max(stack[-1].depth, depth)
    documents = stack[0].items
    return documents[0] if len(documents) == 1 else documents


def _column(lines: list[str], start: Any) -> int:
    """Where a block collection's entries begin. An anchor or tag before it does not count."""
    line = lines[start.end_mark.line]
    return min(int(start.end_mark.column), len(line) - len(line.lstrip(" ")))
