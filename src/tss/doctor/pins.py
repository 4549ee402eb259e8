"""Pins that do not put their skill in front of Claude."""

from __future__ import annotations

from collections.abc import Iterator

from tss.agents.catalog import Catalog
from tss.agents.reports import Carried
from tss.doctor.codes import Finding, finding
from tss.inventory import Inventory
from tss.stats.pins import review_pins

_CODES = {"hidden": "pin-hidden", "gone": "pin-gone", "does-not-fit": "pin-does-not-fit"}


def pin_findings(catalog: Catalog, inventory: Inventory, carried: Carried) -> Iterator[Finding]:
    for path, error in catalog.marks.unreadable.items():
        yield finding("pins-unreadable", path, reason=error, remedy=error.remedy)
    for pin in review_pins(catalog, inventory, carried):
        if pin.state in _CODES:
            details = {"name": pin.name, "chars": pin.chars, "unpin": pin.unpin_command}
            yield finding(_CODES[pin.state], pin.file, names=[pin.name], files=(), **details)
