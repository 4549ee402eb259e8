"""What tss says to the model. Every character here is paid for in each later request."""

from __future__ import annotations

# Skill text can never start like this: see `tss.common.text.inert`.
FAVOURITES_HEAD = "[tss] Skills this user favours:"
ASK_FIRST = (
    "[tss] This skill was invoked with no request. If its instructions need a target (such as a "
    "file, topic or URL) that the conversation has not given, ask for it first. Otherwise go ahead."
)
REBUILDING = "[tss] The skill index is being rebuilt. Search again in a few seconds."


def pointer(listing: bool, stub: bool = True) -> str:
    """A rule, since in others' trials a rule got more searches than a reminder did."""
    state = "Skill descriptions are hidden" if listing else "Skills are installed but not listed"
    other_route = ' (no Bash: Skill(skill="tss", args="keywords"))' if listing and stub else ""
    load = (
        "invoke it with the Skill tool" if listing else "run `tss-search --show NAME` and follow it"
    )
    return (
        f"[tss] {state} to save context. Rule: before you start any task that a skill could "
        "cover (a tool, framework, file format or workflow), first search with a few English "
        f"keywords: run `tss-search 'keywords'` in Bash{other_route}. If a result fits, {load}, "
        "by its exact name. Never invent a skill name. If none fits, carry on."
    )
