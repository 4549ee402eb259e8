"""The rule that tells the model to search. Every character is paid for in each request.

It is worded as facts about this install: Claude Code's hook docs warn that commands from a hook
can be taken for a prompt injection.
"""

from __future__ import annotations

from tss.common.text import inert
from tss.search.languages import in_words

# The Skill tool's own description (2.1.358) says that only listed names are valid.
SKILL_TOOL_EDIT = (
    "Only names from the listing (or that the user typed explicitly) are valid.",
    "Only names from the listing, a skill search or the user are valid.",
)


class Routes:
    """How the model can search, and load what it finds."""

    def __init__(self, *, skill_tool: bool, stub: bool, bin_folder: str, languages: list[str]):
        self.skill_tool = skill_tool  # False under `--no-listing`.
        self.stub = stub and skill_tool
        self.bin_folder = bin_folder
        self.languages = languages  # Of the skills, and so of keywords that can match.


def rule(routes: Routes) -> str:
    """One paragraph. It opens a fitted listing, and is the pointer where no mod runs."""
    keywords = f"a few {in_words(routes.languages)} keywords"
    if routes.stub:
        search = (
            f'Skill(skill="tss", args="{keywords}") searches them all, '
            "as does `tss-search 'keywords'` in a shell."
        )
    else:  # The shell is the only route, and PATH may not lead there.
        folder = inert(routes.bin_folder)
        search = f"`tss-search '{keywords}'` in a shell searches them all (it is in {folder})."
    if routes.skill_tool:
        load = "Any name a search returns is valid for the Skill tool, listed or not."
    else:
        load = "`tss-search --show NAME` prints a result's instructions."
    return (
        f"[tss] This install has more skills than are described here. {search} {load} "
        "Any task may have a skill, even routine coding such as a test, a review or a speed-up, "
        "so a search comes before the work unless a skill here fits. Plain chat needs no search."
    )
