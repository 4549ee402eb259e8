"""`tss show`: one skill, with who can run it and why."""

from typing import Annotated

import typer

from tss.cli import loading
from tss.cli.arguments import Json, Name
from tss.cli.console import err, out, paragraph, print_json, print_verbatim
from tss.cli.labels import Labels
from tss.common.text import flatten, printable
from tss.doctor.visibility import obstacles
from tss.host import access
from tss.host.frontmatter import read_body
from tss.host.place import Place
from tss.skill import Skill
from tss.store import preferences
from tss.store.lookup import named
from tss.store.preferences import Preferences


def show(
    name: Name,
    body: Annotated[bool, typer.Option("--body", help="Print its instructions too.")] = False,
    json: Json = False,
) -> None:
    """Show what a skill is for, where it is, and who can run it.

    NAME may be plugin:skill, /plugin:skill, @plugin.skill, an alias or a bare name, in any case.
    """
    place = Place.here()
    chosen = preferences.load_or_default(place)
    skill, *namesakes = named(name, loading.catalogue(place).discovery.skills)
    labels = Labels(place, chosen, [skill])
    instructions = read_body(skill.path, skill.name) if body else ""
    if json:
        fields = {**labels.as_json(skill), "namesakes": [labels.as_json(s) for s in namesakes]}
        print_json({**fields, "body": instructions} if body else fields)
        return

    out.print(flatten(skill.name), style="bold cyan")
    paragraph(skill.description or "(no description)")
    out.print()
    for label, value in _details(place, skill, namesakes, chosen):
        if value:
            paragraph(value, label=label, indent=15)
    if instructions.strip():
        print_verbatim("\n" + printable(instructions).strip("\n"))
    elif body:
        reason = "they are empty" if skill.path else "it has no file"
        paragraph(f"There are no instructions to print: {reason}.", console=err)


def _details(
    place: Place, skill: Skill, namesakes: list[Skill], chosen: Preferences
) -> list[tuple[str, str]]:
    facts = skill.facts
    labels = Labels(place, chosen, [skill])
    command = f"/{skill.name} {facts['argument_hint'] if facts else ''}".rstrip()
    who = {
        "both": f"both: Claude can call it, and you can type {command}",
        "/name": f"only you: type {command}",
        "model": "only the model: typing its name does not reach it",
        "neither": "neither you nor the model",
    }
    others = [
        f"{access.origin(place, other)} (run by: {labels.run_by(other)}; "
        f"{labels.in_words(other) or 'listed'})"
        for other in namesakes
    ]
    return [
        ("Run by", who[labels.run_by(skill)]),
        ("Labels", labels.in_words(skill)),
        *(("Why", finding.message) for finding in obstacles(place, skill, chosen)),
        ("Source", access.source_in_words(skill)),
        ("File", place.short(skill.path or "")),
        ("Alias", skill.alias),
        ("Allowed tools", facts["allowed_tools"] if facts else ""),
        ("Needs", facts["compatibility"] if facts else ""),
        *(("Same name", other) for other in others),
    ]
