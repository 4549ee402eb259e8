"""`tss check`."""

import os
from typing import Annotated, Optional

import typer

from tss.cli.arguments import Json
from tss.cli.console import print_json, progress
from tss.cli.findings import Ignore, Strict, chosen, exit_on_failure, print_findings, print_verdict


def check(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", hidden=True)],
    against: Annotated[
        Optional[list[str]],
        typer.Option(
            "--against", metavar="PATH", help="Compare with the skills there too. May be repeated."
        ),
    ] = None,
    spec: Annotated[
        bool, typer.Option("--spec", help="Fail on a breach of the agentskills.io specification.")
    ] = False,
    ignore: Ignore = None,
    strict: Strict = False,
    json: Json = False,
) -> None:
    """Check a skill, a plugin, a marketplace or a project that you are writing.

    It reports what Claude Code would skip or misread, links to missing files, vague descriptions,
    trigger phrases that another skill wins, and near-duplicates. It needs no install, reads no
    settings and writes nothing. Only findings on the paths given are reported.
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
