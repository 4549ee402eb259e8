"""What speaks for and against each of the skills that rank best for a prompt."""

from __future__ import annotations

from tss.search.corpus import MAX_IMPACT, Corpus
from tss.search.languages import language_of
from tss.search.prompts import Prompt
from tss.search.results import Hit
from tss.search.sentences import claims_and_disclaimers
from tss.search.terms import terms
from tss.skill import Skill

# Why a skill is not offered, however well it scores. `tss why` prints these.
DISCLAIMED = "its description rules this out"
REFUSED = "the prompt rules it out"
SCATTERED = "the words of its name belong to other phrases here"
NOT_A_TASK = "the prompt asks for a fact, not for work"

MAX_DESCRIPTION_CHARS = 2000
MAX_SCATTERED_WORDS = 8  # A longer prompt gives the score enough else to go by.
MIN_EXCLUSION_SHARE = 0.5
EXCLUSION_WEIGHT = 1.5


class Candidate(Hit):
    """A hit, with the evidence that it fits. `masses` has what each term of the prompt is worth."""

    def __init__(
        self, skill: Skill, row: int, score: float, corpus: Corpus, masses: dict[str, float]
    ) -> None:
        super().__init__(skill, score, weak=False)
        self.row = row
        self.chance = 0.0
        self.objection = ""
        self.trigger = ""  # The part of the prompt that the skill quotes.
        claims, disclaimers = claims_and_disclaimers(skill.description[:MAX_DESCRIPTION_CHARS])
        self.language = language_of(skill.description)
        self.name_terms = set(terms(skill.name.rpartition(":")[2]))
        self.opening_terms = set(terms("".join(claims[:1])))
        self.claimed = {term for term in masses if row in corpus.headliners(term)}
        self.exclusions = [found for text in disclaimers if (found := set(terms(text)))]
        only_disclaimed = set().union(*self.exclusions) - self.claimed

        # What each term adds to the score. One that the description only rules out adds nothing.
        self.gains: dict[str, float] = {}
        for term, mass in masses.items():
            gain = mass * corpus.holders(term).get(row, 0) / MAX_IMPACT
            if term in only_disclaimed:
                self.score = max(self.score - gain, 0.0)
            elif gain:
                self.gains[term] = gain


def objection(
    candidate: Candidate, prompt: Prompt, corpus: Corpus, masses: dict[str, float]
) -> str:
    """Why the skill must not be offered for this prompt, or ""."""
    if (candidate.name_terms & prompt.refused) - masses.keys():
        return REFUSED
    if _is_disclaimed(candidate, masses):
        return DISCLAIMED
    if prompt.asks_for_a_fact and not prompt.own_terms <= candidate.claimed:
        return NOT_A_TASK
    if _is_scattered(candidate, prompt, corpus, masses):
        return SCATTERED
    return ""


def _is_scattered(
    candidate: Candidate, prompt: Prompt, corpus: Corpus, masses: dict[str, float]
) -> bool:
    """As "cold" and "email" are in "cold start of the email worker"."""
    named = candidate.name_terms & masses.keys()
    if prompt.size > MAX_SCATTERED_WORDS or len(named) < 2:
        return False
    if any(map(named.issuperset, prompt.near_pairs())):  # "Batch resize the product images."
        return False
    borrowed = named & borrowed_terms(candidate, prompt, corpus)
    return bool(borrowed) if prompt.is_remark else borrowed == named


def _is_disclaimed(candidate: Candidate, masses: dict[str, float]) -> bool:
    """Whether the prompt is mainly about one of the things that the description rules out.

    Sharing a word with a disclaimer is not enough, since most speak of a skill's close siblings.
    """
    disclaimed = set().union(*candidate.exclusions)
    in_favour = sum(masses[term] for term in candidate.claimed - disclaimed)
    for exclusion in candidate.exclusions:
        matched = exclusion & masses.keys()
        against = sum(masses[term] for term in matched - candidate.claimed)
        share = len(matched) / len(exclusion)
        if share >= MIN_EXCLUSION_SHARE and EXCLUSION_WEIGHT * share * against > in_favour:
            return True
    return False


def borrowed_terms(candidate: Candidate, prompt: Prompt, corpus: Corpus) -> set[str]:
    """The skill's words that the prompt has only in phrases that the skill never uses.

    "Cold" in "cold start" is one, for a skill about cold email.
    """
    known: set[str] = set()
    unknown: set[str] = set()
    for pair in prompt.neighbours:
        if candidate.claimed.isdisjoint(pair):
            continue
        if candidate.claimed.issuperset(pair) or candidate.row in corpus.holders_of_pair(*pair):
            known.update(pair)
        else:
            unknown.update(pair)
    return (unknown - known) & candidate.claimed
