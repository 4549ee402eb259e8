"""Skills whose names clash or nearly do, and skills that compete for the same requests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from tss.agents.claude.access import is_twin, model_can_run, person_can_run
from tss.agents.claude.discovery import Discovery
from tss.common.text import count, flatten, folded
from tss.context.descriptions import first_sentence
from tss.doctor.codes import Finding, finding
from tss.doctor.survey import Survey
from tss.search.duplicates import near_duplicates
from tss.search.terms import terms
from tss.skill import Skill

MAX_NAMED_DUPLICATES = 5


def _clashes(skills: Sequence[Skill]) -> Iterator[tuple[str, list[Skill]]]:
    """Each clash of names, as its code and the skills in it."""
    # One file reached by two paths is one skill, and a skill that is off competes with nothing.
    present = [s for s in skills if not s.stub and s.unlisted != "off" and not is_twin(s)]
    winners = list({s.name: s for s in reversed(present) if s.unlisted != "shadowed"}.values())
    winners.sort(key=lambda skill: skill.name)
    for group in _sharing(present, str):
        yield "same-name", group
    for group in _sharing(winners, folded):
        yield "same-name-but-case", group
    for group in _sharing(winners, _slug):
        if len({folded(skill.name) for skill in group}) > 1:
            yield "same-slug", group
    for group in _sharing((skill for skill in winners if skill.plugin), bare_name):
        if len({skill.plugin for skill in group}) > 1:
            yield "shared-bare-name", group


def _sharing(skills: Iterable[Skill], key: Callable[[str], str]) -> list[list[Skill]]:
    """The groups of two or more skills whose names have the same key."""
    groups = defaultdict(list)
    for skill in skills:
        groups[key(skill.name)].append(skill)
    return [group for _, group in sorted(groups.items()) if len(group) > 1]


def _slug(name: str) -> str:
    # Only separators go: `c++` and `c#` are different words.
    return re.sub(r"[\s._:-]+", "-", folded(name))


def bare_name(name: str) -> str:
    return name.rpartition(":")[2]


def name_clashes(survey: Survey) -> Iterator[Finding]:
    by_name = {skill.name: skill for skill in reversed(survey.skills) if skill.unlisted != "off"}
    for code, group in _clashes(survey.skills):
        name = group[0].name
        bare, each = bare_name(name), _join(_with_origins(survey, group))
        if code == "same-name":
            yield _same_name(survey, group)
        elif code == "shared-bare-name" and bare in by_name:
            winner = survey.origin(by_name[bare])
            yield _about("shared-bare-name/taken", group, skills=each, bare=bare, winner=winner)
        else:
            yield _about(code, group, skills=each, bare=bare, slug=_slug(name))


def _same_name(survey: Survey, group: Sequence[Skill]) -> Finding:
    typed = next(filter(person_can_run, group), None)
    called = next(filter(model_can_run, group), None)
    details: dict[str, object] = {
        "name": group[0].name,
        "number": len(group),
        "origins": _join([survey.origin(skill) for skill in group]),
    }
    if typed and called and typed is not called:
        details.update(typed=survey.origin(typed), called=survey.origin(called))
        return _about("same-name/two-winners", group, **details)
    return _about("same-name", group, winner=survey.origin(typed or called or group[0]), **details)


def near_duplicate_skills(survey: Survey) -> Iterator[Finding]:
    """One finding for each family of near-duplicates: ten copies are one problem, not 45."""
    offered = [skill for skill in (*survey.skills, *survey.rivals) if skill.offered]
    offered.sort(key=lambda skill: skill.name)
    families: dict[int, set[int]] = {}
    for one, other, _ in near_duplicates([(s.name, s.description) for s in offered]):
        is_editable = offered[one].path or offered[other].path  # Two built-ins are not.
        if is_editable and not _are_told_apart(offered[one], offered[other]):
            family = families.get(one, {one}) | families.get(other, {other})
            families.update(dict.fromkeys(family, family))
    for member, family in sorted(families.items()):
        if member == min(family):
            group = [offered[index] for index in sorted(family)]
            named = _with_origins(survey, group[:MAX_NAMED_DUPLICATES])
            if more := len(group) - len(named):
                named.append(f"{more:,} more")
            yield _about("near-duplicate", group, skills=_join(named))


def _are_told_apart(one: Skill, other: Skill) -> bool:
    """Whether two skills that read alike say what sets them apart.

    Each may have a word of its own, as `ci-generator` and `ci-validator` do. One word between
    them is enough if it is a proper name, such as Kotlin.
    """
    ones, others = _own_words(one, other), _own_words(other, one)
    if ones and others:
        return True
    if ones & _proper_names(one) or others & _proper_names(other):
        return True
    return refer_to_each_other(one, other)


def _own_words(skill: Skill, other: Skill) -> set[str]:
    """The terms in both a skill's name and its description that the other does not open with."""
    stressed = set(terms(bare_name(skill.name))) & set(terms(skill.description))
    return stressed - set(terms(f"{other.name} {first_sentence(other.description)}"))


def _proper_names(skill: Skill) -> set[str]:
    """Words with a capital that the start of a sentence does not explain."""
    capitalised = re.findall(r"(?<=[\w,] )[A-Z]\w+|\b[A-Z]\w*[A-Z]\w*", skill.description)
    return set(terms(" ".join(capitalised)))


def refer_to_each_other(one: Skill, other: Skill) -> bool:
    """Whether either description sends the reader to the other skill: "For X, see other"."""

    def refers(skill: Skill, target: Skill) -> bool:
        name = re.escape(folded(bare_name(target.name)))
        # A name of one word may be only a word, so it needs a lead-in.
        lead_in = r"(?<![\w-])" if "-" in name else r"(\b(see|use) (the )?|→ ?|[`/:])"
        return bool(re.search(rf"{lead_in}{name}(?![\w-])", folded(skill.description)))

    is_one_name = bare_name(one.name) == bare_name(other.name)
    return not is_one_name and (refers(one, other) or refers(other, one))


def _about(key: str, group: Sequence[Skill], **details: object) -> Finding:
    """A finding whose subject is the group's last file: in Claude Code's order, a loser's."""
    files = [skill.path for skill in group if skill.path]
    subject = files[-1] if files else group[0].name
    return finding(key, subject, names=[skill.name for skill in group], files=files, **details)


def _with_origins(survey: Survey, group: Sequence[Skill]) -> list[str]:
    return [f"`{skill.name}` ({survey.origin(skill)})" for skill in group]


def _join(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def collision_line(discovery: Discovery) -> str:
    """One line for install's summary, or "" when no names collide."""
    groups = [group for _, group in _clashes(discovery.skills)]
    if not groups:
        return ""
    names = list(dict.fromkeys(flatten(group[0].name) for group in groups))
    if len(names) > 3:
        names[3:] = ["..."]
    return f"{count(len(groups), 'name collision')} ({', '.join(names)}): `tss doctor` explains."
