"""Printing findings, for `tss doctor` and `tss check`."""

from collections.abc import Callable, Sequence
from typing import Annotated

import typer
from rich.text import Text

from tss.cli.columns import cut
from tss.cli.console import PROSE_COLUMNS, out, paragraph
from tss.common.text import count, flatten
from tss.doctor.codes import Finding
from tss.doctor.report import Folded, Group, Report

Strict = Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")]

_STYLES = {"error": "bold red", "warning": "bold yellow"}


def print_report(report: Report, shorten_paths: Callable[[str], str]) -> None:
    """`shorten_paths` rewrites the paths in a text, as `~/x` for one."""
    for index, group in enumerate(report.groups):
        if index:
            out.print()
        _print_group(group, shorten_paths)
    if report.folded:
        if report.groups:
            out.print()
        paragraph("In plugins and other files that are not yours to edit:", style="bold")
        _print_folded(report.folded)


def _print_group(group: Group, shorten_paths: Callable[[str], str]) -> None:
    """A remedy that several findings in a row share is printed once, after the last of them."""
    next_remedies = [finding.remedy for finding in group.shown[1:]]
    for finding, next_remedy in zip(group.shown, [*next_remedies, ""]):
        head = (f"{finding.level} {finding.code}", _STYLES[finding.level])
        out.print(Text.assemble(head, "  ", (flatten(shorten_paths(finding.subject)), "cyan")))
        paragraph(shorten_paths(finding.message), indent=2)
        if finding.remedy != next_remedy:
            paragraph(shorten_paths(finding.remedy), label="  Fix: ", label_style="green")
    if group.more:
        paragraph(f"And {group.more:,} more of this kind.", indent=2, style="dim")


def _print_folded(lines: Sequence[Folded]) -> None:
    code_columns = max(len(line.code) for line in lines)
    for line in lines:
        owners = line.by_owner.most_common()
        if len(owners) == 1:
            where = owners[0][0]
        else:
            where = ", ".join(f"{owner} ({number})" for owner, number in owners)
        text = flatten(f"{sum(line.by_owner.values()):,} in {where}")
        room = min(out.width, PROSE_COLUMNS) - code_columns - 4
        code = (line.code.ljust(code_columns), "yellow")
        out.print(Text.assemble("  ", code, "  ", cut(text, room)))


def print_verdict(summary: str, findings: Sequence[Finding]) -> None:
    if not findings:
        paragraph(f"{summary} No problems found.", style="green")
        return
    errors = sum(finding.level == "error" for finding in findings)
    tally = f"{count(errors, 'error')}, {count(len(findings) - errors, 'warning')}"
    out.print()
    paragraph(f"{summary} {tally}.", style="bold")


def exit_on_failure(findings: Sequence[Finding], *, strict: bool) -> None:
    if any(strict or finding.level == "error" for finding in findings):
        raise typer.Exit(1)
