"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from typing import Any


def faults(_values: object) -> list[Any]:
    return []
