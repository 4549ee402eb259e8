"""`tss pin`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Optional

import typer

from tss.agents.claude.discovery import Discovery
from tss.agents.claude.paths import here
from tss.cli import loading
from tss.cli.arguments import Json
from tss.cli.columns import some_of
from tss.cli.completion import complete_skill
from tss.cli.console import note, out, paragraph, print_json, print_lines, waiting, warn
from tss.cli.table import Column, Table
from tss.common.errors import TssError
from tss.common.text import count
from tss.doctor.visibility import obstacles
from tss.place import Place
from tss.skill import Skill
from tss.stats.layer import in_force
from tss.stats.pins import Pin, Pins, review_pins
from tss.store import preferences
from tss.store.lookup import is_glob, matching_glob, named
from tss.store.pins import add_pins, project_file_to_write
from tss.store.preferences import Preferences

_STATES = {
    "shown": "yes",
    "does-not-fit": "no room",
    "hidden": "hidden",
    "hooks-off": "hooks are off",
    "gone": "skill is gone",
    "other-project": "in its project",
}
PROBLEMS = {
    "does-not-fit": "pinned, but the whole description does not fit in the budget. Make room "
    "with `{unpin}`, or raise the budget with `tss install --budget N`.",
    "hidden": "pinned, but Claude may not be shown it. `tss doctor NAME` says why, and `{unpin}` "
    "removes the pin.",
    "hooks-off": "pinned, but settings turn off the hooks that show pins. `tss doctor` says where.",
    "gone": "pinned, but no skill here has that name. Install it, or remove the pin with "
    "`{unpin}`.",
}


def pin(
    names: Annotated[
        Optional[list[str]],
        typer.Argument(metavar="[NAME_OR_GLOB...]", hidden=True, autocompletion=complete_skill),
    ] = None,
    project: Annotated[
        bool, typer.Option("--project", help="Pin in .claude/skill-pins.txt, for a team to commit.")
    ] = False,
    json: Json = False,
) -> None:
    """Keep skills' whole descriptions in front of Claude, or list the pins.

    Your own pins are given room first, the oldest first, and then the project's. A glob pins the
    skills that it matches now. Pins survive a re-install.
    """
    place = here()
    discovery = loading.skills_here(place).discovery
    said = []
    if names:
        chosen = preferences.load(place)
        wanted = [s for ref in names for s in _skills_to_pin(place, ref, discovery, chosen)]
        said = _add(place, wanted, project_file_to_write(place) if project else place.preferences)

    with waiting("Fitting the pins"):
        review = review_pins(place, discovery)
    installed, _ = in_force(place)
    if project and not names:
        review.pins = [each for each in review.pins if each.scope == "project"]
    if json:
        print_json({"pins": [asdict(each) for each in review.pins]})
    elif names:
        paragraph(" ".join(said))
    else:
        _print_pins(review.pins)
    _warn_of_problems(review)
    if review.pins and not installed:
        note("Pins take effect after `tss install`.")


def _skills_to_pin(
    place: Place, ref: str, discovery: Discovery, chosen: Preferences
) -> list[Skill]:
    live = {s.name: s for s in discovery.skills if s.is_live(listing=chosen.listing)}
    if is_glob(ref) and ref not in live:
        if found := matching_glob(ref, sorted(live)):
            return [live[name] for name in found]
        raise TssError(
            f"No skill that Claude can be offered matches `{ref}`, so nothing was pinned.",
            remedy="`tss list` shows every name.",
        )
    skill = named(ref, discovery.skills)[0]
    if skill.name in live:
        return [skill]
    problem = f"{skill.name} cannot be offered to Claude, so nothing was pinned."
    if causes := obstacles(place, skill, chosen):
        raise TssError(f"{problem} {causes[0].message}", remedy=causes[0].remedy)
    raise TssError(
        f"{problem} It is the skill that tss itself searches with.",
        remedy="Pin one of the skills in `tss list`.",
    )


def _add(place: Place, skills: Sequence[Skill], file: str) -> list[str]:
    """Returns the sentences that say what was done."""
    names = list(dict.fromkeys(skill.name for skill in skills))
    added = add_pins(place, file, names)
    said = []
    if added:
        said.append(f"Pinned {some_of(added)}.")
    if already := [name for name in names if name not in added]:
        said.append(f"{some_of(already)}: already pinned.")
    if added and file != place.preferences:
        said.append(f"Commit {place.short(file)} to share it.")
        if private := [s.name for s in skills if s.source == "user" and s.name in added]:
            said.append(f"Others in the team may not have your own {some_of(private)}.")
    return said


def _print_pins(pins: Sequence[Pin]) -> None:
    if not pins:
        paragraph("Nothing is pinned. `tss pin NAME` keeps a description in front of Claude.")
        return
    columns = [Column("Skill"), Column("Characters", right=True)]
    columns += [Column("Pinned by"), Column("Claude reads it")]
    pinned_by = {"user": "you", "project": "project"}
    rows = [[p.name, f"{p.chars:,}", pinned_by[p.scope], _STATES[p.state]] for p in pins]
    print_lines(Table(columns, rows).lines())
    shown = {each.name: each.chars for each in pins if each.state == "shown"}
    out.print()
    total = count(sum(shown.values()), "character")
    paragraph(f"Claude reads {count(len(shown), 'pin')} in every request here: {total}.")


def _warn_of_problems(review: Pins) -> None:
    for error in review.unreadable.values():
        warn(f"{error} {error.remedy}")
    for state in PROBLEMS:
        if pins := [each for each in review.pins if each.state == state]:
            warn(f"{some_of(list(dict.fromkeys(each.name for each in pins)))}: {problem(pins)}")


def problem(pins: Sequence[Pin]) -> str:
    """What is wrong with some pins of one state, and what to do about it."""
    command = pins[0].unpin_command
    if len(pins) > 1:
        command = "tss unpin [--project] NAME"
    return PROBLEMS[pins[0].state].format(unpin=command)
