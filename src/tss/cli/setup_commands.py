"""`tss install` and `tss uninstall`."""

# No postponed annotations here: typer evaluates them, and must on Python 3.9 too.
from typing import Annotated, Optional

import typer

from tss.cli import bare
from tss.cli.bare import HELP, MAX_CAP

DryRun = Annotated[bool, typer.Option("--dry-run", help=HELP["dry_run"])]


def install(
    cap: Annotated[
        Optional[int], typer.Option(min=1, max=MAX_CAP, metavar="N", help=HELP["cap"])
    ] = None,
    suggest: Annotated[Optional[bool], typer.Option(help=HELP["suggest"])] = None,
    listing: Annotated[Optional[bool], typer.Option(help=HELP["listing"])] = None,
    dry_run: DryRun = False,
) -> None:
    """Cap the skill listing, index every skill and add the hooks.

    Options persist until you change them. Run it again to upgrade or to repair.
    """
    bare.run_install(cap=cap, suggest=suggest, listing=listing, dry_run=dry_run)


def uninstall(
    keep_cap: Annotated[bool, typer.Option("--keep-cap", help=HELP["keep_cap"])] = False,
    dry_run: DryRun = False,
) -> None:
    """Put the settings back and remove what tss installed."""
    bare.run_uninstall(keep_cap=keep_cap, dry_run=dry_run)
