"""The slow path: bring the index and a view up to date with the disk."""

from __future__ import annotations

import io
import os
from contextlib import ExitStack
from dataclasses import dataclass, field

from tss.common.errors import TssError
from tss.common.locking import Lock
from tss.common.progress import Progress, unreported
from tss.common.stamps import stamp
from tss.host.discovery import Discovery, discover
from tss.host.frontmatter import read_facts
from tss.host.place import Place
from tss.skill import Facts, Skill
from tss.store import background, documents, gather, preferences, record
from tss.store import cache as store
from tss.store.conversation import Conversation
from tss.store.documents import Source
from tss.store.record import Index
from tss.store.segment import Segment
from tss.store.view import LiveSkills
from tss.store.view_writer import view_bytes

# A document takes about 3 ms to index. A hook does this many at most, and leaves more to the
# background; and past the smaller number, an overlay is worth merging into the base.
HOOK_DOCUMENTS = 60
OVERLAY_DOCUMENTS = 12
_LOCK_WAIT_S = 90


class TooMuchForAHook(Exception):
    """The work is a rebuild, and a hook never waits for one."""


@dataclass
class Catalogue:
    discovery: Discovery
    view: LiveSkills
    notes: list[str] = field(default_factory=list)
    wants_rebuild: bool = False  # Correct as it is, but a rebuild would make updates cheaper.


def load(
    place: Place,
    *,
    progress: Progress = unreported,
    conversation: Conversation | None = None,
    in_hook: bool = False,
    trust_cache: bool = True,
) -> Catalogue:
    """Re-read what has changed on disk. With no index yet, this is a rebuild."""
    return _Update(place, progress, conversation, in_hook=in_hook).run(trust_cache=trust_cache)


def rebuild(place: Place, *, progress: Progress = unreported) -> Catalogue:
    """Merge all three sources, and leave the cache with no overlay."""
    return _Update(place, progress, None, thorough=True).run(trust_cache=True)


