"""Replaced by `tss.frontmatter`."""

MAX_DEPTH = 64
MAX_EXPANDED_CHARS = 1_000_000
