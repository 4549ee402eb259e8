"""How likely each skill is to fit a prompt, from two logistic models.

One estimates whether the prompt calls for any of its best hits, and the other which of them.
A new signal for offers goes in `need_signals` or `choice_signals`. `python -m bench.fit` then
prints the weights. docs/offers.md has the method and the measurements.
"""

from __future__ import annotations

from math import exp, log

from tss.search.corpus import RARE_SHARE, Corpus, typical_share
from tss.search.evidence import Candidate as Candidate
from tss.search.evidence import borrowed_terms, objection
from tss.search.prompts import Prompt
from tss.search.query import words_of
from tss.search.rank import name_shares, score, term_masses
from tss.search.results import project_rivals
from tss.search.spelling import split_unknown_words
from tss.search.vocabulary import CONVERSATIONAL, WORK_VERBS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tss.search.results import Searchable

NEED_WEIGHTS = {
    "base": 0.41,
    "score": 3.61,
    "best word": 3.23,
    "share in description": 1.49,
    "share of first sentence": 3.96,
    "name as a phrase": 2.71,
    "name out of context": -2.93,
    "uncommon words": 1.52,
    "points back": -8.0,
    "asks for work": 1.68,
    "remark": -2.72,
    "other language": 1.86,
    "skills": -0.28,
}
CHOICE_WEIGHTS = {"base": -1.48, "lead": 3.45, "margin": 0.97, "name and first sentence": 0.27}
CONFIDENT_CHANCE = 0.5
TRIGGER_CHANCE = 0.9  # Not fitted: the skill's author asked for this very phrase.
OWN_CHANCE = 0.48  # Not fitted: enough to name, but not describe, a skill that `_is_own_job`.

MAX_CANDIDATES = 6
MARGIN_PLACE = 10  # The later hit whose score shows what matches by chance.
LEADERS = 3  # `need` is the chance that one of this many fits.
OWN_SOURCES = ("project", "user")
WHOLE_NAME_SHARE = 0.95  # The index rounds each word's share down.
RIVAL_LEAD = 1.3  # Over the top hit, for a project's skill that does the same job.


class Chance:
    """The skills that rank best for one reading of a prompt, likeliest first."""

    def __init__(self, skills: Searchable, prompt: Prompt) -> None:
        self.prompt = prompt
        self._skills = skills
        self.corpus = corpus = skills.corpus
        split_unknown_words(corpus, prompt.query)
        # Words that no skill holds tell no skill from another, and would sink any other language.
        prompt.query.keep(corpus.holders)
        self.masses = term_masses(corpus, prompt.query)
        scores = score(corpus, prompt.query, self.masses)
        rows = [row for row, value in enumerate(scores) if value]
        rows.sort(key=scores.__getitem__, reverse=True)
        self.later_score = sum(scores[row] for row in rows[MARGIN_PLACE - 1 : MARGIN_PLACE])

        rivals = project_rivals(skills, rows, scores, self.masses)
        for row in rivals:
            scores[row] = RIVAL_LEAD * scores[rows[0]]
        triggers = _triggers(corpus, prompt)
        quoting = sorted(triggers, key=scores.__getitem__, reverse=True)[:MAX_CANDIDATES]
        own = _own_and_named(skills, self.masses, scores)
        self.candidates = [
            Candidate(skills.skill(row), row, scores[row], corpus, self.masses)
            for row in dict.fromkeys(rivals + quoting + rows[:MAX_CANDIDATES] + own)
        ]
        for candidate in self.candidates:
            candidate.trigger = triggers.get(candidate.row, "")
            if not candidate.trigger:
                candidate.objection = objection(candidate, prompt, corpus, self.masses)
        self.candidates.sort(key=lambda candidate: -candidate.score)
        self.eligible = [candidate for candidate in self.candidates if not candidate.objection]
        self.need = 0.0
        if self.eligible:
            self._estimate()

    def prefer_copies(self, names: list[str]) -> None:
        """Where one of these skills is a copy of a candidate, the first such takes its place."""
        waiting = {found.skill.digest: found for found in self.eligible if found.skill.digest}
        for name in names:
            if waiting and name in self._skills.names:
                skill = self._skills.skill(self._skills.names.index(name))
                if skill.digest in waiting and not skill.muted:
                    waiting.pop(skill.digest).skill = skill

    def _estimate(self) -> None:
        self.need = _logistic(NEED_WEIGHTS, need_signals(self))
        for candidate in self.eligible:
            choice = _logistic(CHOICE_WEIGHTS, choice_signals(self, candidate))
            candidate.chance = self.need * choice
        for candidate in self.eligible:
            least = OWN_CHANCE if _is_own_job(candidate, self.prompt) else 0.0
            least = TRIGGER_CHANCE if candidate.trigger else least
            candidate.chance = max(candidate.chance, least)
            self.need = max(self.need, least)
        self.candidates.sort(key=lambda candidate: -candidate.chance)


