"""Choosing and printing findings, for `tss doctor` and `tss check`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated, Optional

import typer
from rich.text import Text

from tss.cli.console import out, paragraph
from tss.common.text import count, flatten
from tss.doctor.codes import KNOWN_CODES, Finding

_STYLES = {"error": "bold red", "warning": "bold yellow"}


def _known_codes(codes: Optional[list[str]]) -> Optional[list[str]]:
    for code in codes or []:
        if code not in KNOWN_CODES:
            near = " or ".join(get_close_matches(code.lower(), KNOWN_CODES))
            hint = f"Did you mean {near}?" if near else "Each finding shows its code."
            raise typer.BadParameter(f"no finding has the code `{flatten(code)}`. {hint}")
    return codes


Strict = Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")]
Ignore = Annotated[
    Optional[list[str]],
    typer.Option("--ignore", metavar="CODE", callback=_known_codes, help="Leave this code out."),
]


def chosen(findings: Sequence[Finding], ignore: Optional[list[str]]) -> list[Finding]:
    """Those that are not ignored, each once, with the errors first."""
    kept = [found for found in dict.fromkeys(findings) if found.code not in (ignore or ())]
    return sorted(kept, key=lambda found: found.level != "error")


def print_findings(
    findings: Sequence[Finding], folder: str, written: str, warnings: Optional[int] = None
) -> int:
    """Print them by code, with paths that begin with `folder` beginning with `written` instead.

    With `warnings`, the codes share that many, and each gets one. Returns how many were left out.
    """
    groups = defaultdict(list)
    for found in findings:
        groups[found.level, found.code].append(found)
    left_out = 0
    for index, ((level, code), group) in enumerate(groups.items()):
        shown = group
        if warnings and level == "warning":
            shown = group[: max(1, warnings // len(groups))]
        if index:
            out.print()
        for found, following in zip(shown, [*shown[1:], None]):
            subject, message, remedy = (
                re.sub(rf"(?<![^\s(]){re.escape(folder)}", lambda _: written, flatten(text))
                for text in (found.subject, found.message, found.remedy)
            )
            out.print(Text.assemble((f"{level} {code}", _STYLES[level]), "  ", (subject, "cyan")))
            paragraph(message, indent=2)
            if following is None or following.remedy != found.remedy:  # Say a shared one once.
                paragraph(remedy, label="  Fix: ", label_style="green")
        if more := len(group) - len(shown):
            paragraph(f"And {more:,} more of this kind.", indent=2, style="dim")
            left_out += more
    return left_out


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
