"""What tss remembers of one conversation: names and sizes, never a prompt."""

from __future__ import annotations

import os

from tss.common import lightjson
from tss.common.files import read_json_object
from tss.common.locking import Lock
from tss.store import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tss.place import Place

FORMAT = 3
_MAX_BYTES = 16_000
# Their oldest items go when the file would be larger. A skill may then be offered a second time.
_LISTS_TO_TRIM = ("told", "hinted", "spent_chars", "subagents", "described", "expected")


class Conversation:
    def __init__(self, place: Place, conversation_id: str) -> None:
        """With no id, or one that is not safe as a file name, nothing is read or kept."""
        is_safe = conversation_id.isascii() and len(conversation_id) <= 128
        is_safe = is_safe and conversation_id.replace("-", "").replace("_", "").isalnum()
        self.id = conversation_id if is_safe else ""
        self.cwd = ""  # The project's folder. A shell tool's folder wanders; the skills do not.
        self.started_ms = 0  # Since 1970. 0 if no hook saw it start.
        self.resumed_ms = 0  # What the transcript has from before that is another run's.
        self.transcript = ""
        self.offset = 0  # How much of the transcript has been read.
        self.loaded = ""  # The name of its `Loaded`.
        self.has_courier = False  # The mod or the plugin says what is live, not the transcript.
        self.ask_rules: list[str] = []  # By a courier: which skills the user must approve.
        self.has_tool = False  # The model has the search tool.
        # "" until a courier asks for it. Then "fitted", "asked" (and left alone), or "failed".
        self.listing = ""
        self.first_listing = ""  # Its name in the cache, where the agent's transcript lacks it.
        self.described: list[str] = []  # The skills whose description it began with.
        self.expected: list[str] = []  # Those that a listing which is yet to be sent describes.
        self.told: list[str] = []  # Described in an offer, or used.
        self.hinted: list[str] = []  # Offered by name alone.
        self.spent_chars: list[int] = []  # On each prompt's offer.
        self.subagents: list[str] = []  # Those that have been told how to search.

        self._place = place
        vars(self).update(self._read())
        self._before = {key: repr(value) for key, value in self._fields().items()}

    def _fields(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}

    def _read(self) -> dict[str, Any]:
        stored = read_json_object(cache.path_of(self._place, "conversations", self.id))
        if stored.get("version") != FORMAT:
            return {}
        fields = self._fields()
        return {key: stored[key] for key in fields if type(stored.get(key)) is type(fields[key])}

    def forget_history(self) -> None:
        """After a compaction or a clearing, the model has read none of it."""
        self.described, self.told, self.hinted, self.spent_chars = [], [], [], []

    def save(self) -> None:
        """Write what has changed, over what a hook that ran meanwhile has written."""
        changed = {
            k: value for k, value in self._fields().items() if repr(value) != self._before[k]
        }
        if not (self.id and changed) or is_self_test():
            return
        try:
            with Lock(os.path.join(self._place.cache, "conversations.lock"), wait_s=1):
                fields = {"version": FORMAT, **self._read(), **changed}
                cache.save(self._place, "conversations", self.id, _bounded(fields))
        except OSError:  # Read-only, as in a sandbox.
            return


def latest_first(place: Place) -> list[Conversation]:
    paths = cache.paths_of(place, "conversations")
    found = [Conversation(place, os.path.basename(path)) for path in paths]
    return sorted(found, key=lambda conversation: -conversation.started_ms)


def _bounded(fields: dict[str, Any]) -> bytes:
    while len(content := lightjson.dumps(fields)) > _MAX_BYTES:
        longest = max(_LISTS_TO_TRIM, key=lambda key: len(str(fields.get(key, []))))
        items = fields.get(longest)
        if not items:
            break
        fields[longest] = items[len(items) // 4 + 1 :]
    return content.encode()


def is_self_test() -> bool:
    """Install and doctor run the real hook, which must then leave nothing behind."""
    return os.environ.get("TSS_SELF_TEST") == "1"
