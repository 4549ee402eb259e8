"""Old names, kept until their last caller has moved."""

from __future__ import annotations

MAX_DEPTH = 64
MAX_EXPANDED_CHARS = 1_000_000
