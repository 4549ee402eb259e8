"""Following one conversation's transcript, a little at a time, to know what it lists."""

from __future__ import annotations

import os

from tss.common.files import write_atomically
from tss.host.place import Place
from tss.host.transcripts import LISTING_MARKER, Scan, attachment, find_transcript
from tss.store.segment import DamagedCache
from tss.store.sessions import is_self_test, session_file
from tss.store.view import seal, unseal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.host.transcripts import Record

FORMAT = 1
# Of a long backlog, read the start, which has the first listing, and the end.
HEAD_BYTES = 4 << 20
TAIL_BYTES = 8 << 20
# Reading this much again is cheaper than writing down that it was read.
_UNSAVED_BYTES = 1 << 18
_MARKERS = (LISTING_MARKER, b'"dynamic_skill"', b'"additionalWorkingDirectories"')


class Conversation:
    def __init__(self, session_id: str) -> None:
        self.id = session_id
        self.cwd = ""  # Where it began. The Bash tool's folder wanders; its skills do not.
        self.transcript = ""
        self._forget()

    def _forget(self) -> None:
        self.offset = 0
        self.listings_at: list[int] = []  # The current listing and its additions, as offsets.
        self.listed_digest = 0
        self.extra_dirs: list[str] = []
        self.nested_dirs: list[str] = []
        # Folders whose skills the listing still names, though the host has let them go.
        self.dropped_dirs: list[str] = []

    @property
    def key(self) -> str:
        """Changes whenever the skills that are live in this conversation may have."""
        folders = (self.extra_dirs, self.nested_dirs, self.dropped_dirs)
        return repr((self.cwd, self.listings_at, self.listed_digest, folders))

    def _drop(self, folders: list[str]) -> None:
        self.dropped_dirs = sorted({*self.dropped_dirs, *folders})

    def _read_on(self) -> None:
        try:
            size = os.stat(self.transcript).st_size if os.path.isfile(self.transcript) else 0
        except (OSError, ValueError):
            size = 0
        if size < self.offset:
            self._forget()
        if size - self.offset > HEAD_BYTES + TAIL_BYTES:
            self._scan(HEAD_BYTES)
            self.offset = max(self.offset, size - TAIL_BYTES)
        if size > self.offset:
            self._scan(size - self.offset)

    def _scan(self, limit_bytes: int) -> None:
        scan = Scan(self.transcript, _MARKERS, start=self.offset, limit_bytes=limit_bytes)
        for start, _, record in scan:
            self._note(start, record)
        self.offset = scan.offset

    def _note(self, start: int, record: Record) -> None:
        from tss.host.listing import digest, read_listing

        fields = attachment(record)
        if listing := read_listing(record):
            if listing.initial:
                self.listings_at, self.listed_digest = [], 0
            self.listings_at.append(start)
            self.listed_digest += digest(listing.texts)
            self.cwd = self.cwd or listing.cwd
        elif fields.get("type") == "dynamic_skill":
            folder = fields.get("skillDir")
            if isinstance(folder, str) and folder not in self.nested_dirs:
                self.nested_dirs.append(folder)
        elif fields.get("type") == "environment" and isinstance(fields.get("snapshot"), dict):
            folders = fields["snapshot"].get("additionalWorkingDirectories")
            if isinstance(folders, list):
                self._drop([folder for folder in self.extra_dirs if folder not in folders])
                self.extra_dirs = [folder for folder in folders if isinstance(folder, str)]


def follow(
    place: Place, session_id: str, *, transcript: str = "", cwd: str = "", resumed: bool = False
) -> Conversation:
    """The conversation as its transcript now has it. The other arguments are a hook's to give."""
    conversation = Conversation(session_id)
    path = session_file(place, session_id, "listing")
    try:
        with open(path, "rb") as file:
            version, fields = unseal(file)
        if version == FORMAT:
            vars(conversation).update(fields)
    except (OSError, DamagedCache):
        pass
    saved_key, saved_offset = (conversation.key, conversation.transcript), conversation.offset

    conversation.cwd = cwd or conversation.cwd
    transcript = transcript or conversation.transcript
    if not os.path.isfile(transcript):
        transcript = find_transcript(place, session_id) or transcript
    if transcript != conversation.transcript:
        conversation.transcript = transcript
        conversation._forget()
    conversation._read_on()
    if resumed:  # The host loads a nested folder again only when it next reads a file there.
        conversation._drop([os.path.dirname(os.path.dirname(f)) for f in conversation.nested_dirs])
        conversation.nested_dirs = []

    changed = (conversation.key, conversation.transcript) != saved_key
    if not is_self_test() and (changed or conversation.offset - saved_offset > _UNSAVED_BYTES):
        try:
            write_atomically(path, seal((FORMAT, vars(conversation))), sync=False)
        except OSError:  # Read-only, as in the sandbox. The next reader reads it again.
            pass
    return conversation
