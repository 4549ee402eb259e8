"""Reading a prompt for what it asks: its clauses, what it rules out, and whether it is a task."""

from __future__ import annotations

from tss.search.languages import language_of
from tss.search.pasted import request_and_pasted
from tss.search.query import MAX_QUERY_CHARS, MAX_REQUEST_CHARS, Word, both_ends, query_of, words_of
from tss.search.terms import chunks, is_unspaced, phrase_term, term, terms, words
from tss.search.vocabulary import (
    COMPLAINTS,
    CONVERSATIONAL,
    COURTESIES,
    FUNCTION_CHARACTERS,
    FUNCTION_WORDS,
    POINTING_WORDS,
    REMARK_OPENERS,
    STOPWORDS,
    WORK_VERBS,
)

MAX_FOLLOW_UP_WORDS = 10  # Stopwords aside.
MAX_EARLIER_CHARS = 600
MAX_TRIGGER_WORDS = 12  # In a longer message, a clause such as "where do I start" is an aside.

_CLAUSE_MARKS = ",.;:!?"
_ALWAYS_A_BREAK = str.maketrans(dict.fromkeys("()—，。；！？、", "\n"))

# What follows these is ruled out, wherever they stand.
_REFUSALS = (
    "do not need",
    "do not touch",
    "do not want",
    "don't need",
    "don't touch",
    "don't want",
    "except",
    "has nothing to do with",
    "instead of",
    "is not about",
    "isn't about",
    "no longer use",
    "no need for",
    "no need to",
    "not about",
    "other than",
    "rather than",
    "stop using",
    "stopped using",
    "without using",
)
# These rule out only at the start of a clause. Elsewhere they state a problem: "it has no tests".
_OPENING_REFUSALS = (
    *("anything but", "avoid using", "do not", "don't", "dont", "forget", "forget about"),
    *("i'm not using", "never", "not", "skip", "we do not use", "we don't use"),
    *("we're not using", "we are not using", "i am not using", "i don't use", "ignore", "without"),
    *("kein", "keine", "no uses", "não use", "ohne", "pas de", "sans", "sem", "sin", "без"),
    "не используй",
)
_NOT_REFUSALS = ("not sure", "don't know", "dont know", "don't forget")
# After one of these, "without" says what is needed: "we can't deploy without Helm".
_INABILITIES = frozenset(["can't", "cannot", "cant", "doesn't", "fails", "won't"])
_UNSPACED_REFUSALS = ("不要用", "不用", "别用", "不需要", "不要")
_UNSPACED_CLOSING_REFUSALS = ("使わない", "使わず", "ではなく", "じゃなく", "말고")
_DETERMINERS = ("a", "all", "an", "any", "my", "our", "the", "these", "this", "those")
_JOINING_WORDS = ("and", "but", "so")

_WISHES = (
    *("how do i", "how do we", "how to ", "i need ", "i want ", "i'd like ", "it needs "),
    *("do a ", "do an ", "need ", "this needs ", "we need ", "we want "),
)
_QUESTIONS_OF_FACT = (
    *("who", "when did", "when was", "when were", "where did", "where is", "where's"),
    *("where are", "where was", "which file", "which folder", "which line", "which branch"),
    *("what file", "what folder", "what line", "did you", "did we", "did i", "did anyone"),
    *("did someone", "has anyone", "why did you", "when is the"),
    *("which files", "which folders", "which lines", "which branches", "what files", "what lines"),
)
# As they read without courtesies: "do you know who ..." asks what "who ..." does.
_LEAD_INS = ("any idea ", "do know ", "do remember ", "i wonder ", "remind me ", "tell me ")
_MAX_ASIDE_WORDS = 2  # "Just curious", "quick question".
_ADVICE_WORDS = ("should", "best", "could", "would", "can", "need")


