"""`tss doctor`."""

import re
from typing import Annotated, Optional

import typer
from rich.text import Text

from tss.cli.arguments import Json
from tss.cli.completion import complete_skill
from tss.cli.console import out, paragraph, print_json, progress
from tss.common.text import count, flatten
from tss.doctor.codes import Finding
from tss.doctor.diagnosis import diagnose
from tss.host.place import Place

_STYLES = {"error": "bold red", "warning": "bold yellow"}


def doctor(
    name: Annotated[
        Optional[str],
        typer.Argument(metavar="[NAME]", hidden=True, autocompletion=complete_skill),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")] = False,
    json: Json = False,
) -> None:
    """Check the install and every skill, and say how to fix them.

    It runs the real launcher and hook, and reads skill files, names and subagents' `skills:`.
    With a NAME it answers "why can't Claude see this skill?". It exits 1 on an error.
    """
    place = Place.here()
    with progress() as report:
        diagnosis = diagnose(place, name, report)
    findings = diagnosis.findings
    errors = sum(finding.level == "error" for finding in findings)
    if json:
        answer = {"summary": diagnosis.summary} if name is not None else {}
        print_json({"findings": [finding.as_json() for finding in findings], **answer})
    elif name is not None:
        paragraph(diagnosis.summary, style="bold")
        for finding in findings:
            out.print()
            _print(place, finding)
    else:
        for finding in findings:
            _print(place, finding)
            out.print()
        tally = f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}."
        verdict, style = (tally, "bold") if findings else ("No problems found.", "green")
        paragraph(f"{diagnosis.summary} {verdict}", style=style)
    if errors or (strict and findings):
        raise typer.Exit(1)


def _print(place: Place, finding: Finding) -> None:
    head = (f"{finding.level} {finding.code}", _STYLES[finding.level])
    out.print(Text.assemble(head, "  ", (flatten(place.short(finding.subject)), "cyan")))
    home = re.compile(rf"(?<!\S){re.escape(place.home)}(?=[/\\])")
    paragraph(home.sub("~", finding.message), indent=2)
    paragraph(home.sub("~", finding.remedy), label="  Fix: ", label_style="green")
