"""`tss show`: one skill, with who can run it and why."""

from dataclasses import asdict
from typing import Annotated

import typer

from tss.agents.history import Activity
from tss.cli import loading
from tss.cli.arguments import For, Json, Name
from tss.cli.console import err, out, paragraph, print_json, print_verbatim
from tss.cli.labels import Labels
from tss.cli.pin import PROBLEMS, problem
from tss.common.errors import TssError
from tss.common.text import count, flatten, printable
from tss.doctor.visibility import obstacles
from tss.frontmatter import read_body
from tss.place import Place
from tss.search.names import aliases_of, named, resolve
from tss.skill import Skill
from tss.stats.pins import Pin, review_pins, stored_pins
from tss.stats.summary import day, history_as_json, history_in_words


def show(
    name: Name,
    body: Annotated[bool, typer.Option("--body", help="Print its instructions too.")] = False,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """Show what a skill is for, who can run it, and how often it is used.

    NAME may be plugin:skill, /plugin:skill, @plugin.skill, an alias or a bare name, in any case.
    """
    catalog, inventory = loading.skills_here(agent)
    place, labels = catalog.place, Labels(catalog)
    _refuse_if_only_a_pin(name, inventory.skills, stored_pins(catalog))
    skill, *namesakes = named(name, inventory.skills)
    pins = []
    if "pinned" in labels.of(skill):
        carried = catalog.agent.carried(catalog, inventory)
        pins = [pin for pin in review_pins(catalog, inventory, carried) if pin.name == skill.name]
    activity = loading.activity_of(catalog, inventory)
    instructions = read_body(skill.path) if body else ""
    if json:
        fields = labels.as_json(skill)
        fields["namesakes"] = [labels.as_json(other) for other in namesakes]
        fields["pins"] = [asdict(pin) for pin in pins]
        fields["activity"] = _activity_as_json(skill, activity)
        if body:
            fields["body"] = instructions
        print_json(fields)
        return

    out.print(flatten(skill.name), style="bold cyan")
    paragraph(skill.description or "(no description)")
    out.print()
    _detail("Run by", _who_can_run(skill, labels))
    _detail("Labels", labels.in_words(skill))
    for pin in pins:
        _detail("Pin", _pin_in_words(place, pin))
    for finding in obstacles(catalog, inventory, skill):
        _detail("Why", finding.message)
    _print_origin(place, skill)
    for other in namesakes:
        state = f"run by: {labels.run_by(other)}; {labels.in_words(other) or 'listed'}"
        _detail("Same name", f"{other.origin(place.short)} ({state})")
    _print_activity(skill, activity)
    if body:
        _print_instructions(skill, instructions)


def _refuse_if_only_a_pin(ref: str, skills: list[Skill], pins: list[Pin]) -> None:
    if resolve(ref, [skill.name for skill in skills], aliases_of(skills)):
        return
    for pin in pins:
        if resolve(ref, [pin.name], {}):
            raise TssError(
                f"{pin.name} is pinned, but no skill here has that name.",
                remedy=f"Install it, or remove the pin with `{pin.unpin_command}`.",
            )


def _pin_in_words(place: Place, pin: Pin) -> str:
    if pin.state in PROBLEMS:
        return problem([pin])
    where = "by you" if pin.scope == "user" else f"in {place.short(pin.file)}"
    return f"pinned {where}: {count(pin.chars, 'character')} in every request"


def _detail(label: str, value: str) -> None:
    if value:
        paragraph(value, label=label, indent=15)


def _who_can_run(skill: Skill, labels: Labels) -> str:
    command = f"/{skill.name}"
    if skill.facts:
        command += f" {skill.facts['argument_hint']}"
    return {
        "both": f"both: the model can call it, and you can type {command}",
        "/name": f"only you: type {command}",
        "model": "only the model: typing its name does not reach it",
        "neither": "neither you nor the model",
    }[labels.run_by(skill)]


def _print_origin(place: Place, skill: Skill) -> None:
    _detail("Source", skill.source_in_words)
    _detail("File", place.short(skill.path or ""))
    _detail("Alias", skill.alias)
    if skill.facts:
        _detail("Allowed tools", skill.facts["allowed_tools"])
        _detail("Needs", skill.facts["compatibility"])


def _print_activity(skill: Skill, activity: Activity) -> None:
    use = activity.skills[skill.name]
    used = count(use.times, "time")
    if last_day := day(use.last):
        used += f", last on {last_day}"
    out.print()
    _detail("Offered", f"with {count(activity.named['offer', skill.name], 'prompt')}")
    _detail("Found", f"by {count(activity.named['search', skill.name], 'search', 'searches')}")
    _detail("Used", used)
    _detail("Counted in", f"{history_in_words(activity.history)}. Uses also in the counts of use.")


def _activity_as_json(skill: Skill, activity: Activity) -> dict[str, object]:
    use = activity.skills[skill.name]
    return {
        "offered": activity.named["offer", skill.name],
        "found": activity.named["search", skill.name],
        "used": use.times,
        "last_used": day(use.last),
        "transcripts": history_as_json(activity.history),
    }


def _print_instructions(skill: Skill, instructions: str) -> None:
    if instructions.strip():
        print_verbatim("\n" + printable(instructions).strip("\n"))
    elif skill.path:
        paragraph("There are no instructions to print: they are empty.", console=err)
    else:
        paragraph("There are no instructions to print: it has no file.", console=err)
