"""`tss doctor`."""

import os
from collections import Counter, defaultdict
from typing import Annotated, Optional

import typer

from tss.agents.catalog import Catalog
from tss.agents.registry import agent_named
from tss.cli.arguments import For, Json, complete_skill
from tss.cli.console import out, paragraph, print_json, progress
from tss.cli.findings import Ignore, Strict, chosen, exit_on_failure, print_findings, print_verdict
from tss.doctor.codes import Finding, for_agent
from tss.doctor.diagnosis import Diagnosis, diagnose
from tss.place import Place

SHOWN_WARNINGS = 8  # With its summary, a report then fits in about 60 lines.


def doctor(
    name: Annotated[
        Optional[str],
        typer.Argument(metavar="[NAME]", hidden=True, autocompletion=complete_skill),
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="Show every finding, those in plugins too.")
    ] = False,
    ignore: Ignore = None,
    strict: Strict = False,
    agent: For = "claude",
    json: Json = False,
) -> None:
    """Check the install and every skill, and say how to fix them.

    It runs the real launcher and hook, and reads skill files, names and subagents' `skills:`.
    What you can fix comes first, and findings in plugins are only counted. With a NAME it answers
    "why can't Claude see this skill?". It exits 1 on an error.
    """
    catalog = Catalog.of_this_shell(agent_named(agent))
    place = catalog.place
    with progress() as on_progress:
        diagnosis = diagnose(catalog, name, on_progress)
    findings = [for_agent(found, agent) for found in chosen(diagnosis.findings, ignore)]
    if json:
        answer = {} if name is None else {"summary": diagnosis.summary}
        print_json({"findings": [finding.as_json() for finding in findings], **answer})
    elif name is not None:
        paragraph(diagnosis.summary, style="bold")
        if findings:
            out.print()
            print_findings(findings, place.home + os.sep, "~" + os.sep)
    else:
        if show_all:
            left_out = print_findings(findings, place.home + os.sep, "~" + os.sep)
        else:
            left_out = _print_in_brief(place, diagnosis, findings)
        print_verdict(diagnosis.summary, findings)
        if diagnosis.layer:
            paragraph(diagnosis.layer)
        if left_out:
            paragraph("`tss doctor --all` shows every finding.", style="dim")
    exit_on_failure(findings, strict=strict)


def _print_in_brief(place: Place, diagnosis: Diagnosis, findings: list[Finding]) -> int:
    """What the user can mend comes first, and the rest is counted. Returns how many it left out."""
    own = []
    counted: dict[str, Counter[str]] = defaultdict(Counter)
    for found in findings:
        if owner := diagnosis.owner_of(found):
            counted[found.code][owner] += 1
        else:
            own.append(found)
    left_out = print_findings(own, place.home + os.sep, "~" + os.sep, SHOWN_WARNINGS)
    if counted:
        out.print()
        paragraph("In plugins and other files that are not yours to edit:", style="bold")
    for code, by_owner in counted.items():
        where = ", ".join(f"{number:,} in {owner}" for owner, number in by_owner.most_common(3))
        if len(by_owner) > 3:
            where += f", and more in {len(by_owner) - 3:,} others"
        paragraph(where, label=f"  {code}  ", label_style="yellow")
    return left_out + len(findings) - len(own)