class _Update:
    def __init__(
        self,
        place: Place,
        progress: Progress,
        conversation: Conversation | None,
        *,
        in_hook: bool = False,
        thorough: bool = False,
    ) -> None:
        self.place = place
        self.progress = progress
        self.conversation = conversation
        self.in_hook = in_hook
        self.thorough = thorough
        self.notes: list[str] = []
        self.files_read = 0
        self.may_write = False  # The index and the base are shared, so writing takes the lock.

    def run(self, *, trust_cache: bool) -> Catalogue:
        place = self.place
        with ExitStack() as stack:
            # Waiting for another process pays only when it is making what we would have to.
            needed = self.thorough or not os.path.exists(documents.base_path(place))
            wait_s = _LOCK_WAIT_S if needed and not self.in_hook else 0
            try:
                self.may_write = stack.enter_context(Lock(store.lock_path(place), wait_s=wait_s))
            except OSError as error:
                self._cannot_write(error)
            # An uninstall takes the lock too, and then deletes it.
            if self.thorough and not (self.may_write and os.path.exists(store.lock_path(place))):
                raise TssError(
                    "Another tss process kept the index busy, or removed it.",
                    remedy="Run the same command again.",
                )
            return self._update(trust_cache)

    def _cannot_write(self, error: OSError) -> None:
        """A search answers anyway, from memory. Whoever asked for a rebuild has to know."""
        if self.thorough:
            raise store.write_error(self.place, error) from None
        self.may_write = False

    def _update(self, trust_cache: bool) -> Catalogue:
        place = self.place
        own_files = {path: stamp(path) for path in (place.index, place.preferences)}
        stored = record.load(place)
        index = stored.index
        if self.in_hook and not stored.intact:
            raise TooMuchForAHook
        if self.thorough or not stored.intact:
            self._gather(index)
        discovery = self._discover_live(index)
        if self.may_write:
            try:
                if aside := record.save(place, stored):
                    self.notes.append(
                        f"The index was damaged or another tool's. It is now {place.short(aside)}, "
                        "and the descriptions that could be read were kept."
                    )
                own_files[place.index] = stamp(place.index)
            except OSError as error:
                self._cannot_write(error)
        discovery.watch.folders.update(own_files)

        has_tool = preferences.load_or_default(place).listing
        live = (s for s in discovery.skills if s.is_live(listing=has_tool))
        by_name = sorted(live, key=lambda skill: skill.name)
        offered = {Source.of(skill).key: skill for skill in by_name}
        base, overlay, overlaid = self._postings(index, offered, trust_cache)
        key = store.view_key(place, self.conversation)
        content = view_bytes(
            key,
            discovery.skills,
            offered,
            discovery.watch,
            base=base,
            base_path=documents.base_path(place),
            overlay=overlay,
            listing=has_tool,
        )
        store.save_view(place, self.conversation, content)
        if self.thorough:
            store.tidy(place)
            try:
                background.mark_rebuilt(place)
            except OSError as error:
                self._cannot_write(error)
        wants_rebuild = self.may_write and overlaid > OVERLAY_DOCUMENTS
        return Catalogue(
            discovery, LiveSkills(io.BytesIO(content), base), self.notes, wants_rebuild
        )

    def _gather(self, index: Index) -> None:
        on_disk = self._discover(index, {})  # First, to know which listed names have files.
        gather.forget_missing_files(index)
        gather.read_transcripts(self.place, index, self.progress)
        if remark := gather.read_builtins(self.place, index, on_disk, self.progress):
            self.notes.append(remark)

    def _discover(self, index: Index, fileless: dict[str, str]) -> Discovery:
        def read(path: str, stamp: int) -> Facts:
            entry = index.files.get(path)
            if entry is None or entry["stamp"] != stamp:
                self.files_read += 1
                if self.in_hook and self.files_read > HOOK_DOCUMENTS:
                    raise TooMuchForAHook
                entry = {"stamp": stamp, "name": "", "alias": "", "facts": read_facts(path)}
                index.files[path] = entry
            return entry["facts"]

        discovery = discover(
            self.place,
            read=read,
            extra_dirs=self.conversation.extra_dirs if self.conversation else (),
            nested_dirs=self.conversation.nested_dirs if self.conversation else (),
            builtins=fileless,
            own_deny_rule=not preferences.load_or_default(self.place).listing,
        )
        for skill in reversed(discovery.skills):  # Of two names for one file, the first wins.
            if entry := index.files.get(skill.path or ""):
                entry["name"], entry["alias"] = skill.name, skill.alias
        return discovery

    def _discover_live(self, index: Index) -> Discovery:
        discovery = self._discover(index, {name: index.text(name) for name in index.builtins})
        if self.conversation is None:
            return discovery
        from tss.store.listed import in_conversation

        return in_conversation(
            self.place,
            self.conversation,
            discovery,
            index,
            lambda texts: self._discover(index, texts),
        )

    def _postings(
        self, index: Index, offered: dict[str, Skill], trust_cache: bool
    ) -> tuple[Segment | None, bytes, int]:
        """The base, an overlay of what the base lacks, and how many files went into that."""
        base, held = documents.open_base(self.place, verify=self.thorough or not trust_cache)
        lacking = {key: Source.of(skill) for key, skill in offered.items() if key not in held}
        # A skill with no file costs next to nothing, and a rebuild would not take a
        # `--plugin-dir` one into the base: counting those would ask for rebuilds without end.
        files = sum(1 for source in lacking.values() if source.path)
        if self.in_hook and files > HOOK_DOCUMENTS:
            raise TooMuchForAHook

        # When most of it is new, a new base costs about what the overlay would.
        mostly_new = base is None or files > max(OVERLAY_DOCUMENTS, len(index.files) // 2)
        if self.may_write and (self.thorough or (mostly_new and not self.in_hook)):
            sources = documents.known_sources(index)
            sources.update((key, Source.of(skill)) for key, skill in offered.items())
            if base is None or held != sources.keys():
                content = documents.build(sources, self.progress)
                if base:
                    base.close()
                try:
                    documents.write_base(self.place, content)
                except OSError as error:
                    self._cannot_write(error)
                    return None, content, 0
                return Segment.from_bytes(content), b"", 0
        return base, documents.build(lacking, self.progress) if lacking else b"", files
