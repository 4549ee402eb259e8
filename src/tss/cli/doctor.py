"""`tss doctor`."""

import re
from typing import Annotated, Optional

import typer

from tss.agents.claude.paths import here
from tss.cli.arguments import Json
from tss.cli.completion import complete_skill
from tss.cli.console import out, paragraph, print_json, progress
from tss.cli.findings import Strict, exit_on_failure, print_report, print_verdict
from tss.doctor import report
from tss.doctor.diagnosis import diagnose


def doctor(
    name: Annotated[
        Optional[str],
        typer.Argument(metavar="[NAME]", hidden=True, autocompletion=complete_skill),
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="Show every finding, those in plugins too.")
    ] = False,
    strict: Strict = False,
    json: Json = False,
) -> None:
    """Check the install and every skill, and say how to fix them.

    It runs the real launcher and hook, and reads skill files, names and subagents' `skills:`.
    What you can fix comes first, and findings in plugins are only counted. With a NAME it answers
    "why can't Claude see this skill?". It exits 1 on an error.
    """
    place = here()
    with progress() as on_progress:
        diagnosis = diagnose(place, name, on_progress)
    findings = diagnosis.findings

    def with_tilde(text: str) -> str:
        return re.sub(rf"(?<!\S){re.escape(place.home)}(?=[/\\])", "~", text)

    if json:
        answer = {} if name is None else {"summary": diagnosis.summary}
        print_json({"findings": [finding.as_json() for finding in findings], **answer})
    elif name is not None:
        paragraph(diagnosis.summary, style="bold")
        if findings:
            out.print()
            print_report(report.in_full(findings), with_tilde)
    else:
        brief = report.in_brief(findings, report.Owners(place, diagnosis.discovery))
        print_report(report.in_full(findings) if show_all else brief, with_tilde)
        print_verdict(diagnosis.summary, findings)
        if diagnosis.layer:
            paragraph(diagnosis.layer)
        if not (show_all or brief.is_complete):
            paragraph("`tss doctor --all` shows every finding.", style="dim")
    exit_on_failure(findings, strict=strict)
