"""The one parser for `tss install`, `tss uninstall`, install.py and uninstall.py.

It runs on a bare Python, so it uses argparse, and imports a dependency only once that is in place.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tss.agents.interface import Agent
from tss.agents.registry import AGENT_NAMES, DEFAULT_AGENT, agent_named
from tss.cli import setup_output
from tss.common.errors import TssError
from tss.common.files import on_path
from tss.common.streams import say, set_output_encoding
from tss.common.text import printable
from tss.install import library, run
from tss.install.user_file import ReadOnlyFile
from tss.store.preferences import MIN_BUDGET_CHARS

_MAX_NUMBER = 2**53 - 1  # JavaScript's largest exact integer.

_DESCRIPTIONS = {
    "install": "Index every skill, and fit the skill listing to a budget. Options persist until "
    "you change them. Run it again to upgrade or to repair.",
    "uninstall": "Put the settings back and remove what tss installed.",
}
_HELP = {
    "--for": "The agent. By default claude. Others take only --budget, --suggest and --dry-run.",
    "--cap": "Characters of each description that stay in the listing. At first 1: names only.",
    "--no-cap": "Set no cap, so that any failure of tss gives the stock listing. --cap undoes it.",
    "--budget": "Characters for the listing. The default, 8000, lets pins and skills in use take "
    "up to 4000 more. Any other number is a hard limit.",
    "--agent-budget": "Characters for the listing of subagent types. At first 0: left as it is.",
    "--mod": "Install the mod, which fits the listing to the budget. At first on.",
    "--suggest": "Offer the model the skills that match each prompt. At first on.",
    "--listing": "Keep the Skill tool and its listing. At first on. Off costs more than the mod.",
    "--keep-cap": "Leave the cap in place. Descriptions then stay hidden, with no search.",
    "--dry-run": "Show what would change, and change nothing.",
}


def _number_from(least: int) -> Callable[[str], int]:
    def parse(word: str) -> int:
        with suppress(ValueError):
            if least <= int(word) <= _MAX_NUMBER:
                return int(word)
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number of at least {least}")

    return parse


def parser(command: str, program: str) -> argparse.ArgumentParser:
    """An option that is not given is left out of the result, and so keeps its stored value."""
    result = argparse.ArgumentParser(
        program,
        usage="%(prog)s [OPTIONS]",
        description=_DESCRIPTIONS[command],
        epilog=f"Examples: `{program} --dry-run`, `{program} --for codex`",
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )

    def add(flag: str, group: Any = result, **details: Any) -> None:
        group.add_argument(flag, help=_HELP[flag], **details)

    add("--for", dest="agent", choices=AGENT_NAMES, default=DEFAULT_AGENT)
    if command == "install":
        caps = result.add_mutually_exclusive_group()
        add("--cap", caps, type=_number_from(1), metavar="N")
        add("--no-cap", caps, dest="cap", action="store_const", const=None)
        add("--budget", type=_number_from(MIN_BUDGET_CHARS), metavar="N")
        add("--agent-budget", type=_number_from(0), metavar="N")
        for flag in ("--mod", "--suggest", "--listing"):
            add(flag, action=argparse.BooleanOptionalAction)
    else:
        add("--keep-cap", action="store_true")
    add("--dry-run", action="store_true", default=False)
    return result


def _parse(command: str, arguments: list[str], program: str) -> tuple[Agent, bool, dict[str, Any]]:
    """The agent, whether it is a dry run, and the other options that were given."""
    reader = parser(command, program)
    options = vars(reader.parse_args(arguments))
    agent, dry_run = agent_named(options.pop("agent")), options.pop("dry_run")
    for name in sorted(options.keys() - set(agent.setup().options)):
        flag = name.replace("_", "-")
        is_negated = options[name] is None or options[name] is False
        reader.error(f"--{'no-' if is_negated else ''}{flag} means nothing for {agent.title}")
    return agent, dry_run, options


def _install(agent: Agent, options: dict[str, Any], dry_run: bool) -> None:
    others = [agent_named(name).place() for name in AGENT_NAMES if name != agent.name]
    earlier = [folder for each in (agent.place(), *others) for folder in library.installed(each)]
    with library.importable(earlier, setup_output.announce) as sources:
        from tss.cli.setup_summary import install_and_report  # This needs the libraries.

        install_and_report(agent, options, others, sources, dry_run=dry_run)


def _mention_other_agents() -> None:
    for agent in map(agent_named, AGENT_NAMES):
        is_served = agent.name == DEFAULT_AGENT or agent.installed_place()
        if not is_served and on_path(agent.name, or_batch=True):
            offer = f"{agent.title} is here too: `tss install --for {agent.name}` serves it."
            setup_output.paragraph(sys.stdout, offer)


def main(command: str, arguments: list[str], *, program: str) -> int:
    set_output_encoding()
    agent, dry_run, options = _parse(command, arguments, program)
    try:
        with run.explaining_failures(agent.place()):
            if command == "install":
                _install(agent, options, dry_run)
                if not any(word.startswith("--for") for word in arguments):
                    _mention_other_agents()
            else:
                keep_cap = "keep_cap" in options
                job = run.uninstall(
                    agent.place(), agent.setup(), keep_cap=keep_cap, dry_run=dry_run
                )
                setup_output.show_uninstall(job)
    except TssError as error:
        if isinstance(error, ReadOnlyFile):
            say(sys.stdout, printable(error.diff))
        say(sys.stderr, printable(f"tss: {error}\n  {error.remedy}"))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
