"""`tss mute` and `tss unmute`."""

import glob
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Optional

import typer

from tss.cli import marking
from tss.cli.arguments import Json, complete_mute, complete_skill
from tss.cli.columns import some_of
from tss.cli.console import note, out, paragraph, print_json, table
from tss.cli.marking import Target
from tss.common.errors import TssError
from tss.common.text import count
from tss.store import marks
from tss.store.marks import Glob, Mark, MuteRules, is_exception, is_glob

Rules = dict[str, list[str]]  # Each name or glob as it is stored, with the names that it matches.


def mute(
    names: Annotated[
        Optional[list[str]],
        typer.Argument(metavar="[NAME_OR_GLOB...]", hidden=True, autocompletion=complete_skill),
    ] = None,
    project: Annotated[
        bool, typer.Option("--project", help="Use .claude/skill-mutes.txt, for a team to commit.")
    ] = False,
    json: Json = False,
) -> None:
    """Keep skills out of the listing and offers, or list the mutes.

    A search still finds them, and they still run by name. A glob also mutes skills added later.
    """
    agents = marking.targets()
    known = _names(agents)
    rules = _rules(names or [], known, agents)
    before = _muted(agents, known)
    if rules:
        for agent in agents:
            _mute(agent, rules, project)

    if json:
        print_json(_as_json(agents, project and not names))
    elif rules:
        _say_what_was_muted(agents, _matched(rules), before, project)
    else:
        _print_mutes(agents, project)
    marking.warn_of_unreadable(agents, "mutes")
    if _muted(agents, known):
        _note_where_names_stay(agents)


def unmute(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME_OR_GLOB...", hidden=True, autocompletion=complete_mute),
    ],
    project: Annotated[
        bool, typer.Option("--project", help="Unmute for the team, not only for you.")
    ] = False,
) -> None:
    """Bring muted skills back, also single ones from under a glob."""
    agents = marking.targets()
    if project and (errors := marking.unreadable(agents, "mutes")):
        raise errors[0]
    # A mute can be removed after its skills are gone, so what is written counts as a name too.
    written = {mute.text for mute in _written(agents) if not is_exception(mute.text)}
    known = _names(agents) | written
    before = _muted(agents, known, project=project)
    rules = _rules(names, known, agents, preferred=before)
    for agent in agents:
        _unmute(agent, rules, project)

    meant = _matched(rules)
    if freed := [name for name in meant if name in before]:
        shown = [name for name in freed if not is_glob(name)] or freed
        paragraph(f"Unmuted {some_of(shown)}.")
    else:
        paragraph(f"Not muted: {some_of(meant)}. `tss mute` lists the mutes.")
    if still := sorted(_muted(agents, meant)):
        paragraph(f"You mute {some_of(still)}. `tss unmute NAME` removes that.")


def _rules(
    refs: Sequence[str], known: set[str], agents: Sequence[Target], preferred: Collection[str] = ()
) -> Rules:
    skills = marking.skills_of(agents)
    installed = _names(agents)
    rules = {}
    for ref in refs:
        matched = marking.names_meant(ref, known, skills, preferred)
        rule = glob.escape(matched[0])
        if is_glob(ref) and ref not in installed:
            rule = ref.strip().lstrip("/")
        if is_exception(rule):
            raise TssError(
                f"`{rule}` starts with `!`, which marks an exception.",
                remedy="Write `?` in place of the `!`.",
            )
        rules[rule] = matched
    return rules


def _mute(agent: Target, rules: Rules, project: bool) -> None:
    """Drop the exceptions that the rules cover, and add each rule that does not hold by then."""
    file = agent.file("mutes", project=project)
    own = [mute.text for mute in agent.marks().written_mutes if mute.file == file]
    dropped = [text for text in _covered(own, rules) if is_exception(text)]
    left = MuteRules([text for text in own if text not in dropped])
    added = [
        rule
        for rule, matched in rules.items()
        if not all(map(left.apply_to, matched)) or (is_glob(rule) and rule not in own)
    ]
    marks.edit(agent.place, "mutes", file, remove=[*dropped, *added], add=added)


def _unmute(agent: Target, rules: Rules, project: bool) -> None:
    """Drop all that the rules cover, and add an exception where a wider mute still holds."""
    file = agent.file("mutes", project=project)
    written = _written([agent], project=project)
    before = MuteRules([mute.text for mute in written])
    rules = {rule: names for rule, names in rules.items() if any(map(before.apply_to, names))}
    dropped = _covered([mute.text for mute in written if mute.file == file], rules)
    left = MuteRules([m.text for m in written if m.file != file or m.text not in dropped])
    added = [f"!{rule}" for rule, matched in rules.items() if any(map(left.apply_to, matched))]
    if dropped or added:
        marks.edit(agent.place, "mutes", file, remove=dropped, add=added)