class Prompt:
    """What a message asks for. A follow-up is read together with the `earlier` message."""

    def __init__(self, text: str, earlier: str = "") -> None:
        request, pasted = request_and_pasted(both_ends(text, MAX_QUERY_CHARS))
        request = both_ends(request, MAX_REQUEST_CHARS)
        self.language = language_of(request)
        self.is_follow_up = bool(earlier)
        plain = _plain_clauses(request)
        self.asks_for_a_fact = _asks_for_a_fact(plain, request)
        self.asks_for_work = any(map(_asks_for_work, plain))
        self.opening_terms = {stem for clause in plain for stem in terms(clause[0])}
        self.is_remark = not self.asks_for_work and all(map(_is_remark, plain))
        wanted, refused = wanted_and_refused(request)
        self.refused = set(terms(refused))
        self.phrases = _phrases(request, wanted)
        own = self._telling_words(wanted)
        self.own_terms = {word.term for word in own if word.text.lower() not in CONVERSATIONAL}
        said = " ".join(clauses(request)).lower().split()
        # Chat is about what was just said or done. Three more words steady a short message's share.
        self.pointing_share = sum(word in POINTING_WORDS for word in said) / (len(said) + 3)

        context, _ = request_and_pasted(both_ends(earlier, MAX_QUERY_CHARS))
        context, _ = wanted_and_refused(both_ends(context, MAX_EARLIER_CHARS))
        asked = own + [w for w in self._telling_words(context) if w.term not in self.refused]
        self.query = query_of(asked, pasted)
        self._asked = f"{wanted}, {context}"
        self.neighbours = _neighbours(self._asked)
        # In words. Chinese and the like give about two terms for each.
        distinct = {word.term for word in self.query.request}
        self.size = len(distinct) - sum(is_unspaced(stem[0]) for stem in distinct) / 2

    def may_follow_up(self) -> bool:
        """Whether it is short, and yet more than "yes" or "thanks"."""
        return bool(self.own_terms) and self.size <= MAX_FOLLOW_UP_WORDS

    def near_pairs(self) -> set[tuple[str, str]]:
        """The terms in one phrase: at most one word apart, not counting "the" and the like."""
        pairs: set[tuple[str, str]] = set()
        for clause in clauses(self._asked):
            stems = _stems(" ".join(w for w in clause.lower().split() if w not in _DETERMINERS))
            for one, middle, other in zip(stems, stems[1:], [*stems[2:], ""]):
                if one and middle:
                    pairs.update([(one, middle), (one, other)])
        return {(one, other) for one, other in pairs if one != other}

    def _telling_words(self, text: str) -> list[Word]:
        """The index drops English function words only. This drops those of other languages."""
        found = words_of(text)
        if self.language == "English" and text.isascii():
            return found
        return [word for word in found if not _is_function_word(word.text.lower())]


def _is_function_word(word: str) -> bool:
    if not is_unspaced(word[0]):
        return word in FUNCTION_WORDS
    return any(char in FUNCTION_CHARACTERS or "ぁ" <= char <= "ゖ" for char in word)


def _phrases(request: str, wanted: str) -> dict[str, str]:
    """The terms of what could be a skill's trigger phrase, each with the words as typed."""
    if len(request.split()) <= MAX_TRIGGER_WORDS:
        found, whole = clauses(wanted.replace(" and ", ", ")), [request]
    else:
        found, whole = _orders_at_either_end(wanted), []
    # "Done" or "do it" is a trigger only when nothing else is said.
    telling = [c for c in found if " " in c and set(c.lower().split()) - STOPWORDS - CONVERSATIONAL]
    return {phrase: text for text in telling + whole if (phrase := phrase_term(text))}


def _orders_at_either_end(text: str) -> list[str]:
    """The first and last clause, unless they open with a stopword, as questions and remarks do."""
    found = _plain_clauses(text)
    return [" ".join(clause) for clause in found[:1] + found[-1:] if terms(clause[0])]


def _neighbours(text: str) -> set[tuple[str, str]]:
    """The terms that stand side by side, with no stopword or punctuation between them."""
    pairs: set[tuple[str, str]] = set()
    for clause in clauses(text):
        stems = _stems(clause)
        pairs.update((a, b) for a, b in zip(stems, stems[1:]) if a and b and a != b)
    return pairs


def _stems(clause: str) -> list[str]:
    """The term of each word in turn, or "" for a word that is no part of a phrase."""
    found = [word.lower() for chunk in chunks(clause) for word in words(chunk)]
    return ["" if _is_function_word(word) or word in COURTESIES else term(word) for word in found]


