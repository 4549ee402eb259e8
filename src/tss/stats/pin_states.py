"""Every pin that counts here, with what it costs and whether the model gets to read it."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass
from typing import Literal

from tss.agents.catalog import Catalog
from tss.agents.reports import Carried
from tss.common.text import inert, units
from tss.context import listing
from tss.context.routes import entry
from tss.inventory import Inventory
from tss.store import index_file

# "other-project": the user pinned another project's skill, or another agent's, which is no fault.
State = Literal["shown", "other-project", "does-not-fit", "hidden", "hooks-off", "gone"]
_PROBLEMS = {
    "does-not-fit": "pinned, but the whole description does not fit in the budget. Make room "
    "with `{unpin}`, or raise the budget with `tss install --budget N`.",
    "hidden": "pinned, but the model may not be shown it. `tss doctor NAME` says why, and "
    "`{unpin}` removes the pin.",
    "hooks-off": "pinned, but nothing of tss runs here that could show it. `tss doctor` says why.",
    "gone": "pinned, but no skill here has that name. Install it, or remove the pin with "
    "`{unpin}`.",
}


@dataclass
class Pin:
    name: str
    scope: Literal["user", "project"]
    file: str
    state: State = "gone"
    chars: int = 0  # Of its whole line in the listing, whether that fits or not.

    @property
    def unpin_command(self) -> str:
        options = ["--project"] if self.scope == "project" else []
        if self.name.startswith("-"):
            options.append("--")
        return shlex.join(["tss", "unpin", *options, self.name])

    @property
    def problem(self) -> str:
        """What is wrong and what to do about it, or ""."""
        return _PROBLEMS.get(self.state, "").format(unpin=self.unpin_command)


def review_pins(catalog: Catalog, inventory: Inventory, carried: Carried) -> list[Pin]:
    """In the order in which they are given room."""
    marks = {(mark.text, mark.file): mark for mark in catalog.marks.written["pins"]}
    pins, planned = [Pin(m.text, m.scope, m.file) for m in marks.values()], carried.planned
    known = {skill.name for skill in inventory.skills}
    live = {s.name: s for s in inventory.skills if s.is_live(listing=catalog.preferences.listing)}
    elsewhere = set() if known.issuperset(catalog.marks.pins) else _skills_elsewhere(catalog)

    def state_of(pin: Pin) -> State:
        if pin.name not in known:
            return "other-project" if pin.scope == "user" and pin.name in elsewhere else "gone"
        if pin.name not in live:
            return "hidden"
        if planned.gave_way.get(pin.name, listing.COPY) != listing.COPY:
            return "does-not-fit"
        return "shown" if planned.text or pin.name in planned.described else "hooks-off"

    for pin in pins:
        pin.state = state_of(pin)
        if skill := live.get(pin.name):
            pin.chars = units(entry(skill, inert(skill.description), catalog.routes())) + 1
    return pins


def _skills_elsewhere(catalog: Catalog) -> set[str]:
    """The names of the skills that the index has seen in any project, and that still exist."""
    return {
        entry["name"]
        for path, entry in index_file.load(catalog.place).index.files.items()
        if not path.startswith(catalog.place.config + os.sep) and os.path.exists(path)
    }
