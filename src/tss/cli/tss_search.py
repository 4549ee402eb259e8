"""`tss-search`."""

from __future__ import annotations

import os
import sys

from tss.cli.tss_search_arguments import HELP, Arguments, UsageError
from tss.common import lightjson
from tss.common.errors import TssError
from tss.common.streams import say, set_output_encoding
from tss.context import results as output
from tss.host.place import Place
from tss.search.names import resolve_one
from tss.search.results import DEFAULT_MAX, search
from tss.store.sessions import valid_id
from tss.store.skills import with_view
from tss.store.view import LiveSkills
from tss.version import VERSION

_MORE_HINT = "Add --max N to see more."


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
    place = Place.here()
    session_id = valid_id(os.environ.get("CLAUDE_CODE_SESSION_ID"))

    def answer(view: LiveSkills) -> str:
        if arguments.show is not None:
            name = _permitted_name(place, view, arguments.show)
            if session_id:
                from tss.store.ledger import Ledger

                Ledger(place, session_id).add(names=[name])
            return _show(view, name, arguments)
        return (_search if arguments.words else _list)(view, arguments)

    if not session_id:
        return with_view(place, None, answer)
    from tss.store.conversation import follow

    conversation = follow(place, session_id)
    place = place.moved(cwd=conversation.cwd if conversation else "")
    return with_view(place, conversation, answer)


def _permitted_name(place: Place, view: LiveSkills, reference: str) -> str:
    from tss.cli import instructions

    instructions.require_skills_on(place)
    name = resolve_one(reference, view.names, view.aliases)
    instructions.require_permitted(place, view.named(name))
    return name


def _search(view: LiveSkills, arguments: Arguments) -> str:
    results = search(view, " ".join(arguments.words), arguments.max or DEFAULT_MAX)
    as_json = "--json" in arguments.switches
    if "--group" in arguments.switches:
        from tss.context.grouped import Group

        group = Group(view, results)
        if as_json:
            return lightjson.dumps({**output.result_fields(results), "group": group.fields()})
        return group.as_text(listing=view.listing, more_hint=_MORE_HINT)
    if as_json:
        return lightjson.dumps(output.result_fields(results))
    return output.as_text(results, listing=view.listing, more_hint=_MORE_HINT)


def _list(view: LiveSkills, arguments: Arguments) -> str:
    rows = [view.skill(number) for number in range(len(view.names))[: arguments.max]]
    if "--json" in arguments.switches:
        return lightjson.dumps({"results": [output.row_fields(row) for row in rows]})
    return output.list_as_text(rows, len(view.names), listing=view.listing)


def _show(view: LiveSkills, name: str, arguments: Arguments) -> str:
    from tss.cli import instructions as show

    row = view.named(name)
    if "--json" in arguments.switches:
        fields = {**output.row_fields(row), "instructions": show.instructions(row)}
        return lightjson.dumps({"results": [fields]})
    return show.as_text(row, listing=view.listing)
