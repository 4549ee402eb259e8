"""Bringing the index and the cache up to date with the disk.

It is a straight line: discover once, merge, save, and build what is missing.
"""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from tss.agents.claude.discovery import Discovery, FoundFiles, find_files, settle
from tss.common.errors import TssError
from tss.common.locking import Lock
from tss.common.progress import Progress, unreported
from tss.common.stamps import stamp
from tss.place import Place
from tss.store import background, cache, documents, gather, index_file, listed, preferences
from tss.store.conversation import Conversation
from tss.store.documents import Postings
from tss.store.index_file import Index, Stored
from tss.store.segment import Segment
from tss.store.view import LiveSkills
from tss.store.view_writer import view_bytes

_LOCK_WAIT_S = 90


@dataclass
class Refreshed:
    discovery: Discovery  # Every skill, the hidden ones too.
    live: LiveSkills
    view_bytes: bytes
    notes: list[str]


def refresh(
    place: Place, conversation: Conversation | None = None, *, progress: Progress = unreported
) -> Refreshed:
    """Read the files that have changed. With no index yet, transcripts are read too."""
    return _refresh(place, conversation, progress, documents.open_base)


def repair(
    place: Place, conversation: Conversation | None = None, *, progress: Progress = unreported
) -> Refreshed:
    """`refresh`, having checked the whole base for damage."""
    return _refresh(place, conversation, progress, documents.open_checked_base)


def _refresh(
    place: Place,
    conversation: Conversation | None,
    progress: Progress,
    open_base: documents.BaseOpener,
) -> Refreshed:
    if conversation and not conversation.knows_more_than_the_disk:
        conversation = None
    # Waiting for another process pays only when it is building what this one would have to.
    with _lock(place, wait_s=0 if cache.base_paths(place) else _LOCK_WAIT_S) as may_write:
        stored = index_file.load(place)
        found = _find_files(place, conversation, stored.index)
        notes = [] if stored.intact else gather.gather(place, stored.index, progress)
        discovery = _settle(place, conversation, found, stored.index)
        if may_write:
            with suppress(OSError):  # A search answers anyway, from memory.
                notes += index_file.save(place, stored)
        wanted = documents.of_live_skills(stored.index, discovery, _has_listing(place))
        base = open_base(place)
        if may_write and documents.is_mostly_missing(wanted, base):
            with suppress(OSError):
                base = documents.write_base(place, stored.index, wanted, progress)
        postings = documents.with_overlay(base, wanted, progress)
        refreshed = _publish(place, conversation, stored, discovery, postings, notes)
    if may_write and postings.overlaid_files > documents.MAX_OVERLAID_FILES:
        background.start_rebuild(place)
    return refreshed


def rebuild(place: Place, *, progress: Progress = unreported) -> Refreshed:
    """Merge all three sources, and leave the cache with no overlay."""
    with _lock_or_fail(place):
        return _rebuild(place, index_file.load(place), documents.open_checked_base(place), progress)


def rebuild_from_scratch(place: Place, *, progress: Progress = unreported) -> Refreshed:
    """`rebuild`, reading every file again. What only the index knows is kept."""
    with _lock_or_fail(place):
        stored = index_file.load(place)
        stored.index.forget_what_was_read()
        cache.discard_views(place)
        return _rebuild(place, stored, None, progress)


def _rebuild(place: Place, stored: Stored, base: Segment | None, progress: Progress) -> Refreshed:
    found = _find_files(place, None, stored.index)
    notes = gather.gather(place, stored.index, progress)
    discovery = _settle(place, None, found, stored.index)
    notes += index_file.save(place, stored)
    wanted = documents.of_live_skills(stored.index, discovery, _has_listing(place))
    if not documents.holds_exactly(base, stored.index, wanted):
        base = documents.write_base(place, stored.index, wanted, progress)
    refreshed = _publish(place, None, stored, discovery, Postings(wanted, base), notes)
    cache.tidy(place)
    cache.mark_rebuilt(place)
    return refreshed


def _find_files(place: Place, conversation: Conversation | None, index: Index) -> FoundFiles:
    """The skill files that load here. The index takes in those that had to be read."""
    preferences_stamp = stamp(place.preferences)
    found = find_files(
        place,
        read=index.facts_of_file,
        extra_dirs=conversation.extra_dirs if conversation else (),
        nested_dirs=conversation.nested_dirs if conversation else (),
    )
    found.watch.folders[place.preferences] = preferences_stamp
    found_nested = [skill for skills in found.nested.values() for skill in skills]
    index.note_names(found.skills + found.synced + found_nested)
    return found


def _settle(
    place: Place, conversation: Conversation | None, found: FoundFiles, index: Index
) -> Discovery:
    """Add the skills that have no file. In a conversation, its listing has the last word."""
    own_deny_rule = not _has_listing(place)
    if conversation is None:
        return settle(found, index.builtin_texts(), own_deny_rule=own_deny_rule)
    listings = listed.merge_listings(conversation, index)
    fileless = listed.skills_without_files(conversation, listings, found, index)
    discovery = settle(found, fileless, own_deny_rule=own_deny_rule)
    listed.correct(place, conversation, discovery, listings, index)
    return discovery


def _publish(
    place: Place,
    conversation: Conversation | None,
    stored: Stored,
    discovery: Discovery,
    postings: Postings,
    notes: list[str],
) -> Refreshed:
    """Write the view that searches and hooks read."""
    discovery.watch.folders[place.index] = stored.stamp
    key = cache.view_key(place, conversation)
    content = view_bytes(key, discovery, postings, listing=_has_listing(place))
    cache.save_view(place, conversation, content)
    return Refreshed(discovery, LiveSkills(io.BytesIO(content), postings.base), content, notes)


def _has_listing(place: Place) -> bool:
    return preferences.load_or_default(place).listing


@contextmanager
def _lock(place: Place, *, wait_s: float) -> Iterator[bool]:
    """Whether this process may write the index and the base, which all projects share."""
    with ExitStack() as stack:
        try:
            held = stack.enter_context(Lock(cache.lock_path(place), wait_s=wait_s))
        except OSError:
            held = False
        yield held


@contextmanager
def _lock_or_fail(place: Place) -> Iterator[None]:
    """Whoever asked for a rebuild has to know if it could not be written."""
    try:
        with Lock(cache.lock_path(place), wait_s=_LOCK_WAIT_S) as held:
            # An uninstall takes the lock too, and then deletes it.
            if not (held and os.path.exists(cache.lock_path(place))):
                raise TssError(
                    "Another tss process kept the index busy, or removed it.",
                    remedy="Run the same command again.",
                )
            yield
    except OSError as error:
        raise TssError(
            f"Cannot write the index in {place.short(place.tools)}: {error.strerror}.",
            remedy="Free some space or make that folder writable, then run the same command again.",
        ) from None
