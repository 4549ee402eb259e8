"""What a conversation reads about skills at its start: under stock settings, and with tss."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tss.agents.claude import budget
from tss.agents.claude.budget import HostListing, Window
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.listing import HEADING
from tss.agents.claude.paths import STUB_NAME
from tss.common.text import inert, units
from tss.context.descriptions import line_chars
from tss.context.directory import names_in
from tss.frontmatter import facts_of
from tss.hooks.opening import HOOK_FRAME_CHARS, Opening, Text
from tss.install import stub
from tss.place import Place
from tss.skill import Skill
from tss.stats.layer import Layer, in_force, layer_here, layer_once_installed
from tss.store.pins import pinned_names
from tss.store.preferences import Preferences
from tss.store.view_writer import unsearchable_view

# With the Skill tool denied, the Workflow tool's text grows by this much more than the Skill
# tool's own took (2.1.358). tests/stats/test_cost.py measures it.
NO_LISTING_GROWTH_CHARS = 15_600
CHARS_PER_TOKEN = 4


@dataclass(frozen=True)
class Cost:
    """One window's texts and their sizes in characters. No size counts the listing's heading."""

    window: Window
    budget_chars: int  # Claude Code's own budget for its listing.
    stock: HostListing
    listing: str = ""  # What is listed with tss. The mod's listing holds the rule and the pins.
    note: str = ""  # What SessionStart adds where no mod runs.
    pointer_chars: int = 0  # The note's rule, and the frame around it.
    favourites_chars: int = 0  # The note's descriptions.
    growth_chars: int = 0
    descriptions: dict[str, str] = field(default_factory=dict)  # Those that tss puts in.
    chars_by_skill: dict[str, int] = field(default_factory=dict)  # With tss, if it is named.
    unfitted_pins: tuple[str, ...] = ()  # Pins that are not shown whole.

    @property
    def listing_chars(self) -> int:
        return units(self.listing)

    @property
    def total_chars(self) -> int:
        return self.listing_chars + self.pointer_chars + self.favourites_chars + self.growth_chars

    @property
    def saving_chars(self) -> int:
        """Negative where tss costs more than it saves."""
        return self.stock.chars - self.total_chars

    def stock_chars_of(self, name: str) -> int:
        return units(self.stock.lines[name]) + 1 if name in self.stock.lines else 0


@dataclass(frozen=True)
class Setup:
    """tss as it is installed here, or as it would be."""

    installed: bool
    chosen: Preferences
    layer: Layer


def setup_here(place: Place, discovery: Discovery) -> Setup:
    installed, chosen = in_force(place)
    find_layer = layer_here if installed else layer_once_installed
    return Setup(installed, chosen, find_layer(place, chosen, discovery.layers))


def estimated_tokens(chars: int) -> int:
    return round(chars / CHARS_PER_TOKEN)


def listed_skills(discovery: Discovery) -> list[Skill]:
    """What stock Claude Code lists. A denied skill is refused, but still paid for."""
    if discovery.skills_off:
        return []
    return [skill for skill in discovery.skills if not skill.unlisted and not skill.stub]


def costs(
    place: Place,
    discovery: Discovery,
    chosen: Preferences,
    layer: Layer,
    windows: Sequence[Window] = budget.WINDOWS,
) -> list[Cost]:
    """For each window, from the code that the hooks run."""
    live = unsearchable_view(discovery, listing=chosen.listing)
    with_stub = [skill for skill in discovery.skills if not skill.unlisted]
    if not stub.is_installed(place) and not stub.rival(place, discovery.skills):  # Not yet.
        with_stub.append(Skill(STUB_NAME, "user", "", facts_of(stub.content())["summary"]))
        live.has_stub = True
        live.names_listing_chars += len(f"\n- {STUB_NAME}: …")
    opening = Opening(place, chosen, live)
    skills = listed_skills(discovery)
    pins = pinned_names(place, chosen, live.names)

    def cost_on(window: Window) -> Cost:
        cost = Cost(
            window, opening.host_budget_chars(window), opening.host_listing(skills, window, None)
        )
        if discovery.skills_off:
            return cost
        if layer.name == "mod":
            cost = _with_mod(cost, opening.fitted_listing(skills, window, chosen.budget))
        else:
            capped = opening.host_listing(with_stub if chosen.listing else [], window, chosen.cap)
            note = opening.note() if layer.name == "base" else Text("", {})
            cost = _with_base(cost, capped, note, opening.pointer())
        return replace(
            cost,
            growth_chars=0 if chosen.listing else NO_LISTING_GROWTH_CHARS,
            unfitted_pins=tuple(pin for pin in pins if not _is_whole(live.named(pin), cost)),
        )

    return list(map(cost_on, windows))


def _is_whole(skill: Skill, cost: Cost) -> bool:
    """A pin that does not fit may still get a first sentence, like any other skill."""
    return cost.descriptions.get(skill.name) in (inert(skill.description), skill.listed)


def _with_mod(cost: Cost, fitted: Text) -> Cost:
    listing = fitted.text.removeprefix(f"{HEADING}\n\n")
    chars = {name: units(name.partition(":")[2] or name) + len(", ") for name in names_in(listing)}
    chars.update((name, line_chars(name, text)) for name, text in fitted.descriptions.items())
    return replace(cost, listing=listing, descriptions=fitted.descriptions, chars_by_skill=chars)


def _with_base(cost: Cost, capped: HostListing, note: Text, pointer: str) -> Cost:
    chars = {name: units(line) + 1 for name, line in capped.lines.items()}
    for name, text in note.descriptions.items():
        if not capped.lines.get(name, "").endswith(text):
            chars[name] = chars.get(name, 0) + line_chars(name, text)
    return replace(
        cost,
        listing=capped.text,
        note=note.text,
        pointer_chars=units(pointer) + HOOK_FRAME_CHARS if note.text else 0,
        favourites_chars=units(note.text) - units(pointer) if note.text else 0,
        descriptions=note.descriptions,
        chars_by_skill=chars,
    )
