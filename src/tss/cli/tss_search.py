"""`tss-search`."""

from __future__ import annotations

import os
import sys

from tss.agents.claude.paths import here
from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.streams import say, set_output_encoding
from tss.common.text import inert, shorten
from tss.context import results as output
from tss.place import Place
from tss.search.names import resolve_one
from tss.search.results import DEFAULT_MAX, search
from tss.store.conversation import follow
from tss.store.ledger import Ledger
from tss.store.segment import DamagedCache
from tss.store.sessions import valid_id
from tss.store.skills import open_skills, repair
from tss.store.view import LiveSkills
from tss.version import VERSION

_MORE_HINT = "Add --max N to see more."
_SKILLS_OFF = "A flag or a setting has turned skills off here. Go on without a skill."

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


def main(argv: list[str] | None = None) -> int:
    set_output_encoding()
    try:
        say(sys.stdout, _answer(Arguments(sys.argv[1:] if argv is None else argv)))
    except TssError as error:
        say(sys.stderr, f"tss-search: {error}\n  {error.remedy}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


def _answer(arguments: Arguments) -> str:
    if "--help" in arguments.switches:
        return HELP
    if "--version" in arguments.switches:
        return f"tss-search {VERSION}"
    place = here()
    conversation = None
    if session_id := valid_id(os.environ.get("CLAUDE_CODE_SESSION_ID")):
        conversation = follow(place, session_id)
        place = conversation.place_in(place)

    def answer(live: LiveSkills) -> str:
        if arguments.show is not None:
            return _show(place, live, arguments, Ledger(place, session_id))
        if live.skills_off and "--json" not in arguments.switches:
            return _SKILLS_OFF
        return (_search if arguments.words else _list)(live, arguments)

    try:
        return answer(open_skills(place, conversation))
    except DamagedCache:  # Damage shows only in the blocks that are read.
        return answer(repair(place, conversation))


def _search(live: LiveSkills, arguments: Arguments) -> str:
    results = search(live, " ".join(arguments.words), arguments.max or DEFAULT_MAX)
    as_json = "--json" in arguments.switches
    if "--group" in arguments.switches:
        # Slow, and rarely needed: these read skill files.
        from tss.context.grouped import Group
        from tss.frontmatter import read_body

        bodies = [read_body(hit.skill.path, hit.skill.name) for hit in results.hits]
        group = Group(live.corpus, results, bodies)
        if as_json:
            return lightjson.dumps({**output.result_fields(results), "group": group.fields()})
        return group.as_text(listing=live.listing, more_hint=_MORE_HINT)
    if as_json:
        return lightjson.dumps(output.result_fields(results))
    return output.as_text(results, listing=live.listing, more_hint=_MORE_HINT)


def _list(live: LiveSkills, arguments: Arguments) -> str:
    rows = [live.skill(number) for number in range(len(live.names))[: arguments.max]]
    if "--json" in arguments.switches:
        return lightjson.dumps({"results": [output.row_fields(row) for row in rows]})
    return output.list_as_text(rows, len(live.names), listing=live.listing)


def _show(place: Place, live: LiveSkills, arguments: Arguments, ledger: Ledger) -> str:
    from tss.cli import instructions  # Slow: it reads settings and the skill's file.

    instructions.require_skills_on(place)
    skill = live.named(resolve_one(arguments.show or "", live.names, live.aliases))
    instructions.require_permitted(place, skill)
    ledger.add(names=[skill.name])
    if "--json" in arguments.switches:
        fields = {**output.row_fields(skill), "instructions": instructions.instructions(skill)}
        return lightjson.dumps({"results": [fields]})
    return instructions.as_text(skill, listing=live.listing)
