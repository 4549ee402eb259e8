"""What one conversation has loaded, from its transcript and from what the mod passes on."""

from __future__ import annotations

import marshal
import os
import time

from tss.agents.claude.listing import Listing, digest, read_listing
from tss.agents.claude.transcripts import LISTING_MARKER, Scan, attachment, find_transcript
from tss.common.files import regular_only, write_atomically
from tss.place import Place
from tss.store.blocks import pack_block, read_block
from tss.store.segment import DamagedCache
from tss.store.sessions import is_self_test, session_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.agents.claude.transcripts import Record

FORMAT = 2
# Of a long backlog, read the start, which has the first listing, and the end.
HEAD_BYTES = 4 << 20
TAIL_BYTES = 8 << 20
# Reading this much again is cheaper than writing down that it was read.
_UNSAVED_BYTES = 1 << 18
_MARKERS = (LISTING_MARKER, b'"dynamic_skill"', b'"additionalWorkingDirectories"')


def now() -> str:
    """The time as a transcript writes it."""
    seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{milliseconds:03}Z"


class Conversation:
    def __init__(self, session_id: str) -> None:
        self.id = session_id
        self.cwd = ""  # The project's folder. The Bash tool's folder wanders; its skills do not.
        self.earlier_cwds: tuple[str, ...] = ()  # Where this run was before `/cd`.
        self.process_id = ""  # Of the Claude Code that runs it. A resume has another.
        self.flags: list[str] = []  # How that was started. See `Launch`.
        self.transcript = ""
        self.offset = 0  # How much of the transcript has been read.
        self.resumed_at = ""
        self.place_key = ""  # The `Place.key` of its latest start.
        self.place_since = ""  # A listing from before this was made in another folder or set-up.

        self.listings: list[bytes] = []  # The listing, then its additions, as marshalled records.
        self.listed_names = ""  # Those of all the listings, one a line.
        self.listed_digest = 0
        self.mod_digest = 0  # Of the last whole listing that the mod passed on. 0: there was none.
        self.described: list[str] | None = None  # The skills whose descriptions it began with.

        self.extra_dirs: list[str] = []  # From `--add-dir`.
        self.nested_dirs: list[str] = []  # `.claude/skills` folders below the project's.
        # Folders whose skills the listing still names, though Claude Code has unloaded them.
        self.dropped_dirs: list[str] = []

    @property
    def key(self) -> str:
        """Changes whenever the skills that are live in this conversation may have."""
        folders = (self.extra_dirs, self.nested_dirs, self.dropped_dirs)
        return repr((self.listed_digest, list(map(len, self.listings)), folders, self.place_since))

    @property
    def knows_more_than_the_disk(self) -> bool:
        return bool(self.listings or self.extra_dirs or self.nested_dirs)

    def place_in(self, place: Place) -> Place:
        """`place`, with this conversation's folder and flags."""
        return place.moved(cwd=self.cwd)

    def move_to(self, folder: str) -> None:
        if folder != self.cwd:
            self.earlier_cwds = tuple(dict.fromkeys([*self.earlier_cwds, self.cwd]))
            self.cwd = folder

    def note_listing(self, listing: Listing, record: Record) -> None:
        """Take in a listing and the record to read it from again, unless it is known already."""
        known = set(self.listed_names.split("\n")) - {""}
        if listing.rewritten and self.mod_digest:
            if listing.initial and digest(listing.texts) == self.mod_digest:
                return
            if not listing.initial and known.issuperset(listing.texts):
                return
        if listing.initial:
            self.listings, known = [], set()
        self.listings.append(marshal.dumps(record))
        known.update(listing.texts)
        self.listed_names, self.listed_digest = "\n".join(sorted(known)), digest(known)
        self.cwd = self.cwd or listing.cwd

    def note_start(self, place: Place) -> None:
        """A resume keeps the old listing, whatever skills its own folder and flags leave out."""
        if place.key != self.place_key:
            self.place_key, self.place_since = place.key, now()

    def note_resume(self) -> None:
        """Claude Code loads a nested folder again only when it next reads a file there."""
        self.resumed_at = now()
        self._drop([_project_of(folder) for folder in self.nested_dirs])
        self.nested_dirs = []

    def _drop(self, folders: list[str]) -> None:
        self.dropped_dirs = sorted({*self.dropped_dirs, *folders})

    def read_transcript(self) -> None:
        """Take in what has been added since the last reading."""
        size = os.stat(self.transcript).st_size if os.path.isfile(self.transcript) else 0
        if size < self.offset:
            self.offset = 0
        if size - self.offset > HEAD_BYTES + TAIL_BYTES:
            self._scan(HEAD_BYTES)
            self.offset = max(self.offset, size - TAIL_BYTES)
        if size > self.offset:
            self._scan(size - self.offset)

    def _scan(self, limit_bytes: int) -> None:
        scan = Scan(self.transcript, _MARKERS, start=self.offset, limit_bytes=limit_bytes)
        for _, _, record in scan:
            self._note(record)
        self.offset = scan.offset

    def _note(self, record: Record) -> None:
        fields = attachment(record)
        if listing := read_listing(record):
            self.note_listing(
                listing, listing.as_record() if listing.rewritten else _trimmed(record)
            )
        elif fields.get("type") == "dynamic_skill" and isinstance(fields.get("skillDir"), str):
            folder = fields["skillDir"]
            # A fork's transcript is written late, and begins with a copy of its parent's.
            if str(record.get("timestamp")) < self.resumed_at:
                self._drop([_project_of(folder)])
            elif folder not in self.nested_dirs:
                self.nested_dirs.append(folder)
        elif fields.get("type") == "environment" and isinstance(fields.get("snapshot"), dict):
            folders = fields["snapshot"].get("additionalWorkingDirectories")
            if isinstance(folders, list):
                self._drop([folder for folder in self.extra_dirs if folder not in folders])
                self.extra_dirs = [folder for folder in folders if isinstance(folder, str)]


