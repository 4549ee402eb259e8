"""What the model is told about the skills that fit a prompt. Every offer stays in the history.

A confident match gets its description, and a possible one its name. docs/offers.md has the rules.
"""

from __future__ import annotations

from tss.common.text import inert, shorten, units
from tss.context.results import entry
from tss.search.evidence import Candidate
from tss.search.fit import Fit
from tss.search.prompts import Prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from tss.search.results import Searchable

OFFER_HEAD = "[tss] Skills that may fit this request. They are only candidates:"
# Names follow on the same line, separated by ", ".
HINT_HEAD = "[tss] Possibly relevant skills: "

# `python -m bench.fit` shows what these thresholds let through, on prompts that were left out.
MIN_NEED = 0.46  # For any text at all: the chance that one of the best hits fits.
CONFIDENT_CHANCE = 0.5
POSSIBLE_CHANCE = 0.015
MAX_SKILLS = 4

MAX_OFFER_CHARS = 900
MAX_HINT_CHARS = 170
# Less of a description is too little to judge by.
MIN_DESCRIPTION_CHARS, MAX_DESCRIPTION_CHARS = 80, 400
# Each prompt adds to an allowance, which offers spend. One share pays for a description.
CHARS_PER_PROMPT, MAX_ALLOWANCE_CHARS = 500, 3000

# What became of a candidate, where `evidence` had no objection. `tss why` prints these.
CONFIDENT = "a confident match"
POSSIBLE = "a possible match"
LISTED = "a confident match, which the listing already describes"
NO_ROOM = "a confident match, with no room for its description"
ALREADY_TOLD = "already offered or used in this conversation"
NO_NEED = "the prompt does not seem to call for a skill"
UNLIKELY = "far behind the best match"
CROWDED_OUT = "likelier skills fill the offer"


class Known:
    """What the model has read already, by skill name."""

    def __init__(
        self,
        *,
        listed: Collection[str] = (),
        told: Collection[str] = (),
        hinted: Collection[str] = (),
    ) -> None:
        self.listed = listed  # Described in the listing.
        self.told = told  # Described in an offer, or invoked.
        self.hinted = hinted


class Offer:
    """What to say for one prompt. `verdicts` has, by name, why each candidate is in or out."""

    def __init__(
        self, fit: Fit, known: Known, *, listing: bool, room_chars: int = MAX_OFFER_CHARS
    ) -> None:
        self.fit = fit
        self.verdicts = {
            candidate.skill.name: _verdict(candidate, position, fit, known)
            for position, candidate in enumerate(fit.candidates)
        }
        self.text = self._fitted_text(min(room_chars, MAX_OFFER_CHARS), listing)

    @property
    def described(self) -> list[Candidate]:
        return self._with(CONFIDENT)

    @property
    def named(self) -> list[Candidate]:
        return self._with(LISTED, NO_ROOM, POSSIBLE)

    def screen_line(self) -> str:
        """For the user, and only for confident matches."""
        names = ", ".join(inert(c.skill.name) for c in self._with(CONFIDENT, LISTED, NO_ROOM))
        return f"tss suggested {names}" if names else ""

    def _with(self, *verdicts: str) -> list[Candidate]:
        return [c for c in self.fit.candidates if self.verdicts[c.skill.name] in verdicts]

    def _fitted_text(self, room_chars: int, listing: bool) -> str:
        """Shorten the descriptions, and then drop them one by one, until the text fits."""
        while True:
            while len(self.named) > 1 and units(hint_line(self.named)) > MAX_HINT_CHARS:
                self.verdicts[self.named[-1].skill.name] = CROWDED_OUT
            hint = hint_line(self.named)
            if not self.described:
                return hint
            for limit in range(MAX_DESCRIPTION_CHARS, MIN_DESCRIPTION_CHARS - 1, -20):
                entries = [_entry(candidate, limit) for candidate in self.described]
                text = "\n".join([OFFER_HEAD, *entries, offer_tail(listing), hint]).rstrip("\n")
                if units(text) <= room_chars:
                    return text
            self.verdicts[self.described[-1].skill.name] = NO_ROOM


def read(skills: Searchable, message: str, find_earlier: Callable[[], str] = str) -> Fit:
    """How the skills fit a message. A short one with no sure match is read with the one before."""
    prompt = Prompt(message)
    alone = Fit(skills, prompt)
    is_settled = any(candidate.chance >= CONFIDENT_CHANCE for candidate in alone.candidates)
    if is_settled or not prompt.may_follow_up() or not (earlier := find_earlier()):
        return alone
    together = Fit(skills, Prompt(message, earlier))
    # A match that owes nothing to the new message had its chance with the earlier one.
    is_new = any(prompt.own_terms & leader.gains.keys() for leader in together.eligible[:1])
    return together if is_new and together.need > alone.need else alone


def allowance(spent_by_prompt: Iterable[int]) -> int:
    """The characters that the next prompt may draw, given what each earlier one drew."""
    left = MAX_ALLOWANCE_CHARS
    for spent in spent_by_prompt:
        left = min(max(left - spent, 0) + CHARS_PER_PROMPT, MAX_ALLOWANCE_CHARS)
    return left


def hint_line(candidates: list[Candidate]) -> str:
    names = ", ".join(dict.fromkeys(inert(candidate.skill.name) for candidate in candidates))
    return HINT_HEAD + names if names else ""


def offer_tail(listing: bool) -> str:
    load = "invoke it with the Skill tool" if listing else "load it with `tss-search --show NAME`"
    return f"If one fits, {load}. If none does, ignore this."


def _verdict(candidate: Candidate, position: int, fit: Fit, known: Known) -> str:
    name = candidate.skill.name
    if candidate.objection:
        return candidate.objection
    if fit.need < MIN_NEED:
        return NO_NEED
    if candidate.chance < POSSIBLE_CHANCE:
        return UNLIKELY
    if position >= MAX_SKILLS:
        return CROWDED_OUT
    if name in known.told:
        return ALREADY_TOLD
    if candidate.chance >= CONFIDENT_CHANCE and name not in known.listed:
        return CONFIDENT
    if name in known.hinted:
        return ALREADY_TOLD
    return LISTED if candidate.chance >= CONFIDENT_CHANCE else POSSIBLE


def _entry(candidate: Candidate, limit_chars: int) -> str:
    skill = candidate.skill
    return entry(skill.name, shorten(inert(skill.description[: 2 * limit_chars]), limit_chars))
