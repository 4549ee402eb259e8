"""`tss mute` and `tss unmute`."""

import glob
from collections.abc import Collection, Iterable
from typing import Annotated, Any

import typer

from tss.cli.arguments import Json, Names, Project, complete_mute
from tss.cli.console import note, paragraph, print_json, table
from tss.cli.loading import Here
from tss.cli.marking import WHO, Marking, say
from tss.common.errors import TssError
from tss.common.text import count
from tss.store.marks import Glob, Mark, MuteRules, is_exception, is_glob

Rules = dict[str, list[str]]  # Each name or glob as it is stored, with the names that it matches.


def mute(names: Names = None, project: Project = False, json: Json = False) -> None:
    """Keep skills out of the listing and offers, or list the mutes."""
    marking = Marking("mutes", project=project, will_write=bool(names))
    rules = _rules(marking, names or [], marking.names)
    before = _muted(marking.written(), marking.names)
    if rules:
        for agent in marking.agents:
            _mute(marking, agent, rules)

    muted = _muted(marking.written(), marking.names)
    pins = {name for agent in marking.agents for name in agent.catalog.marks.pins}
    mutes = [_as_json(mark, marking.names) for mark in _in_scope(marking.written(), project)]
    if json:
        print_json({"mutes": mutes, "muted": sorted(muted - pins)})
    elif rules:
        meant = {name for matched in rules.values() for name in matched}
        say("Muted {}.", (meant & muted) - before - pins)
        say("{}: already muted.", (meant & before) - pins)
        say("{}: still in view, as a pin beats a mute. See `tss unpin`.", meant & muted & pins)
        say("{}: muted for the project, but you unmuted it for yourself.", meant - muted)
        marking.say_to_commit()
    elif mutes:
        table(["Name or glob", "Is", "By", "Skills"], map(_cells, mutes), right=["Skills"])
        paragraph(f"{count(len(muted - pins), 'skill')} muted. `tss unmute NAME` brings one back.")
    else:
        paragraph("Nothing is muted. `tss mute NAME` keeps a skill out of the listing and offers.")
    if muted:
        _note_where_names_stay(marking)


def unmute(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME_OR_GLOB...", hidden=True, autocompletion=complete_mute),
    ],
    project: Project = False,
) -> None:
    """Bring muted skills back, also single ones from under a glob."""
    marking = Marking("mutes", project=project)
    # A mute can be removed after its skills are gone, so what is written counts as a name too.
    known = marking.names | {m.text for m in marking.written() if not is_exception(m.text)}
    before = _muted(_in_scope(marking.written(), project), known)
    rules = _rules(marking, names, known, preferred=before)
    for agent in marking.agents:
        _unmute(marking, agent, rules)

    meant = {name for matched in rules.values() for name in matched}
    if freed := meant & before:
        say("Unmuted {}.", freed & marking.names or freed)
    else:
        say("Not muted: {}. `tss mute` lists the mutes.", meant)
    say("You mute {}. `tss unmute NAME` removes that.", _muted(marking.written(), meant))


def _rules(
    marking: Marking, refs: list[str], known: set[str], preferred: Collection[str] = ()
) -> Rules:
    rules = {}
    for ref in refs:
        matched = marking.meant(ref, known, preferred)
        rule = ref.strip().lstrip("/") if marking.is_pattern(ref) else glob.escape(matched[0])
        if is_exception(rule):
            problem = f"`{rule}` starts with `!`, which marks an exception."
            raise TssError(problem, remedy="Write `?` in place of the `!`.")
        rules[rule] = matched
    return rules


def _mute(marking: Marking, agent: Here, rules: Rules) -> None:
    """Drop the exceptions that the rules cover, and add each rule that does not hold by then."""
    file = marking.file(agent)
    own = [mark for mark in agent.catalog.marks.written["mutes"] if mark.file == file]
    dropped = [mark.text for mark in own if is_exception(mark.text) and _covers(rules, mark)]
    left = MuteRules([mark.text for mark in own if mark.text not in dropped])
    added = [
        rule
        for rule, matched in rules.items()
        if not all(map(left.apply_to, matched)) or (is_glob(rule) and rule not in left.rules)
    ]
    marking.edit(agent, file, remove=[*dropped, *added], add=added)


def _unmute(marking: Marking, agent: Here, rules: Rules) -> None:
    """Drop all that the rules cover, and add an exception where a wider mute still holds."""
    file = marking.file(agent)
    written = _in_scope(agent.catalog.marks.written["mutes"], marking.project)
    rules = {rule: matched for rule, matched in rules.items() if _muted(written, matched)}
    dropped = [mark for mark in written if mark.file == file and _covers(rules, mark)]
    left = [mark for mark in written if mark not in dropped]
    added = [f"!{rule}" for rule, matched in rules.items() if _muted(left, matched)]
    if dropped or added:
        marking.edit(agent, file, remove=[mark.text for mark in dropped], add=added)


def _covers(rules: Rules, mark: Mark) -> bool:
    """Whether a mute or an exception reaches no further than the rules do."""
    text = mark.text.removeprefix("!")
    globs = map(Glob, filter(is_glob, rules))
    # Only a star can stand for all that another glob matches.
    able = (each for each in globs if each.has_only_stars or not is_glob(text))
    return text in rules or any(each.matches(text) for each in able)


def _in_scope(mutes: list[Mark], project: bool) -> list[Mark]:
    """The user's mutes build on the project's, and not the other way round."""
    return [mark for mark in mutes if mark.scope == "project" or not project]


def _muted(mutes: list[Mark], names: Iterable[str]) -> set[str]:
    """Those of `names` that the mutes apply to, pinned or not."""
    return set(filter(MuteRules([mark.text for mark in mutes]).apply_to, names))


def _as_json(mark: Mark, names: set[str]) -> dict[str, Any]:
    text = mark.text.removeprefix("!")
    among = {text} if text in names and not is_glob(text) else names  # There can be thousands.
    return {
        "name": text,
        "scope": mark.scope,
        "file": mark.file,
        "exception": is_exception(mark.text),
        "skills": sorted(filter(MuteRules([text]).apply_to, among)),
    }


def _cells(mute: dict[str, Any]) -> list[str]:
    effect = "unmuted" if mute["exception"] else "muted"
    return [mute["name"], effect, WHO[mute["scope"]], f"{len(mute['skills']):,}"]


def _note_where_names_stay(marking: Marking) -> None:
    carried = {agent.catalog: agent.carried() for agent in marking.agents}
    if not any(each.installed for each in carried.values()):
        note(f"Mutes take effect after {marking.command('install')}.")
    for catalog, each in carried.items():
        if each.installed and each.layer != "mod":
            note(
                f"{catalog.agent.title}'s listing is not fitted here, so a muted skill's name "
                f"stays listed. It is still never offered. {catalog.command('doctor')} says why."
            )
