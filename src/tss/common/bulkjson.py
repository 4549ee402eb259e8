"""JSON for transcripts and the index: orjson, or `json` where orjson cannot.

orjson is compiled for one Python version, and it refuses lone surrogates, which the host writes
when its cap splits an emoji. Never use this for the user's settings: it rewrites numbers.
"""

from __future__ import annotations

from typing import Any

from tss.common import lightjson

try:
    import orjson
except ImportError:
    orjson = None  # type: ignore[assignment]


def loads(data: bytes) -> Any:
    """Parse UTF-8 JSON. Anything else raises ValueError."""
    if orjson is not None:
        try:
            return orjson.loads(data)
        except ValueError:
            pass
    return lightjson.loads(data)


def dumps(value: object) -> bytes:
    if orjson is not None:
        try:
            return orjson.dumps(value)
        except TypeError:
            pass
    return lightjson.dumps(value).encode("ascii")
