"""Codex: everything that tss knows of it, as of 0.177.3. It has hooks, and no skill tool."""

from __future__ import annotations

import os

from tss.agents import events
from tss.agents.codex import rollouts
from tss.agents.interface import Agent
from tss.common.lightjson import as_object
from tss.common.text import inert
from tss.context.routes import Routes
from tss.place import Place, folder_in, working_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.agents.catalog import Catalog
    from tss.agents.reports import Reporter
    from tss.context.listing import Listing
    from tss.install.job import Setup
    from tss.store.refresh import Scanner


class Codex(Agent):
    name = "codex"
    title = "Codex"
    sigil = "$"
    conversation_variable = "CODEX_SESSION_ID"
    kinds_when_off = (events.START, events.SUBAGENT_START)  # Codex's own list stays hidden.

    def place(self) -> Place:
        home = os.path.expanduser("~")
        config = folder_in("CODEX_HOME") or os.path.join(home, ".codex")
        return Place(self.name, home, config, working_folder(), settings="config.toml")

    def catch_up(self, catalog: Catalog) -> None:
        """A search in the sandbox cannot store what has changed, so each prompt's hook does."""
        if self.conversation_variable not in os.environ:
            catalog.quick_skills(every_file=True)

    def translate(self, event: events.Event, place: Place) -> None:
        fields = event.fields
        fields["own_transcript"] = event.text("transcript_path")
        if event.text("agent_id"):  # A subagent's transcript is not the conversation's.
            fields["transcript_path"] = ""
        if event.kind == events.PROMPT:
            fields["prompt"] = prompt = event.text("prompt").removeprefix("/")  # It runs no skill.
            words = (word.strip("([`'\".,;:!?])").partition("]")[0] for word in prompt.split())
            fields["mentions"] = [word[1:] for word in words if word.startswith(self.sigil)]
        elif event.kind == "PostToolUse":
            fields["command"] = command = str(as_object(fields.get("tool_input")).get("command"))
            if "SKILL.md" in command or "--show" in command:
                event.kind, fields["output"] = events.USED, event.text("tool_response")

    def earlier_message(self, transcript: str, current: str) -> str:
        return rollouts.earlier_message(transcript, current)

    def routes(self, catalog: Catalog) -> Routes:
        """The program goes by its path, because the model's shell sets a PATH of its own."""
        path = os.path.join(catalog.place.bin, "tss-search")
        program = f'& "{path}.ps1"' if os.name == "nt" else catalog.place.for_shell(path)
        command = inert(f"{program} --for codex")
        load = f"read its file, or run `{command} --show NAME`"
        return Routes(f"`{command} 'keywords'`", load, with_paths=True)

    def opening(self, catalog: Catalog, event: events.Event) -> Listing | None:
        from tss.agents.codex.lists import opening

        return opening(catalog, event)

    def scanner(self) -> Scanner:
        from tss.agents.codex.roots import SCANNER

        return SCANNER

    def reporter(self) -> Reporter:
        from tss.agents.codex.status import REPORTER

        return REPORTER

    def setup(self) -> Setup:
        from tss.agents.codex.config_file import SETUP

        return SETUP
