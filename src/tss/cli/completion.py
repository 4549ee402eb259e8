"""The old home of `complete_skill`, until its callers have moved."""

from tss.cli import arguments

complete_skill = arguments.complete_skill
