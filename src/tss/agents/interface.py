"""What tss needs to know of an agent. Each package beside this file has one subclass of `Agent`.

Searches and hooks import that subclass, so its methods import anything slow when they are called.
"""

from __future__ import annotations

import os

from tss.store.loaded import Loaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tss.agents.catalog import Catalog
    from tss.agents.events import Event
    from tss.agents.history import Activity, History
    from tss.agents.reports import Carried, Removable
    from tss.common.problems import Problem
    from tss.common.progress import Progress
    from tss.context.listing import Listing
    from tss.context.routes import Routes
    from tss.install.job import Install, Setup
    from tss.inventory import Inventory
    from tss.place import Place
    from tss.skill import Skill
    from tss.store.index_file import Index
    from tss.store.uses import Uses


class Agent:
    name = ""  # As `--for` takes it, which is also its program's name.
    title = ""
    sigil = "/"  # What a user types before a skill's name to run it.
    conversation_variable = ""  # Holds the conversation's id in the model's shell.
    kinds_when_off: tuple[str, ...] = ()  # Under TSS_OFF, these events give its own listing back.

    # Where its skills are.

    def place(self) -> Place:
        """Its config folder and the working folder, from the environment."""
        raise NotImplementedError

    def scan(self, place: Place, index: Index, loaded: Loaded) -> Inventory:
        """The skills on disk, read through `index.facts_of_file`, and those in `loaded.extra`."""
        raise NotImplementedError

    def scan_dormant(self, place: Place, index: Index) -> Inventory:
        """The skills on this machine that are not live, each with its `state` and `how`."""
        inventory = self.scan(place, index, Loaded())
        inventory.skills = [skill for skill in inventory.skills if skill.state != "live"]
        return inventory

    def recall(self, place: Place, index: Index) -> list[str]:
        """In a rebuild, add the texts of skills that have no file. Returns remarks."""
        return []

    def setup_notes(self, place: Place, inventory: Inventory) -> dict[str, Any]:
        """What its hooks need of its settings. They find it in `LiveSkills.setup`."""
        return {}

    # Which of them are live, and used.

    def catch_up(self, catalog: Catalog) -> None:
        """Read what the conversation's transcript has gained."""

    def uses(self, place: Place) -> Uses:
        """Its own counts, if it keeps any."""
        return {}

    # Its events. `tss.agents.events` has their kinds.

    def translate(self, event: Event, place: Place) -> None:
        """Put an event into the terms that the handlers know."""

    def earlier_message(self, transcript: str, current: str) -> str:
        return ""

    def routes(self, catalog: Catalog) -> Routes:
        """How its model searches, and loads a skill."""
        raise NotImplementedError

    def opening(self, catalog: Catalog, event: Event) -> Listing | None:
        """What its model reads about skills from this event on. None changes nothing."""
        raise NotImplementedError

    def is_denied(self, skill: Skill, deny_rules: list[str]) -> bool:
        """Whether a conversation's own rules, from its Loaded event, forbid a dormant skill."""
        return False

    def require_permitted(self, place: Place, skill: Skill) -> None:
        """Raise TssError if its model may not read this live skill without asking."""

    # What it has sent and used, for `tss stats`, `tss listing` and doctor.

    def carried(self, catalog: Catalog, inventory: Inventory, *, planned: bool = False) -> Carried:
        """`planned` asks what an install with `catalog.preferences` would give."""
        raise NotImplementedError

    def history(self, place: Place, progress: Progress) -> History:
        raise NotImplementedError

    def removables(self, place: Place, inventory: Inventory, activity: Activity) -> list[Removable]:
        from tss.agents.reports import removables_among

        return removables_among(inventory.skills)

    # Its install.

    def setup(self) -> Setup:
        raise NotImplementedError

    def has_tss(self, place: Place) -> bool:
        """Whether tss is installed for it, in any way. Then pins and mutes are written for it."""
        return os.path.exists(place.receipt)

    def conflicts(self, job: Install) -> list[Problem]:
        """The settings that defeat this install, which may be a dry run."""
        return []

    def problems(self, place: Place, inventory: Inventory) -> list[Problem]:
        """What doctor should say of its settings and files. A failed scan leaves no skills."""
        return []

    def obstacles(self, place: Place, inventory: Inventory, name: str) -> list[Problem]:
        """The settings that keep this skill from its model. The name may be of no skill."""
        return []
