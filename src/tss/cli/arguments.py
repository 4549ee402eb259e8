"""Arguments and options that several commands share, and their shell completion."""

from collections.abc import Iterable
from typing import Annotated

import typer

from tss import preferences
from tss.paths import Place

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]


def _completions(names: Iterable[str], incomplete: str) -> list[str]:
    # The shell pastes a completion into the command line unquoted, so only plain names will do.
    return [
        name
        for name in names
        if name.startswith(incomplete) and all(c.isalnum() or c in "-_.:" for c in name)
    ]


def complete_skill(incomplete: str) -> list[str]:
    from tss.entry.completion import skill_names

    return _completions(skill_names(Place.here()), incomplete)


def complete_plugin(incomplete: str) -> list[str]:
    return sorted({name.partition(":")[0] for name in complete_skill(incomplete) if ":" in name})


def complete_pin(incomplete: str) -> list[str]:
    return _completions(preferences.load_or_default(Place.here()).pins, incomplete)


NAME_HELP = "A skill: plugin:skill, /plugin:skill, @plugin.skill, an alias or a bare name."
Name = Annotated[str, typer.Argument(metavar="NAME", help=NAME_HELP, autocompletion=complete_skill)]
