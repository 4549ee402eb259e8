"""Every pin that counts here, with what it costs and whether Claude gets to read it."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass, field
from typing import Literal

from tss.agents.claude.budget import DEFAULT_WINDOW
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import is_inside
from tss.common.errors import TssError
from tss.common.text import inert
from tss.context.descriptions import line_chars
from tss.place import Place
from tss.stats.cost import costs, setup_here
from tss.store import index_file, preferences
from tss.store.pins import project_files, read_project_pins
from tss.store.preferences import Preferences

Scope = Literal["user", "project"]
State = Literal[
    "shown",
    "does-not-fit",
    "hidden",  # The skill is here, but Claude may not be shown it.
    "hooks-off",  # Settings keep every hook from running, and the mod too.
    "gone",  # No skill here has the name.
    "other-project",  # The user pinned another project's skill, which is no fault.
]


@dataclass
class Pin:
    name: str
    scope: Scope
    file: str
    state: State = "gone"
    chars: int = 0  # Of its whole line in the listing, whether that fits or not.

    @property
    def unpin_command(self) -> str:
        options = ["--project"] if self.scope == "project" else []
        if self.name.startswith("-"):
            options.append("--")
        return shlex.join(["tss", "unpin", *options, self.name])


@dataclass
class Pins:
    pins: list[Pin] = field(default_factory=list)  # In the order in which they are given room.
    unreadable: dict[str, TssError] = field(default_factory=dict)  # Project files, by path.


def stored_pins(place: Place, chosen: Preferences) -> Pins:
    """The pins as they are written down. `review_pins` adds their states and costs."""
    found = Pins([Pin(name, "user", place.preferences) for name in chosen.pins])
    for path in project_files(place):
        try:
            names = dict.fromkeys(read_project_pins(place, path))
        except TssError as error:
            found.unreadable[path] = error
        else:
            found.pins += [Pin(name, "project", path) for name in names]
    return found


def review_pins(place: Place, discovery: Discovery) -> Pins:
    found = stored_pins(place, preferences.load_or_default(place))
    if not found.pins:
        return found
    setup = setup_here(place, discovery)
    [cost] = costs(place, discovery, setup.chosen, setup.layer, [DEFAULT_WINDOW])
    known = {skill.name for skill in discovery.skills}
    live = {s.name: s for s in discovery.skills if s.is_live(listing=setup.chosen.listing)}
    elsewhere = set()
    if not known.issuperset(setup.chosen.pins):
        elsewhere = _skills_of_projects(place)

    def state_of(pin: Pin) -> State:
        if pin.name not in known:
            return "other-project" if pin.scope == "user" and pin.name in elsewhere else "gone"
        if pin.name not in live:
            return "hidden"
        if setup.layer.name == "none":
            return "hooks-off"
        return "does-not-fit" if pin.name in cost.unfitted_pins else "shown"

    for pin in found.pins:
        pin.state = state_of(pin)
        if pin.name in live:
            pin.chars = line_chars(pin.name, inert(live[pin.name].description))
    return found


def _skills_of_projects(place: Place) -> set[str]:
    """The names of the skills that the index has seen in any project, and that still exist."""
    return {
        entry["name"]
        for path, entry in index_file.load(place).index.files.items()
        if ".claude" in path.split(os.sep)
        and not is_inside(path, place.config)
        and os.path.exists(path)
    }
