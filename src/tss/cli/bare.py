"""`install` and `uninstall` where typer may be missing: on a bare Python, or after an upgrade."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress

from tss.agents.claude.paths import here
from tss.cli import setup_output
from tss.common.errors import TssError
from tss.common.streams import say, set_output_encoding
from tss.common.text import printable
from tss.install import library, run
from tss.store.preferences import MIN_BUDGET_CHARS

# JavaScript's largest exact integer.
MAX_NUMBER = 2**53 - 1

HELP = {
    "install": "Index every skill, and fit the skill listing to a budget. Options persist.",
    "cap": "Characters of each description that stay in the listing. At first 1: names only.",
    "no_cap": "Set no cap, so that any failure of tss gives the stock listing. --cap N undoes it.",
    "budget": "Characters for the listing, the rule to search and the pins. At first 8000.",
    "agent_budget": "Characters for the listing of subagent types. At first 0: left as it is.",
    "mod": "Install the mod, which fits the listing to the budget. At first on.",
    "suggest": "Offer Claude the skills that match each prompt. At first on.",
    "listing": "Keep the Skill tool and its listing. At first on. Off costs more than the mod.",
    "dry_run": "Show what would change, and change nothing.",
    "uninstall": "Put the settings back and remove what tss installed.",
    "keep_cap": "Leave the cap in place. Descriptions then stay hidden, with no search.",
}


def _number_from(least: int) -> Callable[[str], int]:
    def parse(word: str) -> int:
        with suppress(ValueError):
            if least <= int(word) <= MAX_NUMBER:
                return int(word)
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number of at least {least}")

    return parse


def parser(command: str, program: str) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(program, description=HELP[command], allow_abbrev=False)
    if command == "install":
        caps = result.add_mutually_exclusive_group()
        caps.add_argument("--cap", type=_number_from(1), metavar="N", help=HELP["cap"])
        caps.add_argument("--no-cap", action="store_true", help=HELP["no_cap"])
        for name, least in (("budget", MIN_BUDGET_CHARS), ("agent_budget", 0)):
            flag = "--" + name.replace("_", "-")
            result.add_argument(flag, type=_number_from(least), metavar="N", help=HELP[name])
        for name in ("mod", "suggest", "listing"):
            result.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=HELP[name])
    else:
        result.add_argument("--keep-cap", action="store_true", help=HELP["keep_cap"])
    result.add_argument("--dry-run", action="store_true", help=HELP["dry_run"])
    return result


def run_install(*, dry_run: bool, no_cap: bool, **flags: int | bool | None) -> None:
    """`flags` are named as in Preferences. One that is None keeps its stored value."""
    options: dict[str, int | bool | None] = {k: v for k, v in flags.items() if v is not None}
    if no_cap:
        options["cap"] = None

    def announce(label: str, done: int, total: int) -> None:
        say(sys.stderr, f"{label}...")

    place = here()
    with (
        run.explaining_failures(place),
        library.dependency_files(place, announce) as libraries,
        setup_output.showing_refused_edit(),
    ):
        from tss.cli import console, setup_summary  # These need the libraries.

        with console.progress() as progress:
            job = run.install(place, options, libraries, dry_run=dry_run, progress=progress)
        setup_summary.show_install(job, dry_run=dry_run)


def run_uninstall(*, keep_cap: bool, dry_run: bool) -> None:
    with setup_output.showing_refused_edit():
        job = run.uninstall(here(), keep_cap=keep_cap, dry_run=dry_run)
    setup_output.show_uninstall(job, dry_run=dry_run)


def main(command: str, arguments: list[str], *, program: str) -> int:
    set_output_encoding()
    options = vars(parser(command, program).parse_args(arguments))
    try:
        if command == "install":
            run_install(**options)
        else:
            run_uninstall(**options)
    except TssError as error:
        say(sys.stderr, printable(f"tss: {error}\n  {error.remedy}"))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
