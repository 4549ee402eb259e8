"""`tss pin` and `tss unpin`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Optional

import typer

from tss.cli import marking
from tss.cli.arguments import Json, complete_pin, complete_skill
from tss.cli.columns import some_of
from tss.cli.console import note, out, paragraph, print_json, table, warn
from tss.cli.marking import Target
from tss.common.errors import TssError
from tss.common.text import count
from tss.context.listing import NOT_DESCRIBED, Listing
from tss.doctor.visibility import obstacles
from tss.skill import Skill
from tss.stats.pins import Pin, review_pins
from tss.store import marks
from tss.store.marks import is_glob

_STATES = {
    "shown": "yes",
    "does-not-fit": "no room",
    "hidden": "hidden",
    "hooks-off": "hooks are off",
    "gone": "skill is gone",
    "other-project": "elsewhere",
}
PROBLEMS = {
    "does-not-fit": "pinned, but the whole description does not fit in the budget. Make room "
    "with `{unpin}`, or raise the budget with `tss install --budget N`.",
    "hidden": "pinned, but the model may not be shown it. `tss doctor NAME` says why, and "
    "`{unpin}` removes the pin.",
    "hooks-off": "pinned, but nothing of tss runs here that could show it. `tss doctor` says why.",
    "gone": "pinned, but no skill here has that name. Install it, or remove the pin with "
    "`{unpin}`.",
}


def pin(
    names: Annotated[
        Optional[list[str]],
        typer.Argument(metavar="[NAME_OR_GLOB...]", hidden=True, autocompletion=complete_skill),
    ] = None,
    project: Annotated[
        bool, typer.Option("--project", help="Use .claude/skill-pins.txt, for a team to commit.")
    ] = False,
    json: Json = False,
) -> None:
    """Keep skills' whole descriptions in view, or list the pins.

    Yours get room first, then the project's. A glob pins the skills that it matches now.
    """
    agents = marking.targets()
    said = []
    if names:
        said = _add(agents, _skills_to_pin(agents, names), project)

    carried = agents[0].carried()
    pins = review_pins(agents[0].catalog, agents[0].inventory, carried)
    for pin in pins:  # Another agent may have the skill.
        if pin.state == "gone" and pin.name in {s.name for s in marking.skills_of(agents)}:
            pin.state = "other-project"
    if project and not names:
        pins = [each for each in pins if each.scope == "project"]
    if json:
        print_json({"pins": [asdict(each) for each in pins]})
    elif names:
        paragraph(" ".join(said))
    else:
        _print_pins(pins)
    marking.warn_of_unreadable(agents, "pins")
    _warn_of_problems(pins)
    _say_what_gave_way(carried.planned, pins)
    if pins and not carried.installed:
        note("Pins take effect after `tss install`.")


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
    agents = marking.targets()
    if project and (errors := marking.unreadable(agents, "pins")):
        raise errors[0]
    written = [(agent, each) for agent in agents for each in agent.marks().written_pins]
    ours = [(agent, each) for agent, each in written if (each.scope == "project") == project]
    pinned = {each.text for _, each in ours}
    others = {each.text for _, each in written if (each.scope == "project") != project}

    skills = marking.skills_of(agents)
    every_name = pinned | others | {skill.name for skill in skills}
    meant: list[str] = []
    for ref in names:
        among = pinned | others if is_glob(ref) else every_name
        meant += marking.names_meant(ref, among, skills, preferred=pinned)
    meant = list(dict.fromkeys(meant))
    for file, agent in {each.file: agent for agent, each in ours if each.text in meant}.items():
        marks.edit(agent.place, "pins", file, remove=meant)

    if removed := [name for name in meant if name in pinned]:
        paragraph(f"Unpinned {some_of(removed)}.")
    if still := [name for name in meant if name in others]:
        who, command = "The project pins", "tss unpin --project NAME"
        if project:
            who, command = "You pin", "tss unpin NAME"
        paragraph(f"{who} {some_of(still)}. `{command}` removes that.")
    if never := [name for name in meant if name not in pinned | others]:
        paragraph(f"Not pinned: {some_of(never)}. `tss pin` lists the pins.")


def _skills_to_pin(agents: Sequence[Target], refs: Sequence[str]) -> list[Skill]:
    live = {skill.name: skill for agent in agents[::-1] for skill in agent.live_skills()}
    skills = marking.skills_of(agents)
    every_name = {skill.name for skill in skills}
    wanted = {}
    for ref in refs:
        for name in marking.names_meant(ref, live if is_glob(ref) else every_name, skills):
            if name not in live:
                raise _cannot_be_offered(agents, name)
            wanted[name] = live[name]
    return list(wanted.values())


def _cannot_be_offered(agents: Sequence[Target], name: str) -> TssError:
    agent, skill = next((a, s) for a in agents for s in a.skills if s.name == name)
    problem = f"{name} cannot be offered to the model, so nothing was pinned."
    if causes := obstacles(agent.catalog, agent.inventory, skill):
        return TssError(f"{problem} {causes[0].message}", remedy=causes[0].remedy)
    return TssError(problem, remedy="Pin one of the skills in `tss search --list`.")


def _add(agents: Sequence[Target], skills: Sequence[Skill], project: bool) -> list[str]:
    """Returns the sentences that say what was done."""
    names = [skill.name for skill in skills]
    already = set(names)
    for agent in agents:
        file = agent.file("pins", project=project)
        already &= {each.text for each in agent.marks().written_pins if each.file == file}
        marks.edit(agent.place, "pins", file, add=names)
    said = []
    if added := [name for name in names if name not in already]:
        said.append(f"Pinned {some_of(added)}.")
    if already:
        said.append(f"{some_of(sorted(already))}: already pinned.")
    if added and project:
        said.append(f"Commit {agent.place.short(file)} to share it.")
        if private := [s.name for s in skills if s.source == "user" and s.name in added]:
            said.append(f"Others in the team may not have your own {some_of(private)}.")
    return said


def _print_pins(pins: Sequence[Pin]) -> None:
    if not pins:
        paragraph("Nothing is pinned. `tss pin NAME` keeps a description in view.")
        return
    rows = [[p.name, f"{p.chars:,}", marking.WHO[p.scope], _STATES[p.state]] for p in pins]
    table(["Skill", "Characters", "Pinned by", "In view"], rows, right=["Characters"])
    shown = {each.name: each.chars for each in pins if each.state == "shown"}
    out.print()
    total = count(sum(shown.values()), "character")
    paragraph(f"The model reads {count(len(shown), 'pin')} in every request here: {total}.")


def _warn_of_problems(pins: Sequence[Pin]) -> None:
    for state in PROBLEMS:
        if alike := [each for each in pins if each.state == state]:
            warn(f"{some_of(list(dict.fromkeys(each.name for each in alike)))}: {problem(alike)}")


def _say_what_gave_way(planned: Listing, pins: Sequence[Pin]) -> None:
    others = planned.gave_way.keys() - {each.name for each in pins}
    bare = sorted(name for name in others if planned.gave_way[name] == NOT_DESCRIBED)
    if pins and bare:
        note(
            f"{some_of(bare)}: in use or the project's, but listed by name alone for lack of "
            "room. `tss install --budget N` gives more."
        )


def problem(pins: Sequence[Pin]) -> str:
    """What is wrong with some pins of one state, and what to do about it."""
    command = pins[0].unpin_command
    if len(pins) > 1:
        command = "tss unpin [--project] NAME"
    return PROBLEMS[pins[0].state].format(unpin=command)
