"""`tss pin` and `tss unpin`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from tss.cli import loading
from tss.cli.arguments import Name
from tss.cli.completion import complete_pin
from tss.cli.console import err, paragraph
from tss.common.errors import TssError
from tss.common.locking import Lock
from tss.doctor.visibility import obstacles
from tss.host.access import aliases_of
from tss.host.place import Place
from tss.search.names import resolve, resolve_one
from tss.stats.cost import costs, setup_here
from tss.stats.layer import in_force
from tss.store import preferences
from tss.store.lookup import named
from tss.store.preferences import Preferences


@contextmanager
def _editing(place: Place) -> Iterator[Preferences]:
    """Under a lock, so that two pins made at once both count."""
    try:
        with Lock(os.path.join(place.cache, "pins.lock"), wait_s=10):
            chosen = preferences.load(place)
            before = chosen.pins
            yield chosen
            if chosen.pins != before:
                preferences.save(place, chosen)
    except OSError as error:
        raise TssError(
            f"Cannot write {place.short(place.preferences)}: {error.strerror}.",
            remedy="Make that folder writable, or free some space, and try again.",
        ) from None


def pin(name: Name) -> None:
    """Keep a skill's description in front of Claude.

    Each conversation starts with the pinned skills, then the most used, within 1,500 characters.
    Pins survive a re-install.
    """
    place = Place.here()
    catalogue = loading.skills_here(place)
    skill = named(name, catalogue.discovery.skills)[0]
    if skill.name not in catalogue.live.names:
        causes = obstacles(place, skill, preferences.load_or_default(place))
        why = causes[0].message if causes else "It is the skill that tss itself searches with."
        raise TssError(
            f"{skill.name} cannot be offered to Claude, so it was not pinned. {why}",
            remedy=causes[0].remedy if causes else "Pin one of the skills in `tss list`.",
        )
    with _editing(place) as chosen:
        is_new = skill.name not in chosen.pins
        chosen.pins += (skill.name,) * is_new
    paragraph(f"Pinned {skill.name}." if is_new else f"{skill.name} is already pinned.")

    setup = setup_here(place, catalogue.discovery)
    cost = costs(place, catalogue.discovery, setup.chosen, setup.layer)[-1]
    if skill.name in cost.unfitted_pins:
        paragraph(
            "It will not fit: earlier pins leave too little room. Claude sees it once you "
            "`tss unpin` one of them.",
            label="warning: ",
            label_style="yellow",
            console=err,
        )
    if not in_force(place)[0]:
        paragraph("Pins take effect after `tss install`.", label="note: ", console=err)


def unpin(
    name: Annotated[str, typer.Argument(metavar="NAME", hidden=True, autocompletion=complete_pin)],
) -> None:
    """Remove a pin, even if the skill is gone."""
    place = Place.here()
    pins = preferences.load(place).pins
    skills = [] if name in pins else loading.skills_here(place).discovery.skills
    aliases = aliases_of(skills)
    # An exact name means that skill, pinned or not. A looser one means whichever is pinned.
    names = sorted({*pins, *(skill.name for skill in skills)})
    pinned = [found for found in resolve(name, names, aliases) if found in pins]
    meant = pinned[0] if len(pinned) == 1 else resolve_one(name, names, aliases)
    if meant not in pins:
        others = f" The pins are: {', '.join(pins)}." if pins else ""
        paragraph(f"{meant} is not pinned.{others}")
        return
    with _editing(place) as chosen:
        chosen.pins = tuple(pin for pin in chosen.pins if pin != meant)
    paragraph(f"Unpinned {meant}.")
