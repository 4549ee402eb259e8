"""How often each skill was offered, found and used, and what came of searches and offers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from tss.agents.claude.access import accepted_names
from tss.agents.claude.usage import skill_usage
from tss.common.progress import Progress
from tss.common.text import count
from tss.place import Place
from tss.skill import Skill
from tss.stats.events import Event, Kind, read_history


@dataclass
class Use:
    times: int = 0
    last: float = 0  # In seconds since 1970. 0 when it is not known.

    def add(self, time: float) -> None:
        self.times += 1
        self.last = max(self.last, time)

    def merge(self, times: int, last: float) -> None:
        """Take in another count of the same uses."""
        self.times, self.last = max(self.times, times), max(self.last, last)


@dataclass
class Activity:
    conversations: int
    complete: bool  # False when a limit left some of the transcripts unread.
    since: float  # When the oldest of those conversations began. 0 when there is none.
    shown: Counter[Kind] = field(default_factory=Counter)  # Searches and offers.
    followed: Counter[Kind] = field(default_factory=Counter)  # Those that led to a use.
    named: Counter[tuple[Kind, str]] = field(default_factory=Counter)  # Those that named a skill.
    skills: defaultdict[str, Use] = field(default_factory=lambda: defaultdict(Use))
    subagents: defaultdict[str, Use] = field(default_factory=lambda: defaultdict(Use))


def read_activity(place: Place, skills: Sequence[Skill], progress: Progress) -> Activity:
    history = read_history(place, progress)
    since = min((transcript.started for transcript in history.transcripts), default=0)
    activity = Activity(history.conversations, history.complete, since)
    names = accepted_names(skills)
    counted: set[str] = set()
    for transcript in history.transcripts:
        # A forked conversation starts with a copy of its parent's records.
        events = [e for e in transcript.events if not e.record_id or e.record_id not in counted]
        counted.update(event.record_id for event in events)
        _tally(events, names, activity)

    # The host's own count outlives transcripts, but misses quick repeats and `tss-search --show`.
    for spelling, (times, last_ms) in skill_usage(place).items():
        activity.skills[names.get(spelling, spelling)].merge(times, last_ms / 1000)
    return activity


def _tally(events: list[Event], names: Mapping[str, str], activity: Activity) -> None:
    """A use is credited to the latest search, and the latest offer, that named the skill."""
    latest: dict[Kind, dict[str, int]] = {"search": {}, "offer": {}}
    followed: set[tuple[Kind, int]] = set()
    for number, event in enumerate(events):
        if event.kind == "subagent":
            activity.subagents[event.names[0]].add(event.time)
        elif event.kind == "skill":
            name = names.get(event.names[0], event.names[0])
            activity.skills[name].add(event.time)
            followed.update((kind, named[name]) for kind, named in latest.items() if name in named)
        else:
            activity.shown[event.kind] += 1
            activity.named.update((event.kind, name) for name in event.names)
            latest[event.kind].update(dict.fromkeys(event.names, number))
    activity.followed.update(kind for kind, _ in followed)


def day(time: float) -> str | None:
    """The local date, as `2026-03-01`. None for a time that is not known."""
    try:
        return date.fromtimestamp(time).isoformat() if time > 0 else None
    except (ValueError, OverflowError, OSError):
        return None


def evidence_in_words(activity: Activity) -> str:
    words = count(activity.conversations, "conversation")
    if since := day(activity.since):
        words += f" since {since}"
    if not activity.complete:
        words += " (the newest, up to the reading limit)"
    return words


def evidence_as_json(activity: Activity) -> dict[str, object]:
    return {
        "conversations": activity.conversations,
        "complete": activity.complete,
        "since": day(activity.since),
    }
