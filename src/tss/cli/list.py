"""`tss list`: every skill, and who can run it."""

from enum import Enum
from typing import Annotated, Optional

import typer
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tss.cli import loading
from tss.cli.arguments import Json
from tss.cli.completion import complete_plugin
from tss.cli.console import err, out, paragraph, print_json
from tss.cli.labels import as_json, labels_in_words, run_by
from tss.common.errors import TssError
from tss.common.text import count, flatten, shorten
from tss.host.place import Place
from tss.skill import Skill
from tss.store import preferences
from tss.store.preferences import Preferences


class Source(str, Enum):
    user = "user"
    project = "project"
    plugin = "plugin"
    managed = "managed"
    builtin = "builtin"
    unknown = "unknown"


_RUN_BY_STYLES = {"both": "green", "/name": "", "model": "", "neither": "red"}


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
    json: Json = False,
) -> None:
    """List every skill here, and who can run it.

    Hidden, switched-off and shadowed skills are listed too. For only those that Claude is
    offered, use `tss-search --list`.
    """
    place = Place.here()
    chosen = preferences.load_or_default(place)
    everything = [skill for skill in loading.catalogue(place).discovery.skills if not skill.stub]
    skills = everything if plugin is None else _of_plugin(everything, plugin)
    skills = [skill for skill in skills if source in (None, skill.source)]
    skills.sort(key=lambda skill: (skill.name.casefold(), skill.name, not skill.offered))
    if json:
        print_json({"results": [as_json(skill, chosen) for skill in skills]})
    elif skills:
        _print_table(place, skills, chosen)
    elif everything:
        paragraph(f"None of the {count(len(everything), 'skill')} here matches.", console=err)
    else:
        paragraph(f"There are no skills here. {loading.how_to_get_skills(place)}", console=err)


def _of_plugin(skills: list[Skill], plugin: str) -> list[Skill]:
    wanted = plugin.partition("@")[0].casefold()  # Settings write `plugin@marketplace`.
    found = [skill for skill in skills if skill.plugin and skill.plugin.casefold() == wanted]
    if not found:
        known = shorten(", ".join(sorted({s.plugin for s in skills if s.plugin})), 300)
        raise TssError(
            f"No plugin named `{flatten(plugin)}` has skills here.",
            remedy=f"These do: {known}" if known else "`tss doctor` names plugins that fail.",
        )
    return found


def _print_table(place: Place, skills: list[Skill], chosen: Preferences) -> None:
    names = [flatten(skill.name) for skill in skills]
    name_columns = max(map(cell_len, ["NAME", *names]))
    if out.is_terminal:
        name_columns = min(name_columns, out.width * 2 // 5)
    head = f"{'NAME':{name_columns}}  RUN BY   SOURCE   "
    lines = [Text(f"{head}DESCRIPTION", "bold")]
    for name, skill in zip(names, skills):
        who = run_by(skill, chosen)
        if cell_len(name) > name_columns:  # A name is for copying, so it is never cut.
            lines.append(Text(name, "cyan"))
            name = ""
        line = Text.assemble(
            (set_cell_size(name, name_columns + 2), "cyan"),
            (f"{who:9}", _RUN_BY_STYLES[who]),
            (f"{skill.source:9}", "dim"),
        )
        if labels := flatten(labels_in_words(place, skill, chosen)):
            if out.is_terminal and len(head) + cell_len(labels) + 2 > out.width:
                lines += [_with_description(line, skill), Text(f"  [{labels}]", "yellow")]
                continue
            line.append(f"[{labels}] ", "yellow")
        lines.append(_with_description(line, skill))
    out.print(Text("\n").join(lines))
    if out.is_terminal:
        out.print()
        legend = "RUN BY: /name (you type it), model (Claude calls it), both or neither."
        paragraph(f"{count(len(skills), 'skill')}. {legend}", style="dim")


def _with_description(line: Text, skill: Skill) -> Text:
    if not out.is_terminal:
        return line.append(flatten(skill.description))
    line.append(flatten(skill.description[: out.width * 2]))
    line.truncate(out.width, overflow="ellipsis")
    return line
