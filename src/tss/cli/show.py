"""`tss show`: one skill, with who can run it and why."""

from dataclasses import asdict
from typing import Annotated

import typer

from tss.agents.claude.access import origin, source_in_words
from tss.agents.claude.paths import here
from tss.cli import loading
from tss.cli.arguments import Json, Name
from tss.cli.console import err, out, paragraph, print_json, print_verbatim, progress, waiting
from tss.cli.labels import Labels
from tss.cli.pin import PROBLEMS, problem
from tss.common.errors import TssError
from tss.common.text import count, flatten, printable
from tss.doctor.visibility import obstacles
from tss.frontmatter import read_body
from tss.place import Place
from tss.search.names import aliases_of, named, resolve
from tss.skill import Skill
from tss.stats.activity import Activity, day, evidence_as_json, evidence_in_words, read_activity
from tss.stats.pins import Pin, review_pins, stored_pins
from tss.store import preferences


def show(
    name: Name,
    body: Annotated[bool, typer.Option("--body", help="Print its instructions too.")] = False,
    json: Json = False,
) -> None:
    """Show what a skill is for, who can run it, and how often it is used.

    NAME may be plugin:skill, /plugin:skill, @plugin.skill, an alias or a bare name, in any case.
    """
    place = here()
    chosen = preferences.load_or_default(place)
    discovery = loading.skills_here(place).discovery
    _refuse_if_only_a_pin(name, discovery.skills, stored_pins(place, chosen).pins)
    skill, *namesakes = named(name, discovery.skills)
    labels = Labels(place, chosen)
    pins = []
    if "pinned" in labels.of(skill):
        with waiting("Fitting the pins"):
            pins = [pin for pin in review_pins(place, discovery).pins if pin.name == skill.name]
    with progress() as report:
        activity = read_activity(place, discovery.skills, report)
    instructions = read_body(skill.path, skill.name) if body else ""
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
    for finding in obstacles(place, skill, chosen):
        _detail("Why", finding.message)
    _print_origin(place, skill)
    for other in namesakes:
        state = f"run by: {labels.run_by(other)}; {labels.in_words(other) or 'listed'}"
        _detail("Same name", f"{origin(other, place.short)} ({state})")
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
        "both": f"both: Claude can call it, and you can type {command}",
        "/name": f"only you: type {command}",
        "model": "only the model: typing its name does not reach it",
        "neither": "neither you nor the model",
    }[labels.run_by(skill)]


def _print_origin(place: Place, skill: Skill) -> None:
    _detail("Source", source_in_words(skill))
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
    _detail("Counted in", f"{evidence_in_words(activity)}. Uses also in Claude Code's own counts.")


def _activity_as_json(skill: Skill, activity: Activity) -> dict[str, object]:
    use = activity.skills[skill.name]
    return {
        "offered": activity.named["offer", skill.name],
        "found": activity.named["search", skill.name],
        "used": use.times,
        "last_used": day(use.last),
        "transcripts": evidence_as_json(activity),
    }


def _print_instructions(skill: Skill, instructions: str) -> None:
    if instructions.strip():
        print_verbatim("\n" + printable(instructions).strip("\n"))
    elif skill.path:
        paragraph("There are no instructions to print: they are empty.", console=err)
    else:
        paragraph("There are no instructions to print: it has no file.", console=err)
