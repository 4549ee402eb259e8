"""Moved to `tss.recovery`."""

from tss.recovery import decode, split

__all__ = ["decode", "split"]
