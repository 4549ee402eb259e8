"""The argument and the option that several commands share."""

from typing import Annotated

import typer

from tss.cli.completion import complete_skill

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Name = Annotated[str, typer.Argument(metavar="NAME", hidden=True, autocompletion=complete_skill)]
