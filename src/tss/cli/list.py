"""`tss list`, and what it shares with `tss show`: who can run a skill, and its labels."""

from enum import Enum
from typing import Annotated, Optional

import typer

from tss.agents.catalog import Catalog
from tss.cli import loading
from tss.cli.arguments import For, Json, complete_plugin
from tss.cli.console import err, out, paragraph, print_json, some_of, table, warn
from tss.common.errors import TssError
from tss.common.text import count, flatten, shorten
from tss.context.answers import row_fields
from tss.skill import Skill

_EXCEPTIONS = {"/name": "only you", "model": "only the model", "neither": "nobody can run it"}


class Source(str, Enum):
    user = "user"
    project = "project"
    plugin = "plugin"
    managed = "managed"
    builtin = "builtin"
    unknown = "unknown"


def list_skills(
    source: Annotated[
        Optional[Source], typer.Option(metavar="KIND", help=f"{', '.join(Source.__members__)}.")
    ] = None,
    plugin: Annotated[
        Optional[str],
        typer.Option(metavar="NAME", help="Only this plugin's.", autocompletion=complete_plugin),
    ] = None,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """List every skill here, hidden ones too, and who can run it."""
    catalog, inventory = loading.skills_here(agent)
    everything = [skill for skill in inventory.skills if not skill.stub]
    skills = [skill for skill in _of_plugin(everything, plugin) if source in (None, skill.source)]
    skills.sort(key=lambda skill: (skill.name.casefold(), skill.name, not skill.offered))
    if json:
        print_json({"results": [skill_as_json(catalog, skill) for skill in skills]})
    elif skills and out.is_terminal:
        table(["NAME", "SOURCE", "DESCRIPTION"], [_brief(catalog, s) for s in skills])
        paragraph(f"{count(len(skills), 'skill')}. {catalog.command('show NAME')} says more.")
    elif skills:
        table(["NAME", "RUN BY", "SOURCE", "DESCRIPTION"], [_whole(catalog, s) for s in skills])
    elif everything:
        paragraph(f"None of the {count(len(everything), 'skill')} here matches.", console=err)
    else:
        paragraph(f"There are no skills here. {loading.how_to_get_skills(catalog)}", console=err)
    if inventory.skills_off:
        warn(f"The model can run no skill here: {inventory.skills_off}.")


def _of_plugin(skills: list[Skill], plugin: Optional[str]) -> list[Skill]:
    if plugin is None:
        return skills
    wanted = plugin.partition("@")[0].casefold()  # Settings write `plugin@marketplace`.
    found = [skill for skill in skills if skill.plugin and skill.plugin.casefold() == wanted]
    if not found:
        known = some_of(sorted({skill.plugin for skill in skills if skill.plugin}), 20)
        raise TssError(
            f"No plugin named `{flatten(plugin)}` has skills here.",
            remedy=f"These do: {known}" if known else "`tss doctor` names plugins that fail.",
        )
    return found


def _brief(catalog: Catalog, skill: Skill) -> list[str]:
    """What is unusual about the skill, and a line or two of its description."""
    notes = [_EXCEPTIONS.get(run_by(catalog, skill)), labels_in_words(catalog, skill)]
    text = shorten(skill.description, out.width * 3 // 4)
    text = f"[{'; '.join(filter(None, notes))}] {text}".removeprefix("[] ")
    return [skill.name, skill.source, text]


def _whole(catalog: Catalog, skill: Skill) -> list[str]:
    """For a pipe, with one word in each column but the last."""
    text = f"[{labels_in_words(catalog, skill)}] {skill.description}".removeprefix("[] ")
    return [skill.name, run_by(catalog, skill), skill.source, text]


def run_by(catalog: Catalog, skill: Skill) -> str:
    if skill.model_can_run(listing=catalog.preferences.listing):
        return "both" if skill.person_can_run else "model"
    return "/name" if skill.person_can_run else "neither"


def labels(catalog: Catalog, skill: Skill) -> list[str]:
    has_its_name = skill.unlisted != "shadowed"
    applies = {
        "pinned": has_its_name and skill.name in catalog.marks.pins,
        "muted": has_its_name and catalog.marks.is_muted(skill.name),
        skill.unlisted: bool(skill.unlisted),
        "denied": skill.denied,
    }
    return [label for label in applies if applies[label]]


def labels_in_words(catalog: Catalog, skill: Skill) -> str:
    winner = catalog.place.short(skill.shadowed_by) or "a built-in"
    return ", ".join(labels(catalog, skill)).replace("shadowed", f"shadowed by {winner}")


def skill_as_json(catalog: Catalog, skill: Skill) -> dict[str, object]:
    """The fields of `tss-search --json`, and the labels."""
    return {
        **row_fields(skill),
        "muted": "muted" in labels(catalog, skill),
        "state": skill.unlisted or ("denied" if skill.denied else "live"),
        "plugin": skill.plugin or None,
        "alias": skill.alias or None,
        "command": catalog.agent.sigil + skill.name if skill.person_can_run else None,
        "model_invocable": skill.model_can_run(listing=catalog.preferences.listing),
        "labels": labels(catalog, skill),
        "shadowed_by": skill.shadowed_by or None,
        "argument_hint": (skill.facts and skill.facts["argument_hint"]) or None,
    }
