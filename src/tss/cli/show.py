"""`tss show`: one skill, with who can run it and why."""

from dataclasses import asdict
from typing import Annotated

import typer

from tss.agents.catalog import Catalog
from tss.agents.history import Activity
from tss.cli import loading
from tss.cli.arguments import For, Json, Name
from tss.cli.console import detail, err, out, paragraph, print_json, print_verbatim
from tss.cli.list import labels, labels_in_words, run_by, skill_as_json
from tss.common.errors import TssError
from tss.common.text import count, flatten, printable
from tss.doctor.visibility import obstacles
from tss.frontmatter import read_body
from tss.search.names import named
from tss.skill import Skill
from tss.stats.pin_states import review_pins
from tss.stats.summary import day, history_as_json, history_in_words

_WHO = {
    "both": "both: the model can call it, and you can type {command}",
    "/name": "only you: type {command}",
    "model": "only the model: typing its name does not reach it",
    "neither": "neither you nor the model",
}


def show(
    name: Name,
    body: Annotated[bool, typer.Option("--body", help="Print its instructions too.")] = False,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """Show a skill, who can run it, and how often it is used."""
    catalog, inventory = loading.skills_here(agent)
    skill, *namesakes = named(name, inventory.skills)
    if body and catalog.is_read_by_model() and not skill.model_can_run():
        problem = f"The model may not load {skill.name}, so its instructions are not shown."
        raise TssError(problem, remedy="Leave out --body, or run this in a terminal.")
    pins = []
    if "pinned" in labels(catalog, skill):
        carried = catalog.agent.reporter().carried(catalog, inventory)
        pins = [pin for pin in review_pins(catalog, inventory, carried) if pin.name == skill.name]
    activity = loading.activity_of(catalog, inventory)
    instructions = read_body(skill.path) if body else ""
    if json:
        fields = skill_as_json(catalog, skill)
        fields["namesakes"] = [skill_as_json(catalog, other) for other in namesakes]
        fields["pins"] = [asdict(pin) for pin in pins]
        fields["activity"] = _activity_as_json(skill, activity)
        print_json({**fields, "body": instructions} if body else fields)
        return

    _print_skill(catalog, skill)
    for pin in pins:
        detail("Pin", pin.problem or f"{count(pin.chars, 'character')} in every request")
    for finding in obstacles(catalog, inventory, skill):
        detail("Why", finding.message)
    for other in namesakes:
        state = f"run by: {run_by(catalog, other)}; {labels_in_words(catalog, other) or 'listed'}"
        detail("Same name", f"{other.origin(catalog.place.short)} ({state})")
    _print_activity(skill, activity)
    if instructions.strip():
        print_verbatim("\n" + printable(instructions).strip("\n"))
    elif body:
        paragraph("It has no instructions to print.", console=err)


def _print_skill(catalog: Catalog, skill: Skill) -> None:
    out.print(flatten(skill.name), style="bold cyan")
    paragraph(skill.description or "(no description)")
    out.print()
    hint = skill.facts["argument_hint"] if skill.facts else ""
    command = f"{catalog.agent.sigil}{skill.name} {hint}"
    detail("Run by", _WHO[run_by(catalog, skill)].format(command=command))
    detail("Source", skill.source_in_words)
    detail("File", catalog.place.short(skill.path or ""))
    detail("Alias", skill.alias)
    if skill.facts:
        detail("Allowed tools", skill.facts["allowed_tools"])
        detail("Needs", skill.facts["compatibility"])
    detail("Labels", labels_in_words(catalog, skill))


def _print_activity(skill: Skill, activity: Activity) -> None:
    use = activity.skills[skill.name]
    last = f", last on {day(use.last)}" if day(use.last) else ""
    out.print()
    detail("Offered", f"with {count(activity.named['offer', skill.name], 'prompt')}")
    detail("Found", f"by {count(activity.named['search', skill.name], 'search', 'searches')}")
    detail("Used", count(use.times, "time") + last)
    detail("Counted in", history_in_words(activity.history))


def _activity_as_json(skill: Skill, activity: Activity) -> dict[str, object]:
    use = activity.skills[skill.name]
    return {
        "offered": activity.named["offer", skill.name],
        "found": activity.named["search", skill.name],
        "used": use.times,
        "last_used": day(use.last),
        "transcripts": history_as_json(activity.history),
    }
