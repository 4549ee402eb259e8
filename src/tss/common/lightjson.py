"""JSON for the hot path: CPython's own C scanner, without the `re` that `json` imports."""

from __future__ import annotations

from _json import encode_basestring_ascii as _quote
from _json import make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(data: bytes) -> Any:
    """Parse UTF-8 JSON. Anything else raises ValueError."""
    text = data.decode("utf-8", "replace").strip(" \t\r\n\ufeff")
    value, end = first_value(text)
    if end != len(text):
        raise ValueError("text after the JSON value")
    return value


def first_value(text: str) -> tuple[Any, int]:
    """The JSON value that `text` starts with, and where it ends. Raises ValueError."""
    try:
        return make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
    except Exception:  # The scanner words its errors through `json`.
        import json
    try:
        return json.JSONDecoder().raw_decode(text)
    except RecursionError:
        raise ValueError("JSON nested too deeply") from None


def as_object(value: object) -> dict[str, Any]:
    """`value` if it is a JSON object, else an empty one."""
    return value if isinstance(value, dict) else {}


def dumps(value: object) -> str:
    """One line of ASCII JSON, for dicts, lists, strings, finite numbers, booleans and None."""
    if isinstance(value, str):
        return _quote(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_quote(key)}: {dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return repr(value)
