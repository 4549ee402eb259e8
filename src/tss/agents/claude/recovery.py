"""Old names, kept until their last caller has moved."""

from __future__ import annotations

from tss.recovery import decode, split

__all__ = ["decode", "split"]
