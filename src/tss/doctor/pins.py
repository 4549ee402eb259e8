"""Pins that do not put their skill in front of Claude."""

from __future__ import annotations

from collections.abc import Iterator

from tss.doctor.codes import Finding, finding
from tss.doctor.survey import Survey
from tss.place import Place
from tss.stats.pins import review_pins

_CODES = {"hidden": "pin-hidden", "gone": "pin-gone", "does-not-fit": "pin-does-not-fit"}


def pin_findings(place: Place, survey: Survey) -> Iterator[Finding]:
    review = review_pins(place, survey.discovery)
    for path, error in review.unreadable.items():
        yield finding("pins-unreadable", path, reason=error, remedy=error.remedy)
    for pin in review.pins:
        if pin.state in _CODES:
            details = {"name": pin.name, "chars": pin.chars, "unpin": pin.unpin_command}
            yield finding(_CODES[pin.state], pin.file, names=[pin.name], files=(), **details)
