"""`tss doctor` and `tss check`."""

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

    With a NAME it says why the model can't see that skill. It exits 1 on an error.
    """
    catalog = Catalog.of_this_shell(agent_named(agent))
    home = catalog.place.home + os.sep, "~" + os.sep
    with progress() as on_progress:
        diagnosis = diagnose(catalog, name, on_progress)
    findings = [for_agent(found, agent) for found in chosen(diagnosis.findings, ignore)]
    if json:
        answer = {} if name is None else {"summary": diagnosis.summary}
        print_json({"findings": [finding.as_json() for finding in findings], **answer})
    elif name is not None:
        paragraph(diagnosis.summary, style="bold")
        out.print(end="\n" if findings else "")
        print_findings(findings, *home)
    else:
        own = [found for found in findings if show_all or not diagnosis.owner_of(found)]
        left_out = print_findings(own, *home, None if show_all else SHOWN_WARNINGS)
        if len(own) < len(findings):
            _print_tally(diagnosis, findings)
        print_verdict(diagnosis.summary, findings)
        if diagnosis.layer:
            paragraph(diagnosis.layer)
        if left_out or len(own) < len(findings):
            paragraph("`tss doctor --all` shows every finding.", style="dim")
    exit_on_failure(findings, strict=strict)


def _print_tally(diagnosis: Diagnosis, findings: list[Finding]) -> None:
    counted: dict[str, Counter[str]] = defaultdict(Counter)
    for found in findings:
        if owner := diagnosis.owner_of(found):
            counted[found.code][owner] += 1
    out.print()
    paragraph("In plugins and other files that are not yours to edit:", style="bold")
    for code, by_owner in counted.items():
        where = ", ".join(f"{number:,} in {owner}" for owner, number in by_owner.most_common(3))
        if len(by_owner) > 3:
            where += f", and more in {len(by_owner) - 3:,} others"
        paragraph(where, label=f"  {code}  ", label_style="yellow")


def check(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", hidden=True)],
    against: Annotated[
        Optional[list[str]],
        typer.Option("--against", metavar="PATH", help="Compare with these too. Repeatable."),
    ] = None,
    spec: Annotated[
        bool, typer.Option("--spec", help="Fail on a breach of the agentskills.io specification.")
    ] = False,
    ignore: Ignore = None,
    strict: Strict = False,
    json: Json = False,
) -> None:
    """Check a skill, a plugin, a marketplace or a project that you are writing.

    It needs no install, reads no settings and writes nothing.
    """
    from tss.doctor.authoring import check_paths  # Slow: it brings a Markdown parser.

    with progress() as on_progress:
        findings, summary = check_paths(paths, against or [], on_progress, with_spec=spec)
    findings = chosen(findings, ignore)
    if json:
        print_json({"findings": [finding.as_json() for finding in findings]})
    else:
        print_findings(findings, os.path.join(os.getcwd(), ""), "")
        print_verdict(summary, findings)
    exit_on_failure(findings, strict=strict)
