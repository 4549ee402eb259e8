"""One hook call: what Claude Code said, the skills it is about, and what tss answers."""

from __future__ import annotations

import os

from tss.agents.claude.paths import here, is_stub, stub_path
from tss.agents.claude.transcripts import is_filed_under
from tss.common.stamps import stamp
from tss.store import preferences
from tss.store.conversation import Conversation, follow
from tss.store.ledger import Ledger
from tss.store.sessions import valid_id
from tss.store.skills import cached_skills, fresh_skills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tss.skill import Skill
    from tss.store.view import LiveSkills

# How long each event waits for a refresh, well inside its timeout in hooks/hooks.json or the mod.
_WAIT_S = {"SessionStart": 4.0, "PostToolUse": 20.0, "ModSkillListing": 1.5}
_USUAL_WAIT_S = 2.5


def is_switched_off() -> bool:
    return os.environ.get("TSS_OFF", "").lower() not in ("", "0", "false")


def mod_is_running() -> bool:
    """The mod sets this once it has loaded, which is after the first SessionStart."""
    return os.environ.get("TSS_MOD") == "1"


class Event:
    def __init__(self, fields: dict[str, object]) -> None:
        self.fields = fields
        self.name = self.text("hook_event_name")
        self.session_id = valid_id(fields.get("session_id"))
        # `cwd` follows the Bash tool around, but skills belong to the project's folder.
        cwd = os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd")
        place = here().moved(cwd=cwd if os.path.isabs(cwd) and "\0" not in cwd else "")
        transcript = self.text("transcript_path")
        # After `/cd`, CLAUDE_PROJECT_DIR still names the folder that the run started in.
        moved_to = self.text("cwd") if is_filed_under(transcript, self.text("cwd")) else ""
        self.conversation = follow(
            place, self.session_id, transcript=transcript, cwd=place.cwd, moved_to=moved_to
        )
        self.place = self.conversation.place_in(place)
        self.preferences = preferences.load_or_default(self.place)
        self.ledger = Ledger(self.place, self.session_id)
        self._live: LiveSkills | None = None
        self._has_refreshed = False

        self.context: list[str] = []  # Lines for the model.
        self.screen: list[str] = []  # Lines for the user, which cost no context.
        self.for_mod: dict[str, object] = {}

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def reply(self) -> dict[str, object]:
        reply = dict(self.for_mod)
        if self.context:
            context = "\n".join(self.context)
            reply["hookSpecificOutput"] = {"hookEventName": self.name, "additionalContext": context}
        if self.screen:
            reply["systemMessage"] = "\n".join(self.screen)
        return reply

    def has_stub(self) -> bool:
        """Whether the skill named `tss` is ours, rather than the user's own."""
        return is_stub(stub_path(self.place))

    def skills(self, *, every_file: bool = False) -> LiveSkills | None:
        """This conversation's skills. None while the index is being rebuilt.

        Without `every_file`, an edit inside a skill's file may not show yet.
        """
        if self._has_refreshed:
            return self._live
        if every_file:
            self._live = fresh_skills(self.place, self.conversation)
        elif self._live is None:
            self._live = next(cached_skills(self.place, self.conversation), None)
        return self._live or self.refresh()

    def folder_skills(self) -> LiveSkills | None:
        """The skills that this run would begin a new conversation with."""
        if self._has_refreshed:
            return self._live
        return fresh_skills(self.place, None) or self._refresh_for(None)

    def refresh(self) -> LiveSkills | None:
        self._has_refreshed = True
        self._live = self._refresh_for(self.conversation)
        return self._live

    def _refresh_for(self, conversation: Conversation | None) -> LiveSkills | None:
        from tss.store.background import refresh_within  # Slow: it brings in subprocess.

        return refresh_within(self.place, conversation, _WAIT_S.get(self.name, _USUAL_WAIT_S))

    def current_skills(self, choose: Callable[[LiveSkills], list[Skill]]) -> list[Skill]:
        """The skills that `choose` picks, with only their own files checked for changes."""
        live = self.skills()
        chosen = choose(live) if live else []
        if all(not skill.path or stamp(skill.path) == skill.stamp for skill in chosen):
            return chosen
        live = self.skills(every_file=True)
        return choose(live) if live else []

    def can_use_skills(self, agent_type: str = "") -> bool:
        """Whether this run, or a subagent of this type, has a tool that loads a skill."""
        live = self.skills()
        if live is None:
            return True
        return not live.skills_off and agent_type not in live.agents_without_skills

    def described(self) -> set[str]:
        """The skills whose description this conversation began with."""
        live = self.skills()
        # The first prompt comes before the listing that the mod is about to ask for.
        if live and mod_is_running() and not self.conversation.mod_digest:
            from tss.hooks.opening import Opening

            opening = Opening(self.place, self.preferences, live)
            if opening.mod_fits_listing:
                return opening.expected_descriptions()
        return set(self.conversation.described or ())
