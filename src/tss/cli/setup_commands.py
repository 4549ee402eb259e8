"""`tss install` and `tss uninstall`."""

# No postponed annotations here: typer evaluates them, and must on Python 3.9 too.
import re
from types import SimpleNamespace
from typing import Annotated, Any, NoReturn, Optional

import typer
from typer.core import TyperCommand

from tss.cli import bare
from tss.cli.bare import HELP, MAX_NUMBER
from tss.store.preferences import MIN_BUDGET_CHARS

DryRun = Annotated[bool, typer.Option("--dry-run", help=HELP["dry_run"])]


class Setup(TyperCommand):
    """Hands its arguments unparsed to the parser that install.py and uninstall.py use."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.args = args
        return []

    def get_help(self, ctx: Any) -> str:
        return bare.parser(str(self.name), f"tss {self.name}").format_help()

    def invoke(self, ctx: Any) -> NoReturn:
        raise typer.Exit(bare.main(str(self.name), ctx.args, program=f"tss {self.name}"))

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        options = sorted(set(re.findall(r"--[a-z-]+", self.get_help(ctx))))
        words = [option for option in options if incomplete and option.startswith(incomplete)]
        return [SimpleNamespace(value=word, type="plain", help=None) for word in words]


def install(
    cap: Annotated[
        Optional[int], typer.Option(min=1, max=MAX_NUMBER, metavar="N", help=HELP["cap"])
    ] = None,
    no_cap: Annotated[bool, typer.Option("--no-cap", help=HELP["no_cap"])] = False,
    budget: Annotated[
        Optional[int],
        typer.Option(min=MIN_BUDGET_CHARS, max=MAX_NUMBER, metavar="N", help=HELP["budget"]),
    ] = None,
    agent_budget: Annotated[
        Optional[int], typer.Option(min=0, max=MAX_NUMBER, metavar="N", help=HELP["agent_budget"])
    ] = None,
    mod: Annotated[Optional[bool], typer.Option(help=HELP["mod"])] = None,
    suggest: Annotated[Optional[bool], typer.Option(help=HELP["suggest"])] = None,
    listing: Annotated[Optional[bool], typer.Option(help=HELP["listing"])] = None,
    dry_run: DryRun = False,
) -> None:
    """Index every skill, and fit the skill listing to a budget.

    Options persist until you change them. Run it again to upgrade or to repair.
    """
    if no_cap and cap is not None:
        raise typer.BadParameter("not allowed with --cap.", param_hint="--no-cap")
    bare.run_install(
        cap=cap,
        no_cap=no_cap,
        budget=budget,
        agent_budget=agent_budget,
        mod=mod,
        suggest=suggest,
        listing=listing,
        dry_run=dry_run,
    )


def uninstall(
    keep_cap: Annotated[bool, typer.Option("--keep-cap", help=HELP["keep_cap"])] = False,
    dry_run: DryRun = False,
) -> None:
    """Put the settings back and remove what tss installed."""
    bare.run_uninstall(keep_cap=keep_cap, dry_run=dry_run)
