"""The `tss` command: which commands there are, and how every one of them ends."""

# No postponed annotations here: typer evaluates them, and must on Python 3.9 too.
import importlib.util
from typing import Annotated

import typer

from tss.cli import console
from tss.errors import TssError
from tss.text import printable

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback()
def tss(version: Annotated[bool, typer.Option("--version")] = False) -> None:
    """Find the right Claude Code skill by search, on a smaller listing."""


if importlib.util.find_spec("tss.cli.setup_commands"):
    from tss.cli import setup_commands

    app.command()(setup_commands.install)
    app.command()(setup_commands.uninstall)


def main() -> int:
    console.tolerate_any_encoding()
    try:
        app(prog_name="tss")  # The launcher's own argv[0] would break completion.
    except TssError as error:
        console.err.print(printable(f"tss: {error}\n  {error.remedy}"))
        return 1
    return 0