def _trimmed(record: Record) -> Record:
    """Only what `read_listing` reads."""
    fields = attachment(record)
    kept = {key: value for key, value in fields.items() if key != "digests"}
    return {"attachment": kept, **{key: record.get(key) for key in ("cwd", "timestamp", "version")}}


def _project_of(skills_folder: str) -> str:
    return os.path.dirname(os.path.dirname(skills_folder))


def _path(place: Place, session_id: str) -> str:
    return session_file(place, session_id, "listing")


def follow(
    place: Place, session_id: str, *, transcript: str = "", cwd: str = "", moved_to: str = ""
) -> Conversation:
    """The conversation as it now stands. Only a hook knows the keyword arguments.

    `cwd` is the folder that the run started in, and `moved_to` the one that `/cd` has chosen.
    """
    conversation = Conversation(session_id)
    try:
        with open(_path(place, session_id), "rb", opener=regular_only) as file:
            version, fields = read_block(file)
        if version == FORMAT:
            vars(conversation).update(fields)
    except (OSError, DamagedCache):
        pass

    def state() -> tuple[object, ...]:
        return conversation.key, conversation.transcript, conversation.cwd, conversation.process_id

    saved_state, saved_offset = state(), conversation.offset
    # Flags may hold relative paths, and only a hook knows the folder that they start from.
    process_id = os.environ.get("CLAUDE_PID", conversation.process_id)
    is_same_run = bool(process_id and conversation.cwd) and process_id == conversation.process_id
    if process_id != conversation.process_id and (cwd or not conversation.cwd):
        conversation.process_id = process_id
    if cwd and not is_same_run:
        conversation.cwd, conversation.earlier_cwds = cwd, ()
    elif cwd and cwd not in conversation.earlier_cwds:  # The mod gives the present folder.
        conversation.move_to(cwd)
    if moved_to:
        conversation.move_to(moved_to)
    transcript = transcript or conversation.transcript
    if not os.path.isfile(transcript):
        transcript = find_transcript(place, session_id) or transcript
    if transcript != conversation.transcript:
        conversation.transcript, conversation.offset = transcript, 0
    conversation.read_transcript()
    if state() != saved_state or conversation.offset - saved_offset > _UNSAVED_BYTES:
        save(place, conversation)
    return conversation


def save(place: Place, conversation: Conversation) -> None:
    if not conversation.id or is_self_test():
        return
    try:
        content = pack_block((FORMAT, vars(conversation)))
        write_atomically(_path(place, conversation.id), content, sync=False)
    except OSError:  # Read-only, as in the sandbox. The next reader reads the transcript again.
        pass
