"""What speaks for and against each of the skills that rank best for a prompt."""

from __future__ import annotations

from tss.search.corpus import MAX_IMPACT, Corpus
from tss.search.languages import LATIN_LANGUAGES, language_of
from tss.search.prompts import Prompt, looks_english
from tss.search.sentences import claims_and_disclaimers
from tss.search.terms import terms
from tss.search.vocabulary import CONVERSATIONAL, ORDINARY_WORDS_BY_LANGUAGE, WORK_VERBS
from tss.skill import Skill

MAX_DESCRIPTION_CHARS = 2000
STRESSED_SHARE = 0.5  # Of the top impact: about that of a word which a description has twice.
MIN_SUBJECT_TERMS = 3
MIN_SUBJECT_CHARS = 12  # Two words, or one long one. The ordinary words of a language are short.

# Why a skill is not offered, however well it scores. `tss why` prints these.
DISCLAIMED = "its description rules this out"
REFUSED = "the prompt rules it out"
OTHER_NAMED = "the prompt names another skill"
NO_SUBJECT = "it shares only words that any request might have"


class Candidate:
    """A hit, with the evidence for it. `masses` has what each term of the prompt is worth."""

    def __init__(
        self, skill: Skill, row: int, score: float, corpus: Corpus, masses: dict[str, float]
    ) -> None:
        self.skill = skill
        self.score = score
        self.chance = 0.0
        self.objection = ""
        self.trigger = ""  # The part of the prompt that the skill quotes.
        claims, disclaimers = claims_and_disclaimers(skill.description[:MAX_DESCRIPTION_CHARS])
        self.language = language_of(skill.description)
        self.name_terms = set(terms(skill.name.rpartition(":")[2]))
        self.opening_terms = set(terms("".join(claims[:1])))
        # Of the prompt's terms: those in the name or description, and those in a disclaimer.
        self.claimed = {term for term in masses if row in corpus.headliners(term)}
        self.disclaimed = masses.keys() & set(terms(" ".join(disclaimers)))
        # What each term adds to the score.
        self.gains = {
            term: mass * impact / MAX_IMPACT
            for term, mass in masses.items()
            if (impact := corpus.holders(term).get(row))
        }

    def gain_from(self, terms: set[str]) -> float:
        return sum(gain for term, gain in self.gains.items() if term in terms)


def objection(candidate: Candidate, prompt: Prompt, masses: dict[str, float]) -> str:
    """Why the skill must not be offered for this prompt, or ""."""
    if (candidate.name_terms & prompt.refused) - masses.keys():
        return REFUSED
    # Sharing a word with a disclaimer is not enough, since most speak of close siblings.
    against = sum(masses[term] for term in candidate.disclaimed - candidate.claimed)
    in_favour = sum(masses[term] for term in candidate.claimed - candidate.disclaimed)
    if against > in_favour:
        return DISCLAIMED
    return "" if _shares_subject(candidate, prompt, masses) else NO_SUBJECT


def _shares_subject(candidate: Candidate, prompt: Prompt, masses: dict[str, float]) -> bool:
    """Whether the prompt has something that the skill is about.

    The score knows which English words are common. To it, every other word looks rare.
    """
    claimed = candidate.claimed
    if claimed & candidate.name_terms:
        return True
    if prompt.is_english or looks_english(candidate.skill.description):
        return not prompt.is_bare and any(map(str.isascii, candidate.gains))
    if candidate.language not in LATIN_LANGUAGES and any(map(str.isascii, claimed)):
        return True  # Latin letters in another script name a tool or a format.
    in_opening = claimed & candidate.opening_terms
    if candidate.language not in ORDINARY_WORDS_BY_LANGUAGE:
        return sum(map(len, in_opening)) >= MIN_SUBJECT_CHARS
    # `Prompt` has left out the listed words. Of the rest, one said in passing is not enough.
    is_stressed = any(candidate.gains[term] >= STRESSED_SHARE * masses[term] for term in claimed)
    is_most_of_prompt = 2 * len(set("".join(in_opening))) > len(set("".join(prompt.own_terms)))
    return is_stressed or is_most_of_prompt or len(claimed) >= MIN_SUBJECT_TERMS


def is_own_job(candidate: Candidate, prompt: Prompt) -> bool:
    """Whether the prompt orders the work that one of the user's own skills is named for.

    People write skills for their routine jobs, whose words are too common to score: "add an
    endpoint" for `new-endpoint`, "commit these changes" for `commit`.
    """
    if not is_own(candidate.skill):
        return False
    name = candidate.skill.name.rpartition(":")[2].replace("_", "-").split("-")
    telling = [word for word in name if word not in WORK_VERBS and word not in CONVERSATIONAL]
    subject = set(terms(" ".join(telling))) or candidate.name_terms
    if not (
        prompt.gives_an_order(candidate.name_terms) and subject and subject <= prompt.own_terms
    ):
        return False
    return len(subject) == 1 or any(map(subject.issuperset, prompt.query.pair_weights()))


def is_own(skill: Skill) -> bool:
    return skill.source in ("project", "user")
