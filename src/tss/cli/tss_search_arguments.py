"""The command line of `tss-search`, parsed by hand: importing argparse costs a search."""

from __future__ import annotations

from tss.common.errors import TssError
from tss.common.text import inert, shorten

HELP = """\
Usage: tss-search [--max N] [--group] [--json] [--] WORDS...
       tss-search --list [--json]
       tss-search --show NAME [--json]

Find the Claude Code skills that fit a task. Inside the quotes, +word requires
a word and -word excludes it.

Options:
  --max N      Name N skills (default 5).
  --group      Show the best hit with the skills that support it.
  --json       Print JSON.
  --list       List every skill that the model can invoke here.
  --show NAME  Print a skill's base folder and instructions.
  --version    Print the version.
  -h, --help   Print this help.

Examples:
  tss-search 'fill out a pdf form'
  tss-search 'deploy +kubernetes -helm' --max 10
  tss-search --show docs:pdf"""

_SWITCHES = ("--group", "--json", "--list", "--help", "--version")


class UsageError(TssError):
    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(problem, remedy=remedy or "See `tss-search --help`.")


class Arguments:
    def __init__(self, argv: list[str]) -> None:
        self.switches: set[str] = set()
        self.max: int | None = None
        self.show: str | None = None
        self.words: list[str] = []
        pending = argv[::-1]
        while pending:
            argument = pending.pop()
            option, equals, value = argument.partition("=")
            if argument == "--":
                self.words += pending[::-1]
                break
            if option in ("--max", "--show"):
                if not equals and not pending:
                    raise UsageError(f"{option} needs a value.")
                self._set(option, value if equals else pending.pop())
            elif argument in _SWITCHES or argument == "-h":
                self.switches.add("--help" if argument == "-h" else argument)
            elif argument.startswith("-") and argument.split() == [argument] and argument != "-":
                raise UsageError(
                    f"Unknown option {shorten(inert(argument), 60)}.",
                    "To exclude a word, put it inside the quotes: tss-search 'pdf -form'. "
                    "For the options, see `tss-search --help`.",
                )
            else:
                self.words.append(argument)
        if not self.switches & {"--help", "--version"}:
            self._check()

    def _set(self, option: str, value: str) -> None:
        if option == "--show":
            self.show = value
        elif value.isascii() and value.isdigit() and len(value) < 10 and int(value) > 0:
            self.max = int(value)
        else:
            raise UsageError(
                f'--max takes a whole number from 1, not "{shorten(inert(value), 60)}".'
            )

    def _check(self) -> None:
        jobs = bool(self.words) + ("--list" in self.switches) + (self.show is not None)
        if jobs == 0:
            raise UsageError(
                "Nothing to search for.",
                "Give a few keywords for the task, such as: tss-search 'fill out a pdf form'",
            )
        if jobs > 1:
            raise UsageError("Give words, --list or --show NAME, but only one of them.")
        if "--group" in self.switches and not self.words:
            raise UsageError("--group goes with words to search for.")
