"""Which skills are live in a conversation: its listing, plus files added, minus files gone."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime

from tss.host.discovery import Discovery
from tss.host.listing import CUT_MARK, Listing, is_complete, read_listing
from tss.host.place import Place
from tss.host.scan import SKILL_FILE
from tss.host.transcripts import LISTING_MARKER, Scan
from tss.skill import Skill
from tss.store.conversation import Conversation
from tss.store.record import Index


def in_conversation(
    place: Place,
    conversation: Conversation,
    discovery: Discovery,
    index: Index,
    rediscover: Callable[[dict[str, str]], Discovery],
) -> Discovery:
    """Correct `discovery` by the listing, and keep in `index` what only the listing knows.

    `rediscover` takes the skills that have no file, since settings can hide those as well.
    """
    known = index.descriptions()
    listings = _read_listings(conversation, known)
    if not listings:
        return discovery
    on_disk = {skill.name for skill in discovery.skills if skill.path}
    with_files = {*known, *index.retired}
    builtins = {name for listing in listings for name in index.merge_listing(listing, with_files)}
    builtins.update(skill.name for skill in discovery.skills if skill.source == "builtin")
    unknown = {
        name
        for name in _strangers(discovery, listings, index)
        if name not in builtins and not any(_holds(f, name) for f in conversation.dropped_dirs)
    }
    texts = {
        name: text
        if is_complete(text)
        else index.text_in(listing.cwd, name) or text.rstrip(CUT_MARK)
        for listing in listings
        for name, text in listing.texts.items()
        if name not in on_disk and (name in builtins or name in unknown)
    }
    assumed = {skill.name: skill.description for skill in discovery.skills if not skill.path}
    if any(assumed.get(name) != text for name, text in texts.items()):
        discovery = rediscover({**assumed, **texts})
    for skill in discovery.skills:
        if skill.name in unknown:
            skill.source = "unknown"
    return replace(discovery, skills=_narrow(place, discovery, listings))


def _read_listings(conversation: Conversation, known: Mapping[str, str]) -> list[Listing]:
    """The conversation's current listing, then the additions to it."""
    listings = (
        read_listing(record, known)
        for start in conversation.listings_at
        for _, _, record in Scan(
            conversation.transcript, [LISTING_MARKER], start=start, limit_bytes=1
        )
    )
    return [listing for listing in listings if listing]


def _seconds(time: str) -> float:
    try:
        return datetime.fromisoformat(time.replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0


def _changed_since(paths: Iterable[str], seconds: float) -> bool:
    for path in paths:
        try:
            # The link's own time counts too: linking an old skill in adds it.
            times = (os.stat(path), os.lstat(path))
        except (OSError, ValueError):
            continue
        if any(max(status.st_mtime, status.st_ctime) > seconds for status in times):
            return True
    return False


def _loaded(skill: Skill) -> Skill:
    """A `paths` skill, once a matching file has been read."""
    typed = skill.facts is not None and skill.facts["user_invocable"]
    skill.unlisted, skill.user_invocable = "", typed
    return skill


def _narrow(place: Place, discovery: Discovery, listings: list[Listing]) -> list[Skill]:
    """`discovery.skills`, corrected by what the host really listed."""
    listed = {name for listing in listings for name in listing.texts}
    # With only additions to go by, every skill on disk stays.
    since = _seconds(listings[0].time) if listings[0].initial else 0.0
    configuration = [path for path in discovery.watch.folders if path.endswith(".json")]
    # Deleting a project's settings can enable a skill too, and shows only in their folder's time.
    configuration += (
        folder
        for folder, file in [os.path.split(p) for p in configuration if not os.path.exists(p)]
        if file in ("settings.json", "settings.local.json") and folder != place.config
    )
    reconfigured = _changed_since(configuration, since)

    live = []
    for skill in discovery.skills:
        if skill.name in listed:
            skill = _loaded(skill) if skill.unlisted == "conditional" else skill
        elif not skill.unlisted and not (
            skill.path
            and (reconfigured or _changed_since([skill.path, os.path.dirname(skill.path)], since))
        ):
            skill.unlisted = "off"  # The host saw it, and left it out.
        live.append(skill)
    return live


def _holds(folder: str, name: str) -> bool:
    """Whether a nested or an added folder has this skill. A clash puts the folder in the name."""
    scope, _, rest = name.partition(":")
    own = rest if rest and os.path.basename(scope) == os.path.basename(folder) else name
    files = (("skills", own, SKILL_FILE), ("commands", *f"{own}.md".split(":")))
    return any(os.path.isfile(os.path.join(folder, ".claude", *parts)) for parts in files)


def _strangers(discovery: Discovery, listings: list[Listing], index: Index) -> list[str]:
    """Listed names with no origin that tss can find, such as `--plugin-dir` skills.

    A skill deleted or disabled since the listing has no origin either, and must be left out.
    """
    found = {skill.name for skill in discovery.skills}
    missing = [name for listing in listings for name in listing.texts if name not in found]
    if not missing:
        return []
    since = _seconds(listings[0].time)
    watch = discovery.watch
    emptied = [os.path.dirname(path) for path, stamp in watch.files.items() if not stamp]
    folders_changed = _changed_since(filter(os.path.isdir, [*watch.folders, *emptied]), since)
    anything_changed = folders_changed or _changed_since(watch.folders, since)
    plugins = {skill.name.partition(":")[0] for skill in discovery.skills if skill.plugin}
    paths = {entry["name"]: path for path, entry in index.files.items()}

    def is_gone(name: str) -> bool:
        if name in paths and not os.path.exists(paths[name]):
            return True
        if ":" not in name:
            return folders_changed or name in index.retired
        installed = name in paths or name in index.retired or name.partition(":")[0] in plugins
        return installed and anything_changed

    return [name for name in dict.fromkeys(missing) if not is_gone(name)]
