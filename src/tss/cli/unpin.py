"""`tss unpin`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from tss.agents.claude.access import aliases_of
from tss.agents.claude.paths import here
from tss.cli import loading
from tss.cli.columns import some_of
from tss.cli.completion import complete_pin
from tss.cli.console import paragraph
from tss.common.errors import TssError
from tss.search.names import resolve, resolve_one
from tss.skill import Skill
from tss.stats.pins import stored_pins
from tss.store import preferences
from tss.store.lookup import is_glob, matching_glob
from tss.store.pins import remove_pins


def unpin(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME_OR_GLOB...", hidden=True, autocompletion=complete_pin),
    ],
    project: Annotated[
        bool, typer.Option("--project", help="Remove the project's pins, not your own.")
    ] = False,
) -> None:
    """Remove pins, even if their skills are gone."""
    place = here()
    stored = stored_pins(place, preferences.load(place))
    if project and stored.unreadable:
        raise next(iter(stored.unreadable.values()))
    scope = "project" if project else "user"
    ours = [pin for pin in stored.pins if pin.scope == scope]
    pinned = list(dict.fromkeys(pin.name for pin in ours))
    others = [pin.name for pin in stored.pins if pin.scope != scope]

    skills = []
    if not set(names) <= set(pinned):
        skills = loading.skills_here(place).discovery.skills
    meant = list(dict.fromkeys(n for ref in names for n in _meant(ref, pinned, others, skills)))
    for file in dict.fromkeys(pin.file for pin in ours if pin.name in meant):
        remove_pins(place, file, meant)

    if removed := [name for name in meant if name in pinned]:
        paragraph(f"Unpinned {some_of(removed)}.")
    if still := [name for name in meant if name in others]:
        who, command = "The project pins", "tss unpin --project NAME"
        if project:
            who, command = "You pin", "tss unpin NAME"
        paragraph(f"{who} {some_of(still)}. `{command}` removes that.")
    if never := [name for name in meant if name not in pinned and name not in others]:
        paragraph(f"Not pinned: {some_of(never)}. `tss pin` lists the pins.")


def _meant(ref: str, pinned: list[str], others: list[str], skills: Sequence[Skill]) -> list[str]:
    """An exact name means that skill, pinned or not. A looser one means whichever is pinned."""
    names = sorted({*pinned, *others, *(skill.name for skill in skills)})
    if is_glob(ref) and ref not in names:
        if found := matching_glob(ref, [*pinned, *others]):
            return found
        raise TssError(f"No pin matches `{ref}`.", remedy="`tss pin` lists the pins.")
    aliases = aliases_of(skills)
    candidates = [name for name in resolve(ref, names, aliases) if name in pinned]
    if len(candidates) == 1:
        return candidates
    return [resolve_one(ref, names, aliases)]
