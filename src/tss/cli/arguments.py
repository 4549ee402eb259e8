"""The argument and the options that several commands share."""

from typing import Annotated

import typer

from tss.cli.completion import complete_skill

AGENTS = ["claude", "codex", "opencode"]


def _known_agent(name: str) -> str:
    if name not in AGENTS:
        raise typer.BadParameter(f"choose from {', '.join(AGENTS)}.")
    return name


Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Name = Annotated[str, typer.Argument(metavar="NAME", hidden=True, autocompletion=complete_skill)]
For = Annotated[
    str,
    typer.Option(
        "--for",
        metavar="AGENT",
        help="claude (the default), codex or opencode.",
        show_default=False,
        callback=_known_agent,
        autocompletion=lambda: AGENTS,
    ),
]
