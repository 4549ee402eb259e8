"""JSON for the hot path: CPython's own C scanner, without the `re` that `json` imports."""

from __future__ import annotations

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
    try:
        import _json

        value, end = _json.make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # Not CPython, or not JSON: `json` settles which.
        pass
    import json

    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("JSON nested too deeply") from None


def dumps(value: object) -> str:
    """One line of ASCII JSON, for dicts, lists, strings, finite numbers, booleans and None."""
    try:
        from _json import encode_basestring_ascii as quote
    except ImportError:
        from json.encoder import encode_basestring_ascii as quote

    def write(item: object) -> str:
        if isinstance(item, str):
            return quote(item)
        if isinstance(item, dict):
            return "{" + ", ".join(f"{quote(k)}: {write(v)}" for k, v in item.items()) + "}"
        if isinstance(item, (list, tuple)):
            return "[" + ", ".join(map(write, item)) + "]"
        if item is None or isinstance(item, bool):
            return {None: "null", True: "true", False: "false"}[item]
        return repr(item)

    return write(value)
