"""Which skills are live in a conversation: its listing, plus files added, minus files gone."""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterable
from datetime import datetime

from tss.agents.claude.discovery import Discovery, FoundFiles
from tss.agents.claude.listing import CUT_MARK, Listing, is_complete, read_listing
from tss.agents.claude.skill_locations import project_files_named
from tss.place import Place
from tss.skill import Skill
from tss.store.conversation import Conversation
from tss.store.index_file import Index


def merge_listings(conversation: Conversation, index: Index) -> list[Listing]:
    """The conversation's listing and its additions. The index keeps what only they know."""
    known = index.descriptions()
    read = (read_listing(marshal.loads(record), known) for record in conversation.listings)
    listings = [listing for listing in read if listing]
    for listing in listings:
        index.merge_listing(listing, {*known, *index.retired})
    return listings


def skills_without_files(
    conversation: Conversation, listings: list[Listing], found: FoundFiles, index: Index
) -> dict[str, str]:
    """The text of each built-in, and of each listed skill whose origin cannot be found."""
    texts = index.builtin_texts()
    on_disk = found.names
    wanted = {*_builtins(listings, index), *texts} | {
        name
        for name in _without_origin(conversation, found, listings, index)
        if not any(_holds(folder, name) for folder in conversation.dropped_dirs)
    }
    for listing in listings:
        for name, text in listing.texts.items():
            if name in wanted and name not in on_disk:
                remembered = index.text_in(listing.cwd, name)
                if not is_complete(text) or remembered.startswith(f"{text} - "):
                    text = remembered or text.rstrip(CUT_MARK)
                texts[name] = text
    return texts


def _builtins(listings: list[Listing], index: Index) -> set[str]:
    with_files = {*index.descriptions(), *index.retired}
    return {name for listing in listings for name in listing.builtins(index.builtins, with_files)}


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


def _is_from_another_place(conversation: Conversation, listings: list[Listing]) -> bool:
    return listings[0].time < conversation.place_since


def _mark_loaded(skill: Skill) -> None:
    skill.unlisted = ""
    skill.user_invocable = skill.facts is None or skill.facts["user_invocable"]


def correct(
    place: Place,
    conversation: Conversation,
    discovery: Discovery,
    listings: list[Listing],
    index: Index,
) -> None:
    """Correct the skills by what Claude Code really listed, unless they have changed since."""
    if not listings:
        return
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
    reconfigured |= _is_from_another_place(conversation, listings)

    def is_new(skill: Skill) -> bool:
        if not skill.path:
            return False
        if reconfigured:
            return True
        return _changed_since([skill.path, os.path.dirname(skill.path)], since)

    builtins = {*index.builtins, *_builtins(listings, index)}
    unclaimed = listed - {skill.name for skill in discovery.skills if not skill.unlisted}
    for skill in discovery.skills:
        if skill.source == "builtin" and skill.name not in builtins:
            skill.source = "unknown"
        if skill.name not in listed:
            if not skill.unlisted and not is_new(skill):
                skill.unlisted = "off"  # Claude Code saw it, and left it out.
        elif skill.name in unclaimed and skill.unlisted != "shadowed":
            is_unchanged = not (reconfigured or is_new(skill))
            if skill.unlisted == "conditional" or is_unchanged:
                _mark_loaded(skill)
                unclaimed.remove(skill.name)


def _holds(folder: str, name: str) -> bool:
    """Whether a nested or an added folder has this skill. A clash puts the folder in the name."""
    scope, _, rest = name.partition(":")
    own = rest if rest and os.path.basename(scope) == os.path.basename(folder) else name
    return bool(project_files_named(folder, own))


def _without_origin(
    conversation: Conversation, found: FoundFiles, listings: list[Listing], index: Index
) -> list[str]:
    """Listed names with no origin that tss can find.

    A skill deleted or disabled since the listing has no origin either, and must be left out.
    """
    known = {*found.names, *index.builtins}
    missing = [name for listing in listings for name in listing.texts if name not in known]
    if not missing:
        return []
    since = _seconds(listings[0].time)
    watch = found.watch
    emptied = [os.path.dirname(path) for path, stamp in watch.files.items() if not stamp]
    folders_changed = _changed_since(filter(os.path.isdir, [*watch.folders, *emptied]), since)
    anything_changed = folders_changed or _changed_since(watch.folders, since)
    plugins = found.plugin_names
    paths = {entry["name"]: path for path, entry in index.files.items()}
    has_moved = _is_from_another_place(conversation, listings)

    def is_gone(name: str) -> bool:
        if name in paths and (has_moved or not os.path.exists(paths[name])):
            return True
        if ":" not in name:
            return folders_changed or name in index.retired
        installed = name in paths or name in index.retired or name.partition(":")[0] in plugins
        return installed and anything_changed

    return [name for name in dict.fromkeys(missing) if not is_gone(name)]
