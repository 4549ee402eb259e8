"""One agent's skills in one folder or conversation. Every command and hook starts here.

With a fresh cache this imports nothing slow. `tss.store.refresh`, which brings in yaml and orjson,
is imported only when there is work for it.
"""

from __future__ import annotations

import os

from tss.common.streams import unreported
from tss.store import preferences
from tss.store.cache import DamagedCache
from tss.store.conversation import Conversation, Loaded
from tss.store.marks import Marks
from tss.store.view import LiveSkills, key_of, open_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from tss.agents.interface import Agent
    from tss.common.streams import Progress
    from tss.context.routes import Routes
    from tss.place import Place
    from tss.skill import Skill
    from tss.store.refresh import Refreshed

    Answer = TypeVar("Answer")


def is_switched_off() -> bool:
    return os.environ.get("TSS_OFF", "").lower() not in ("", "0", "false")


class Catalog:
    def __init__(self, agent: Agent, conversation_id: str = "", place: Place | None = None) -> None:
        place = place or agent.place()
        self.agent = agent
        self.conversation = Conversation(place, conversation_id)
        self.place = place.moved(cwd=self.conversation.cwd)
        self.preferences = preferences.load_or_default(self.place)
        self.marks = Marks(self.place, self.preferences)
        self._loaded: Loaded | None = None
        self._live: LiveSkills | None = None
        self._compared: LiveSkills | None = None  # Its files have just been checked.
        self.trusts_cache = True

    @classmethod
    def of_this_shell(cls, agent: Agent) -> Catalog:
        """Of the conversation whose model has run this command, or else of the working folder."""
        conversation_id = os.environ.get(agent.conversation_variable, "")
        catalog = cls(agent, conversation_id, agent.installed_place())
        if catalog.conversation.id:
            agent.catch_up(catalog)
            catalog.conversation.save()
        return catalog

    def is_read_by_model(self) -> bool:
        """Whether this command's output goes to the agent's model, and not to a person."""
        return self.agent.conversation_variable in os.environ and not os.isatty(1)

    def command(self, words: str) -> str:
        """A `tss` command for this agent, in backticks, as advice names it."""
        return f"`{' '.join(['tss', words, *self.agent.setup().arguments])}`"

    def move_to(self, cwd: str) -> None:
        """Make this the conversation's folder."""
        self.conversation.cwd = cwd
        if cwd != self.place.cwd:
            self.place = self.place.moved(cwd=cwd)
            self.marks, self._live = Marks(self.place, self.preferences), None

    def read_marks_again(self) -> None:
        """Damaged preferences are an error here, so that no edit overwrites them."""
        self.preferences = preferences.load(self.place)
        self.marks = Marks(self.place, self.preferences)

    def routes(self) -> Routes:
        return self.agent.routes(self)

    def skills(self) -> LiveSkills:
        """As the disk has them now, every one ready to be found by search."""
        live = self._stored_view(self.conversation.loaded, every_file=True)
        if live is None or live.unindexed:
            return self.refresh().live
        return self._keep(live)

    def quick_skills(self, *, every_file: bool = False) -> LiveSkills:
        """For a hook, which never waits for a long build, and may miss an edit inside a file."""
        if self._live is None or every_file:
            live = self._stored_view(self.conversation.loaded, every_file=every_file)
            return self._keep(live or self._quick_refresh(self.loaded()))
        return self._live

    def refresh(self, progress: Progress = unreported) -> Refreshed:
        """Scan now. The answer has the hidden skills too."""
        from tss.store.refresh import refresh

        refreshed = refresh(self.place, self.agent.scanner(), self.loaded(), progress=progress)
        self._compared = None
        self._keep(refreshed.live)
        return refreshed

    def despite_damage(self, answer: Callable[[], Answer]) -> Answer:
        """Damage to the cache shows only in the blocks that are read. Then answer again."""
        try:
            return answer()
        except DamagedCache:
            self.trusts_cache, self._live = False, None
            return answer()

    def loaded(self) -> Loaded:
        return self._loaded or Loaded.load(self.place, self.conversation.loaded)

    def note_loaded(self, loaded: Loaded) -> None:
        loaded.save(self.place)
        self.conversation.loaded = loaded.name
        self._loaded, self._live = loaded, None

    def compare(self, loaded: Loaded, skills: Iterable[Skill], *, is_whole: bool) -> LiveSkills:
        """Have `loaded` take in the agent's list. Returns the scan that it was compared with."""
        plain = Loaded()
        plain.folders = loaded.folders
        scan = self._stored_view(plain.name, every_file=True) or self._quick_refresh(plain)
        loaded.compare(scan, skills, is_whole=is_whole)
        self._compared = scan
        return scan

    def _stored_view(self, loaded_name: str, *, every_file: bool) -> LiveSkills | None:
        if not self.trusts_cache:
            return None
        if self._compared and self._compared.key == key_of(self.place, loaded_name):
            return self._compared
        return open_view(self.place, loaded_name, every_file=every_file)

    def _quick_refresh(self, loaded: Loaded) -> LiveSkills:
        from tss.store.refresh import refresh

        return refresh(self.place, self.agent.scanner(), loaded, quickly=True).live

    def _keep(self, live: LiveSkills) -> LiveSkills:
        live.is_muted = lambda name: self.marks.is_muted(name)
        self._live = live
        return live
