"""`tss search`: another door to `tss-search`."""

from types import SimpleNamespace
from typing import Any, NoReturn

import typer
from typer.core import TyperCommand

from tss.cli import tss_search
from tss.cli.completion import complete_skill
from tss.cli.tss_search_arguments import HELP

_OPTIONS = ("--group", "--help", "--json", "--list", "--max", "--show")


class Search(TyperCommand):
    """Hands its arguments over unparsed, `--` included, so the two cannot come to differ."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.args = args
        return []

    def get_help(self, ctx: Any) -> str:
        return HELP.replace("tss-search", "tss search")

    def invoke(self, ctx: Any) -> NoReturn:
        options = ctx.args[: ctx.args.index("--")] if "--" in ctx.args else ctx.args
        if {"-h", "--help"} & set(options):
            typer.echo(self.get_help(ctx))
            raise typer.Exit
        raise typer.Exit(tss_search.main(ctx.args))

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        if ctx.args[-1:] == ["--show"]:
            words = complete_skill(incomplete)
        else:
            words = [option for option in _OPTIONS if incomplete and option.startswith(incomplete)]
        # click's CompletionItem has no one home: newer typers carry their own copy of click.
        return [SimpleNamespace(value=word, type="plain", help=None) for word in words]


def search() -> None:
    """Find the skills that fit a task, exactly as Claude does."""
