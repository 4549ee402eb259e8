"""How often each skill was used, as the host counts it in `.claude.json`."""

from __future__ import annotations

import os

from tss.common import lightjson
from tss.host.place import Place

_KEY = b'"skillUsage"'
_MAX_FILE_BYTES = 64 << 20
_MAX_USAGE_BYTES = 1 << 20


def _state_file(place: Place) -> str:
    inside = os.path.join(place.config, ".claude.json")
    beside = os.path.join(place.home, ".claude.json")
    default = place.config == os.path.join(place.home, ".claude")
    return beside if default and os.path.isfile(beside) else inside


def skill_usage(place: Place) -> dict[str, tuple[int, int]]:
    """For each name, the number of uses and the last use in milliseconds."""
    path = _state_file(place)
    try:
        if not os.path.isfile(path):
            return {}
        with open(path, "rb") as file:
            content = file.read(min(os.fstat(file.fileno()).st_size, _MAX_FILE_BYTES))
        # The file grows to megabytes, so parse this one value.
        start = content.index(b"{", content.rindex(_KEY))
        text = content[start : start + _MAX_USAGE_BYTES].decode("utf-8", "replace")
        stored = lightjson.first_value(text)[0]
    except (OSError, ValueError):
        return {}
    usage = {}
    for name, use in stored.items():
        if (
            isinstance(use, dict)
            and isinstance(use.get("usageCount"), int)
            and use["usageCount"] > 0
        ):
            last_ms = use.get("lastUsedAt")
            usage[name] = (use["usageCount"], last_ms if isinstance(last_ms, int) else 0)
    return usage


def by_use(usage: dict[str, tuple[int, int]]) -> list[str]:
    """Most used first, then most recently used."""
    return sorted(usage, key=lambda name: (-usage[name][0], -usage[name][1], name))