def clauses(text: str) -> list[str]:
    """The text cut at punctuation and line ends. The dot in `Node.js` cuts nothing."""
    for mark in _CLAUSE_MARKS:
        text = text.replace(f"{mark} ", "\n")
    lines = text.replace(" - ", "\n").translate(_ALWAYS_A_BREAK).replace("’", "'").split("\n")
    return [clause for line in lines if (clause := line.strip().rstrip(_CLAUSE_MARKS))]


def wanted_and_refused(request: str) -> tuple[str, str]:
    """The request without what it rules out, and that part: "no Terraform", "instead of Helm"."""
    halves = [_split_clause(clause) for clause in clauses(request)]
    return ", ".join(half[0] for half in halves), " ".join(half[1] for half in halves).strip()


def _split_clause(clause: str) -> tuple[str, str]:
    if not clause.isascii():
        for marker in _UNSPACED_REFUSALS:
            wanted, found, refused = clause.partition(marker)
            if found:
                return wanted, refused
        for marker in _UNSPACED_CLOSING_REFUSALS:
            refused, found, wanted = clause.partition(marker)
            if found:
                return wanted, refused
    tokens = clause.split()
    lower = clause.lower().split()
    plain = [word for word in lower if word not in COURTESIES]
    if len(plain) == 2 and plain[0] == "no":  # A longer "no ..." tells what is lacking.
        return "", plain[1]
    is_opening = True
    for start, word in enumerate(lower):
        if word == "without" and not _INABILITIES.isdisjoint(lower[:start]):
            break
        if length := _refusal_length(" ".join(lower[start : start + 6]) + " ", is_opening):
            end = _end_of_object(lower, start + length)
            return " ".join(tokens[:start] + tokens[end:]), " ".join(tokens[start + length : end])
        is_opening = word in _JOINING_WORDS or (is_opening and word in COURTESIES)
    return clause, ""


def _refusal_length(text: str, is_opening: bool) -> int:
    """How many words the refusal has that `text` starts with, or 0."""
    markers = _REFUSALS + _OPENING_REFUSALS if is_opening else (*_REFUSALS, "without")
    if not text.startswith(markers) or text.startswith(_NOT_REFUSALS):
        return 0
    return max(len(marker.split()) * text.startswith(f"{marker} ") for marker in markers)


def _end_of_object(tokens: list[str], start: int) -> int:
    """A refusal covers a verb and its object: the words up to the next preposition or the like."""
    has_begun = False
    for at in range(start, len(tokens)):
        if tokens[at] not in STOPWORDS:
            has_begun = True
        elif has_begun and tokens[at] not in (*_DETERMINERS, "or"):
            return at
    return len(tokens)


def _plain_clauses(request: str) -> list[list[str]]:
    """The words of each clause, in lower case and without courtesies."""
    found = [clause.split() for clause in clauses(request.lower())]
    return [rest for tokens in found if (rest := [w for w in tokens if w not in COURTESIES])]


def _asks_for_work(clause: list[str]) -> bool:
    """An order, a wish, or a question such as "why does this fail?"."""
    if clause[0] == "why":
        return not COMPLAINTS.isdisjoint(clause)
    return clause[0] in WORK_VERBS or " ".join(clause[:3]).startswith(_WISHES)


def _is_remark(clause: list[str]) -> bool:
    """Such as "the PDF is in my downloads". One that tells of trouble asks for help with it."""
    return clause[0] in REMARK_OPENERS and not any(
        word in COMPLAINTS or word.endswith("n't") for word in clause
    )


def _asks_for_a_fact(plain: list[list[str]], request: str) -> bool:
    """Whether the whole request is a question such as "who wrote the onboarding flow?"."""
    asked = [c for c in plain if len(c) > _MAX_ASIDE_WORDS or c[0] in WORK_VERBS]
    if len(asked) != 1:
        return False
    question = " ".join(asked[0])
    for lead_in in _LEAD_INS:
        question = question.removeprefix(lead_in)
    if not any(f"{question} ".startswith(f"{opening} ") for opening in _QUESTIONS_OF_FACT):
        return False
    return not any(word in _ADVICE_WORDS for word in request.lower().split()[1:])