def _covered(written: Sequence[str], rules: Rules) -> list[str]:
    """The mutes and exceptions that reach no further than the rules do."""
    globs = [Glob(rule) for rule in rules if is_glob(rule)]

    def is_covered(text: str) -> bool:
        # Only a star can stand for all that another glob matches.
        able = [each for each in globs if each.has_only_stars or not is_glob(text)]
        return text in rules or any(each.matches(text) for each in able)

    return [text for text in written if is_covered(text.removeprefix("!"))]


def _names(agents: Sequence[Target]) -> set[str]:
    return {skill.name for skill in marking.skills_of(agents) if not skill.stub}


def _matched(rules: Rules) -> list[str]:
    return list(dict.fromkeys(name for matched in rules.values() for name in matched))


def _written(agents: Sequence[Target], *, project: bool = False) -> list[Mark]:
    """The project's mutes and, unless `project`, the user's. What agents share comes once."""
    mutes = {(m.text, m.scope): m for agent in agents[::-1] for m in agent.marks().written_mutes}
    return [mute for mute in mutes.values() if mute.scope == "project" or not project]


def _muted(agents: Sequence[Target], names: Iterable[str], *, project: bool = False) -> set[str]:
    """Those of `names` that a mute applies to, pinned or not."""
    rules = MuteRules([mute.text for mute in _written(agents, project=project)])
    return set(filter(rules.apply_to, names))


def _say_what_was_muted(
    agents: Sequence[Target], meant: list[str], before: set[str], project: bool
) -> None:
    pins = {pin for agent in agents for pin in agent.marks().pins}
    muted = _muted(agents, meant)
    said = []
    if new := sorted(muted - before - pins):
        said.append(f"Muted {some_of(new)}.")
    if old := sorted((muted & before) - pins):
        said.append(f"{some_of(old)}: already muted.")
    if pinned := sorted(muted & pins):
        said.append(f"{some_of(pinned)}: still in view, as a pin beats a mute. See `tss unpin`.")
    if excepted := [name for name in meant if name not in muted]:
        said.append(f"{some_of(excepted)}: muted for the project, but you unmuted it for yourself.")
    if project:
        file = agents[0].file("mutes", project=True)
        said.append(f"Commit {agents[0].place.short(file)} to share it.")
    paragraph(" ".join(said))


def _skills_under(mute: Mark, names: set[str]) -> list[str]:
    text = mute.text.removeprefix("!")
    if is_glob(text):
        return sorted(filter(MuteRules([text]).apply_to, names))
    return sorted({text} & names)


def _out_of_view(agents: Sequence[Target]) -> list[str]:
    muted: set[str] = set()
    for agent in agents:
        muted.update(filter(agent.marks().is_muted, _names([agent])))
    return sorted(muted)


def _as_json(agents: Sequence[Target], project: bool) -> dict[str, object]:
    names = _names(agents)
    mutes = [
        {
            "name": mute.text.removeprefix("!"),
            "scope": mute.scope,
            "file": mute.file,
            "exception": is_exception(mute.text),
            "skills": _skills_under(mute, names),
        }
        for mute in _written(agents, project=project)
    ]
    return {"mutes": mutes, "muted": _out_of_view(agents)}


def _print_mutes(agents: Sequence[Target], project: bool) -> None:
    names = _names(agents)
    rows = [
        [
            mute.text.removeprefix("!"),
            "unmuted" if is_exception(mute.text) else "muted",
            marking.WHO[mute.scope],
            f"{len(_skills_under(mute, names)):,}",
        ]
        for mute in _written(agents, project=project)
    ]
    if not rows:
        paragraph("Nothing is muted. `tss mute NAME` keeps a skill out of the listing and offers.")
        return
    table(["Name or glob", "Is", "By", "Skills"], rows, right=["Skills"])
    out.print()
    muted = _out_of_view(agents)
    paragraph(f"{count(len(muted), 'skill')} muted here: {some_of(muted) or 'none'}.")
    paragraph("`tss list` labels each, and `tss unmute NAME` brings one back.")


def _note_where_names_stay(agents: Sequence[Target]) -> None:
    for agent in agents:
        carried, title = agent.carried(), agent.catalog.agent.title
        if not carried.installed and len(agents) == 1:
            note("Mutes take effect after `tss install`.")
        elif carried.installed and carried.layer != "mod":
            note(
                f"{title}'s listing is not fitted here, so a muted skill's name stays listed. It "
                "is still never offered. `tss doctor` says why."
            )
