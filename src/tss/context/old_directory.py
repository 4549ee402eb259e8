"""The skills that get no description: by name where that fits, and else by group and topic."""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context.topics import holders_by_word, name_words, topics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tss.skill import Skill

NAMES_HEAD = "More skills (`p:* a, b` means p:a and p:b):"
GROUPS_HEAD = "More skills, found by search (group, count, topics):"
_UNGROUPED = "others"
_MIN_CLUSTER = 4
_MAX_CLUSTERS = 40
_LABELS_SHARE = 0.5  # Of the room. Past it, the smallest groups are merged into one.


def _by_plugin(names: list[str]) -> dict[str, list[str]]:
    """Names by what precedes their colon, which is "" for those with none."""
    groups: dict[str, list[str]] = {}
    for name in names:
        prefix, colon, _ = name.partition(":")
        groups.setdefault(prefix if colon else "", []).append(name)
    return groups


def _names_line(prefix: str, names: list[str]) -> str:
    if not prefix or len(names) == 1:
        return inert(f"- {', '.join(names)}")
    return inert(f"- {prefix}:* {', '.join(name[len(prefix) + 1 :] for name in names)}")


def every_name(names: list[str]) -> list[str]:
    """Lines that name each skill, and each plugin once."""
    lines = [_names_line(prefix, members) for prefix, members in _by_plugin(names).items()]
    return [NAMES_HEAD, *lines] if lines else []


def names_in(listing: str) -> list[str]:
    """The names that `every_name` wrote in this text."""
    section = listing.partition(f"\n{NAMES_HEAD}\n")[2].partition(GROUPS_HEAD)[0]
    names = []
    for line in section.splitlines():
        plugin, star, members = line.removeprefix("- ").rpartition(":* ")
        names += [f"{plugin}:{name}" if star else name for name in members.split(", ")]
    return names


def size_chars(lines: list[str]) -> int:
    return units("\n".join(lines)) + bool(lines)


class _Group:
    def __init__(self, label: str, names: list[str], skill_of: Callable[[str], Skill]) -> None:
        self.label = label
        self.names = names
        self.topics: list[str] = []
        self.more_topics: Iterator[str] = topics(label, names, skill_of)

    def line(self) -> str:
        head = f"- {shorten(inert(self.label), 60)} ({len(self.names):,})"
        return f"{head}: {', '.join(self.topics)}" if self.topics else head


def _clusters(names: list[str]) -> dict[str, list[str]]:
    """Skills outside plugins, grouped by the commonest words of their names."""
    left = dict.fromkeys(names)
    clusters: dict[str, list[str]] = {}
    for word, holders in holders_by_word({name: name_words(name) for name in names}).items():
        members = [name for name in holders if name in left]
        if len(members) >= _MIN_CLUSTER and len(clusters) < _MAX_CLUSTERS:
            clusters[word] = members
            for name in members:
                del left[name]
    return {**clusters, _UNGROUPED: [*clusters.get(_UNGROUPED, ()), *left]} if left else clusters


def _groups(names: list[str], skill_of: Callable[[str], Skill], room_chars: int) -> list[_Group]:
    """The largest first, and as many as leave room for topics."""
    plugins = _by_plugin(names)
    clusters = _clusters(plugins.pop("", []))
    rest = clusters.pop(_UNGROUPED, [])
    labelled = [(f"{prefix}:*", members) for prefix, members in plugins.items()]
    labelled += clusters.items()
    groups = []
    labels_chars = 0
    for label, members in sorted(labelled, key=lambda item: -len(item[1])):
        labels_chars += len(label) + len("-  (100)\n")
        if labels_chars <= room_chars * _LABELS_SHARE:
            groups.append(_Group(label, members, skill_of))
        else:
            rest += members
    return [*groups, _Group(_UNGROUPED, rest, skill_of)] if rest else groups


def _add_topics(groups: list[_Group], room_chars: int) -> None:
    """Every group gets a first topic. After that, larger groups get theirs sooner."""
    turns = sorted(
        (turn / len(group.names) ** 0.5, number)
        for number, group in enumerate(groups)
        for turn in range(min(len(group.names) + 2, room_chars // 8))
    )
    for _, number in turns:
        if topic := next(groups[number].more_topics, ""):
            room_chars -= units(topic) + len(", ")
            if room_chars < 0:
                return
            groups[number].topics.append(topic)


def directory(
    names: list[str], builtins: list[str], skill_of: Callable[[str], Skill], room_chars: int
) -> list[str]:
    """Lines that give each plugin or cluster with its count and topics, within the room.

    Built-ins and the smallest plugins keep their names, which say more and cost little more.
    """
    named = list(builtins) if 4 * size_chars(every_name(builtins)) <= room_chars else []
    kept = set(named)
    plugins = _by_plugin([name for name in names if name not in kept])
    room_for_names = _room_for_names(plugins, room_chars) - size_chars(
        every_name(named) or [NAMES_HEAD]
    )
    for prefix, members in sorted(plugins.items(), key=lambda item: len(item[1])):
        room_for_names -= units(_names_line(prefix, members)) + 1
        if room_for_names < 0:
            break
        kept.update(members)
    lines = every_name([name for name in names if name in kept])
    room_chars -= size_chars(lines)
    groups = _groups([name for name in names if name not in kept], skill_of, room_chars)
    room_chars -= size_chars([GROUPS_HEAD, *(group.line() for group in groups)])
    if room_chars < 0 or not groups:
        return lines
    _add_topics(groups, room_chars)
    return [*lines, GROUPS_HEAD, *(group.line() for group in groups)]


def _room_for_names(plugins: dict[str, list[str]], room_chars: int) -> int:
    """What is left once each group has a few topics, and larger ones more."""
    for_topics = sum(18 * len(members) ** 0.5 for members in plugins.values())
    for_topics += 8 * len(plugins.get("", ()))  # These are split into many clusters.
    return min(max(int(room_chars - for_topics), room_chars // 6), room_chars * 4 // 5)
