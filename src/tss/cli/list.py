"""`tss list`: every skill, and who can run it."""

from collections.abc import Iterator
from enum import Enum
from typing import Annotated, Optional

import typer
from rich.cells import cell_len

from tss.cli import loading
from tss.cli.arguments import For, Json, complete_plugin
from tss.cli.columns import Summaries, padded
from tss.cli.console import Line, err, out, paragraph, print_json, print_lines, print_verbatim, warn
from tss.cli.labels import Labels
from tss.common.errors import TssError
from tss.common.text import count, flatten, shorten
from tss.skill import Skill


class Source(str, Enum):
    user = "user"
    project = "project"
    plugin = "plugin"
    managed = "managed"
    builtin = "builtin"
    unknown = "unknown"


# With less room than this beside the names, each description gets a line of its own.
MIN_DESCRIPTION_COLUMNS = 70
_SOURCE_COLUMNS = 9
_EXCEPTIONS = {"/name": "only you", "model": "only the model", "neither": "nobody can run it"}


def list_skills(
    source: Annotated[
        Optional[Source],
        typer.Option(
            metavar="KIND", help=f"Only skills from one source: {', '.join(Source.__members__)}."
        ),
    ] = None,
    plugin: Annotated[
        Optional[str],
        typer.Option(
            metavar="NAME", help="Only this plugin's skills.", autocompletion=complete_plugin
        ),
    ] = None,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """List every skill here, and who can run it.

    Hidden, switched-off and shadowed skills are listed too. For only those that the model is
    offered, use `tss-search --list`.
    """
    catalog, inventory = loading.skills_here(agent)
    everything = [skill for skill in inventory.skills if not skill.stub]
    labels = Labels(catalog)
    skills = [skill for skill in _of_plugin(everything, plugin) if source in (None, skill.source)]
    skills.sort(key=lambda skill: (skill.name.casefold(), skill.name, not skill.offered))
    if json:
        print_json({"results": [labels.as_json(skill) for skill in skills]})
    elif skills and out.is_terminal:
        print_lines(_for_a_terminal(skills, labels))
        out.print()
        legend = "You can type any as /name, and the model can call it, unless it is marked."
        paragraph(f"{count(len(skills), 'skill')}. {legend}", style="dim")
    elif skills:
        print_verbatim("\n".join(_for_a_pipe(skills, labels)))
    elif everything:
        paragraph(f"None of the {count(len(everything), 'skill')} here matches.", console=err)
    else:
        advice = loading.how_to_get_skills(catalog.place)
        paragraph(f"There are no skills here. {advice}", console=err)
    if inventory.skills_off:
        warn(f"The model can run no skill here: {inventory.skills_off}.")


def _of_plugin(skills: list[Skill], plugin: Optional[str]) -> list[Skill]:
    if plugin is None:
        return skills
    wanted = plugin.partition("@")[0].casefold()  # Settings write `plugin@marketplace`.
    found = [skill for skill in skills if skill.plugin and skill.plugin.casefold() == wanted]
    if not found:
        known = shorten(", ".join(sorted({s.plugin for s in skills if s.plugin})), 300)
        raise TssError(
            f"No plugin named `{flatten(plugin)}` has skills here.",
            remedy=f"These do: {known}" if known else "`tss doctor` names plugins that fail.",
        )
    return found


def _for_a_pipe(skills: list[Skill], labels: Labels) -> Iterator[str]:
    """One whole line for each skill, with one word in each column but the last."""
    width = max(cell_len(flatten(skill.name)) for skill in skills)
    width = max(width, len("NAME")) + 2
    yield f"{'NAME':{width}}RUN BY   SOURCE   DESCRIPTION"
    for skill in skills:
        head = f"{padded(flatten(skill.name), width)}{labels.run_by(skill):9}{skill.source:9}"
        yield head + flatten(f"{_bracketed(labels.in_words(skill))} {skill.description}")


def _for_a_terminal(skills: list[Skill], labels: Labels) -> Iterator[Line]:
    """A name is for copying, so it is never cut. Neither is a label."""
    summaries = Summaries(skill.description for skill in skills)
    widths = sorted(cell_len(flatten(skill.name)) for skill in skills)
    # A few very long names do not set the width for all.
    name_columns = max(widths[len(widths) * 19 // 20], len("NAME")) + 2
    is_wide = out.width - name_columns - _SOURCE_COLUMNS >= MIN_DESCRIPTION_COLUMNS
    if is_wide:
        yield [(f"{'NAME':{name_columns}}{'SOURCE':{_SOURCE_COLUMNS}}DESCRIPTION", "bold")]

    for skill in skills:
        name, notes = flatten(skill.name) + "  ", _notes(skill, labels)
        if is_wide:
            name = padded(name, name_columns)
        head = [(name, "cyan"), (f"{skill.source:{_SOURCE_COLUMNS}}", "dim")]
        room = out.width - cell_len(name) - _SOURCE_COLUMNS - cell_len(notes)
        if is_wide and room >= MIN_DESCRIPTION_COLUMNS // 2:
            yield [*head, (notes, "yellow"), (summaries.of(skill.description, room), "")]
            continue
        if room >= 0 or not notes:
            yield [*head, (notes.rstrip(), "yellow")]
        else:
            yield head
            yield [(f"    {notes.rstrip()}", "yellow")]
        if skill.description:
            yield [("    " + summaries.of(skill.description, out.width - 4), "")]


def _notes(skill: Skill, labels: Labels) -> str:
    """What is unusual about the skill, with a space after it. Mostly nothing."""
    notes = [_EXCEPTIONS.get(labels.run_by(skill)), flatten(labels.in_words(skill))]
    return _bracketed("; ".join(note for note in notes if note))


def _bracketed(text: str) -> str:
    return f"[{text}] " if text else ""
