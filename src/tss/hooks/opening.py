"""What a conversation begins with: the mod's fitted listing, or the settings hooks' note.

This gathers what `tss.context` needs to decide. `tss listing` and `tss stats` use it too, so that
they show the very text that the hooks send.
"""

from __future__ import annotations

import os

from tss.agents.claude import budget
from tss.agents.claude.budget import HostListing, Window
from tss.agents.claude.listing import HEADING
from tss.agents.claude.paths import is_stub, stub_path
from tss.agents.claude.usage import by_use, skill_usage
from tss.common.text import flatten, inert, units
from tss.context import listing, note
from tss.context.listing import Candidates
from tss.context.rule import Routes, rule
from tss.place import Place
from tss.store.pins import pinned_names
from tss.store.preferences import Preferences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tss.skill import Skill, Source
    from tss.store.view import LiveSkills

RECENT_SKILLS = 8
HOOK_FRAME_CHARS = 75  # The label and the tags that Claude Code puts around a hook's text.


class Text:
    """A text for the model, and the description that it shows for each skill."""

    def __init__(self, text: str, descriptions: dict[str, str]) -> None:
        self.text = text
        self.descriptions = descriptions


class Opening:
    def __init__(self, place: Place, chosen: Preferences, live: LiveSkills | None) -> None:
        """`live` is None while the index is being rebuilt."""
        self.place = place
        self.chosen = chosen
        self.live = live
        self.has_stub = live.has_stub if live else is_stub(stub_path(place))
        self.mod_fits_listing = chosen.mod and chosen.wants_fitted_listing
        self._usage: dict[str, tuple[int, int]] | None = None

    def usage(self) -> dict[str, tuple[int, int]]:
        """Read once, since the file that holds it grows to megabytes."""
        if self._usage is None:
            self._usage = skill_usage(self.place)
        return self._usage

    def rule(self) -> str:
        routes = Routes(
            skill_tool=self.chosen.listing,
            stub=self.has_stub,
            bin_folder=self.place.bin,
            languages=self.live.languages if self.live else ["English"],
        )
        return rule(routes)

    def _candidates(
        self, sources: dict[str, Source], skill_of: Callable[[str], Skill]
    ) -> Candidates:
        usage = self.usage()
        aliases = self.live.aliases if self.live else {}
        latest = sorted(by_use(usage), key=lambda name: -usage[name][1])
        recent = [name for name in (aliases.get(one, one) for one in latest) if name in sources]
        pins = pinned_names(self.place, self.chosen, list(sources))
        return Candidates(sources, skill_of, pins=pins, recent=recent[:RECENT_SKILLS])

    # Claude Code's own listing.

    def host_budget_chars(self, window: Window) -> int:
        fixed = self.live.fixed_budget_chars if self.live else 0
        fixed = fixed or int(budget.positive(os.environ.get(budget.BUDGET_VARIABLE)))
        fraction = self.live.budget_fraction if self.live else 0
        return fixed or window.budget_chars(fraction or budget.STOCK_FRACTION)

    def host_listing(self, skills: list[Skill], window: Window, cap: int | None) -> HostListing:
        """What Claude Code lists under the user's `cap`. With None, that is the stock listing."""
        outranking = self.live.outranking_cap if self.live else 0
        return budget.fit(
            skills,
            cap=outranking or cap or budget.STOCK_CAP,
            budget_chars=self.host_budget_chars(window),
            by_use=by_use(self.usage()),
        )

    # With the mod.

    def needs_rule(self, skills: list[Skill], window: Window) -> bool:
        """Whether a conversation that began with these skills was told to search."""
        return self.rule() in self.fitted_listing(skills, window, self.chosen.budget).text

    def fitted_listing(
        self,
        skills: list[Skill],
        window: Window,
        budget_chars: int,
        heading: str = HEADING,
        *,
        with_rule: bool = True,
    ) -> Text:
        """The listing of `skills`, within the budget and never larger than the stock one."""
        stock = self.host_listing(skills, window, None)
        stock_chars = units(heading) + len("\n\n") + stock.chars
        usable = {skill.name: skill for skill in skills if not skill.denied}
        if not stock.dropped and stock_chars <= budget_chars:
            lines = [_stock_line(stock.lines[name], skill) for name, skill in usable.items()]
            texts = {name: skill.listed for name, skill in usable.items() if skill.listed}
            return Text("\n".join([heading, "", *lines]), texts)

        head = [heading, "", self.rule()] if with_rule else [heading, ""]
        budget_chars = min(budget_chars, stock_chars)
        if listing.room_under(head, budget_chars) < 0:  # The user has given stock next to no room.
            return Text("\n".join([heading, "", *(stock.lines[name] for name in usable)]), {})
        sources = {name: skill.source for name, skill in usable.items()}
        candidates = self._candidates(sources, usable.__getitem__)
        shown = listing.describe(candidates, listing.room_under(head, budget_chars))
        return Text(listing.fitted(head, candidates, shown, budget_chars), shown)

    def expected_descriptions(self) -> set[str]:
        """The skills that `fitted_listing` is going to describe. It reads only those."""
        if self.live is None:
            return set()
        candidates = self._candidates(self.live.sources(), self.live.named)
        room_chars = listing.room_under([HEADING, "", self.rule()], self.chosen.budget)
        return set(listing.describe(candidates, room_chars))

    # Without it.

    def pointer(self) -> str:
        """The rule as a subagent's hook gives it. Under `--no-cap`, a failure gives plain stock."""
        return self._wrapped([self.rule()])

    def note(self) -> Text:
        """What SessionStart adds to Claude Code's listing: the rule, and some descriptions."""
        if self.live is None:
            return Text(self.pointer(), {})
        in_listing = self._described_by_host(self.live)
        sources = {n: source for n, source in self.live.sources().items() if n not in in_listing}
        room_chars = self.chosen.budget - len(self.pointer()) - HOOK_FRAME_CHARS
        if self.chosen.listing:
            room_chars -= len(HEADING) + len("\n\n") + self.live.names_listing_chars
            room_chars -= sum(map(units, in_listing.values()))
        shown = note.describe(self._candidates(sources, self.live.named), room_chars)
        text = self._wrapped([self.rule(), *note.description_lines(shown)])
        return Text(text, {**in_listing, **shown} if text else in_listing)

    def _wrapped(self, lines: list[str]) -> str:
        if not self.mod_fits_listing:
            return "\n".join(lines)
        return note.for_the_mod_to_drop("\n".join(lines)) if self.chosen.cap else ""

    def _described_by_host(self, live: LiveSkills) -> dict[str, str]:
        """The descriptions that Claude Code lists whole, on its default model."""
        cap = live.outranking_cap or self.chosen.cap or budget.STOCK_CAP
        if cap == 1 or not self.chosen.listing:
            return {}
        skills = live.listed()
        lines = self.host_listing(skills, budget.DEFAULT_WINDOW, cap).lines
        return {s.name: s.listed for s in skills if s.listed and lines[s.name].endswith(s.listed)}


def _stock_line(line: str, skill: Skill) -> str:
    """As Claude Code writes it, unless the text would pass for a note from tss."""
    if skill.source == "builtin" or inert(line) == flatten(line):
        return line
    return inert(line)
