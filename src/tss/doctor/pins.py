"""Pins that do not put their skill in front of Claude."""

from __future__ import annotations

from collections.abc import Iterator

from tss.doctor.codes import Finding, finding
from tss.doctor.survey import Survey
from tss.host.place import Place
from tss.store import preferences


def pin_findings(place: Place, survey: Survey) -> Iterator[Finding]:
    known = {skill.name for skill in survey.skills}
    offered = {skill.name for skill in survey.skills if skill.offered}
    for pin in preferences.load_or_default(place).pins:
        if pin in known and pin not in offered:
            yield finding("pin-hidden", place.preferences, names=[pin], name=pin)
