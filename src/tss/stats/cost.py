"""What skills cost in every request: under stock settings, and with tss and all that it adds."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass

from tss.common.stamps import Watch
from tss.common.text import units
from tss.context import favourites
from tss.context.wording import pointer
from tss.host import budget
from tss.host.budget import Listing, Window
from tss.host.discovery import Discovery
from tss.host.frontmatter import facts_of
from tss.host.place import STUB_NAME, Place
from tss.host.settings import Layer, effective, merged, read_layers, user_layer
from tss.host.usage import by_use, skill_usage
from tss.install import entries, stub
from tss.skill import Skill
from tss.store import preferences
from tss.store.preferences import Preferences
from tss.store.view import LiveSkills
from tss.store.view_writer import view_bytes

# The label and the tags that the host puts around a hook's text.
HOOK_FRAME_CHARS = 75
# With the Skill tool denied, the Workflow tool's text grows by this much more than the Skill
# tool's own took (2.1.358). tests/stats/test_cost.py measures it.
NO_LISTING_GROWTH_CHARS = 15_600
CHARS_PER_TOKEN = 4


@dataclass(frozen=True)
class Cost:
    """One window's figures, in characters."""

    window: Window
    budget_chars: int
    stock: Listing
    capped: Listing  # The stub skill's line included. Empty under --no-listing.
    pointer_chars: int
    favourites_chars: int
    growth_chars: int

    @property
    def total_chars(self) -> int:
        return self.capped.chars + self.pointer_chars + self.favourites_chars + self.growth_chars

    @property
    def saving_chars(self) -> int:
        """Negative where tss costs more than it saves."""
        return self.stock.chars - self.total_chars


def estimated_tokens(chars: int) -> int:
    return round(chars / CHARS_PER_TOKEN)


def in_force(place: Place) -> tuple[bool, Preferences]:
    """Whether tss is installed, and its options as the settings have them now."""
    chosen = preferences.load_or_default(place)
    values = user_layer(read_layers(place)).values
    if not entries.our_hooks(values):
        return False, chosen
    chosen.cap = int(values.get(entries.CAP, budget.STOCK_CAP))
    chosen.listing = entries.DENY_LISTING not in entries.rules_in(values, "deny")
    return True, chosen


def listed_skills(discovery: Discovery) -> list[Skill]:
    """What stock Claude Code lists. A denied skill is refused, but still paid for."""
    return [skill for skill in discovery.skills if not skill.unlisted and not skill.stub]


def costs(place: Place, discovery: Discovery, preferences: Preferences) -> list[Cost]:
    """For each window. A budget or a project's cap that tss does not set holds on both sides."""
    layers = read_layers(place)
    skills, used = listed_skills(discovery), by_use(skill_usage(place))
    outranking = _positive(
        effective([one for one in layers if one.scope != "user"], entries.CAP)[0]
    )
    stock_cap, cap = (
        int(outranking or budget.STOCK_CAP),
        int(outranking or preferences.cap or budget.STOCK_CAP),
    )

    has_stub = not stub.rival(place, discovery.skills)
    stubs = [Skill(STUB_NAME, "user", "", facts_of(stub.content())["summary"])] * has_stub
    with_tss = [*stubs, *skills] if preferences.listing else []
    favourite_text = _favourites(discovery, preferences, used)

    found = []
    for window in budget.WINDOWS:
        budget_chars = _budget_chars(window, layers)
        cost = Cost(
            window,
            budget_chars,
            stock=budget.fit(skills, cap=stock_cap, budget_chars=budget_chars, by_use=used),
            capped=budget.fit(with_tss, cap=cap, budget_chars=budget_chars, by_use=used),
            pointer_chars=units(pointer(preferences.listing, has_stub)) + HOOK_FRAME_CHARS,
            favourites_chars=units(favourite_text) + 1 if favourite_text else 0,
            growth_chars=0 if preferences.listing else NO_LISTING_GROWTH_CHARS,
        )
        found.append(cost)
    return found


def _positive(value: object) -> float:
    """`value` as a number above 0, or 0."""
    try:
        number = float(str(value))
    except ValueError:
        return 0
    return min(number, 1e12) if number > 0 else 0


def _budget_chars(window: Window, layers: Sequence[Layer]) -> int:
    fixed = {**os.environ, **merged(layers, "env")}.get("SLASH_COMMAND_TOOL_CHAR_BUDGET")
    fraction = _positive(effective(layers, "skillListingBudgetFraction")[0])
    return int(_positive(fixed)) or window.budget_chars(fraction or budget.STOCK_FRACTION)


def _favourites(discovery: Discovery, preferences: Preferences, used: Sequence[str]) -> str:
    """The hook's own choice, over a view made in memory, since a dry run has none on disk."""
    wanted = {*preferences.pins, *used}
    skills = [
        skill
        for skill in discovery.skills
        if skill.is_live(listing=preferences.listing) and wanted & {skill.name, skill.alias}
    ]
    offered = {skill.name: skill for skill in skills}
    content = view_bytes(
        "", skills, offered, Watch(), base=None, base_path="", overlay=b"", listing=True
    )
    return favourites.as_text(
        favourites.choose(LiveSkills(io.BytesIO(content)), preferences.pins, used)
    )