def read(skills: Searchable, message: str, find_earlier: Callable[[], str] = str) -> Chance:
    """How the skills suit a message. A short one with no sure match is read with the one before."""
    prompt = Prompt(message)
    alone = Chance(skills, prompt)
    is_settled = any(candidate.chance >= CONFIDENT_CHANCE for candidate in alone.candidates)
    if is_settled or not prompt.may_follow_up() or not (earlier := find_earlier()):
        return alone
    together = Chance(skills, Prompt(message, earlier))
    # A match that owes nothing to the new message had its chance with the earlier one.
    is_new = any(prompt.own_terms & leader.gains.keys() for leader in together.eligible[:1])
    return together if is_new and together.need > alone.need else alone


def need_signals(chance: Chance) -> dict[str, float]:
    """What tells a request that a skill serves from plain chat."""
    best, prompt = chance.eligible[0], chance.prompt
    gains = [gain for leader in chance.eligible[:LEADERS] for gain in leader.gains.values()]
    borrowed = borrowed_terms(best, prompt, chance.corpus) & best.name_terms
    is_side_by_side = any(best.name_terms.issuperset(pair) for pair in prompt.neighbours)
    uncommon = sum(typical_share(term) == RARE_SHARE for term in prompt.own_terms)
    return {
        "base": 1.0,
        "score": _log(best.score),
        "best word": max(gains, default=0.0),
        "share in description": len(best.claimed) / (prompt.size + 1),
        # Common words score little, and yet "code review" is all that some skills are about.
        "share of first sentence": len(best.opening_terms & best.claimed)
        / (len(best.opening_terms) + 1),
        "name as a phrase": float(best.name_terms <= best.claimed and is_side_by_side),
        "name out of context": sum(chance.masses[term] for term in borrowed),
        "uncommon words": log(1 + uncommon),
        "points back": prompt.pointing_share,
        "asks for work": float(prompt.asks_for_work),
        "remark": float(prompt.is_remark),
        # Across languages only names match, and a name is seldom said in passing.
        "other language": float(prompt.language != best.language),
        "skills": log(chance.corpus.size),
    }


def choice_signals(chance: Chance, candidate: Candidate) -> dict[str, float]:
    """What tells the skill that a request means from the other hits."""
    rival = max((other.score for other in chance.eligible if other is not candidate), default=0.0)
    opening = candidate.name_terms | candidate.opening_terms
    return {
        "base": 1.0,
        "lead": _log(candidate.score) - _log(rival),
        "margin": _log(candidate.score) - _log(chance.later_score),
        "name and first sentence": sum(candidate.gains.get(term, 0.0) for term in sorted(opening)),
    }


def _own_and_named(skills: Searchable, masses: dict[str, float], scores: list[float]) -> list[int]:
    """The rows of the user's own skills whose whole name the prompt has, wherever they rank."""
    shares = name_shares(skills.corpus, masses)
    named = [row for row, share in shares.items() if share > WHOLE_NAME_SHARE]
    named.sort(key=scores.__getitem__, reverse=True)
    return [row for row in named[:MAX_CANDIDATES] if skills.skill(row).source in OWN_SOURCES]


def _is_own_job(candidate: Candidate, prompt: Prompt) -> bool:
    """Whether the prompt orders the work that one of the user's own skills is named for.

    People write skills for their routine jobs, whose words are too common to score: "add an
    endpoint" for `new-endpoint`, "commit these changes" for `commit`.
    """
    if candidate.skill.source not in OWN_SOURCES:
        return False
    named = words_of(candidate.skill.name.rpartition(":")[2])
    subject = {w.term for w in named if w.text not in WORK_VERBS and w.text not in CONVERSATIONAL}
    is_order = prompt.asks_for_work or not prompt.opening_terms.isdisjoint(candidate.name_terms)
    subject = subject or candidate.name_terms
    if not (is_order and subject and subject <= prompt.own_terms):
        return False
    return len(subject) == 1 or any(map(subject.issuperset, prompt.near_pairs()))


def _triggers(corpus: Corpus, prompt: Prompt) -> dict[int, str]:
    """The rows that quote the request, or a clause of it, each with those words."""
    return {row: text for term, text in prompt.phrases.items() for row in corpus.holders(term)}


def _log(score: float) -> float:
    return log(score + 0.05)  # About the score of one common word in a skill's body.


def _logistic(weights: dict[str, float], signals: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(weight * signals[name] for name, weight in weights.items())))
