"""`tss check`."""

import os
import re
from typing import Annotated, Optional

import typer

from tss.cli.arguments import Json
from tss.cli.console import print_json, progress
from tss.cli.findings import Strict, exit_on_failure, print_report, print_verdict
from tss.doctor import report
from tss.doctor.authoring import check_paths


def check(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", hidden=True)],
    against: Annotated[
        Optional[list[str]],
        typer.Option(
            "--against", metavar="PATH", help="Compare with the skills there too. May be repeated."
        ),
    ] = None,
    strict: Strict = False,
    json: Json = False,
) -> None:
    """Check a skill, a plugin, a marketplace or a project that you are writing.

    It reports what Claude Code would skip or misread, vague descriptions, trigger phrases that
    another skill wins, and near-duplicates. It needs no install, reads no settings and writes
    nothing. Only findings on the paths given are reported.
    """
    with progress() as on_progress:
        findings, summary = check_paths(paths, against or [], _relative, on_progress)
    if json:
        print_json({"findings": [finding.as_json() for finding in findings]})
    else:
        print_report(report.in_full(findings), _relative)
        print_verdict(summary, findings)
    exit_on_failure(findings, strict=strict)


def _relative(text: str) -> str:
    """`text` with each path below the working folder written from there."""
    return re.sub(rf"(?<![^\s(]){re.escape(os.path.join(os.getcwd(), ''))}", "", text)
