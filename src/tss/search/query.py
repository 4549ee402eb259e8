"""Reading a query or a prompt: its words, how much each counts, and `+word` and `-word`."""

from __future__ import annotations

from tss.search.terms import chunks, parts, term, words
from tss.search.vocabulary import CONVERSATIONAL, STOPWORDS

# Of a longer text, the start and the end are read: that is where people put the request.
MAX_QUERY_CHARS = 200_000
MAX_REQUEST_CHARS = 3_000
MAX_PASTED_CHARS = 1_500
MAX_LINES_AT_EACH_END = 100

MAX_TERMS = 150
MAX_PAIRS = 200

CONVERSATIONAL_WEIGHT = 0.5
PART_WEIGHT = 0.3
PAIR_WEIGHT = 0.5
GAPPED_PAIR_WEIGHT = 0.1
PASTED_WEIGHT = 0.5
# However much is pasted, it weighs in all this share of the request, or of so many terms when
# the request is as bare as "fix this".
PASTED_SHARE, LEAST_REQUEST_TERMS = 0.5, 5
# A word counts for less the deeper it lies in the request: three quarters at this depth, and
# never less than half.
FADING_TERMS = 30

_CODE_MARKS = dict.fromkeys(map(ord, '{}[]()<>=;:_/\\|$@*&"0123456789'))


class Word:
    __slots__ = ("required", "term", "text", "weight")

    def __init__(self, text: str, term: str, weight: float = 1.0, required: bool = False) -> None:
        self.text = text
        self.term = term
        self.weight = weight
        self.required = required


class Query:
    __slots__ = ("excluded", "pasted", "request")

    def __init__(self, request: list[Word], pasted: list[Word], excluded: list[list[str]]) -> None:
        self.request = request  # In order, without stopwords.
        self.pasted = pasted  # From code and logs.
        self.excluded = excluded  # The terms of each `-word`: `-react-native` has two.

    def term_weights(self) -> dict[str, float]:
        """The heaviest terms. Each counts once, at its best weight, however often it is used."""
        weights: dict[str, float] = {}
        for word in self.request + self.pasted:
            weights[word.term] = max(word.weight, weights.get(word.term, 0.0))
            for stem in filter(None, map(term, parts(word.text))):
                weights[stem] = max(PART_WEIGHT * word.weight, weights.get(stem, 0.0))
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_TERMS]
        return {stem: weights[stem] for stem in heaviest}

    def pair_weights(self) -> dict[tuple[str, str], float]:
        """The request's terms that are side by side or one apart, in either order."""
        kept = self.term_weights()
        weights: dict[tuple[str, str], float] = {}
        for distance, factor in ((1, PAIR_WEIGHT), (2, GAPPED_PAIR_WEIGHT)):
            for one, other in zip(self.request, self.request[distance:]):
                if one.term != other.term and one.term in kept and other.term in kept:
                    pair = min(one.term, other.term), max(one.term, other.term)
                    weight = factor * min(one.weight, other.weight)
                    weights[pair] = max(weight, weights.get(pair, 0.0))
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_PAIRS]
        return {pair: weights[pair] for pair in heaviest}


def parse(text: str, *, operators: bool) -> Query:
    """Any text is a query. Without `operators`, `+word` and `-word` are text like the rest."""
    request_text, pasted_text = _request_and_pasted(_ends(text, MAX_QUERY_CHARS))
    request: list[Word] = []
    excluded = []
    for piece in _ends(request_text, MAX_REQUEST_CHARS).split():
        sign = piece[0] if operators and _starts_a_word(piece[1:]) else ""
        found = _words(piece)
        if sign != "-":
            for word in found:
                word.required = sign == "+"
            request += found
        elif found:
            excluded.append([word.term for word in found])
    pasted = _words(_ends(pasted_text, MAX_PASTED_CHARS))
    if not request:
        request, pasted = pasted, []

    for position, word in enumerate(request):
        depth = min(position, len(request) - position + FADING_TERMS)
        word.weight *= 0.5 + 0.5 * FADING_TERMS / (FADING_TERMS + depth)
    if pasted:
        asked = sum({word.term: word.weight for word in request}.values())
        each = PASTED_SHARE * max(asked, LEAST_REQUEST_TERMS) / len({word.term for word in pasted})
        for word in pasted:
            word.weight *= min(PASTED_WEIGHT, each)
    return Query(request, pasted, excluded)


def _starts_a_word(text: str) -> bool:
    """True of `pdf` and `.NET`, so that `--force`, `->`, `-1` and a list's dash stay text."""
    return text.lstrip(".\"'")[:1].isalpha() or (text.isalnum() and not text.isdigit())


def _words(text: str) -> list[Word]:
    return [
        Word(word, stem, CONVERSATIONAL_WEIGHT if word.lower() in CONVERSATIONAL else 1.0)
        for chunk in chunks(text)
        for word in words(chunk)
        if (stem := term(word))
    ]


def _ends(text: str, limit_chars: int) -> str:
    if len(text) <= limit_chars:
        return text
    tail_chars = limit_chars // 3
    head, tail = text[: limit_chars - tail_chars], text[-tail_chars:]
    # Half a word could pass for another word, or for an operator.
    return f"{head.rpartition(' ')[0] or head}\n{tail.partition(' ')[2] or tail}"


def _request_and_pasted(text: str) -> tuple[str, str]:
    """Separate what a person wrote from fenced blocks and lines that look like code or logs."""
    blocks = text.split("```")
    lines = "\n".join(blocks[::2]).strip().split("\n")
    if len(lines) > 2 * MAX_LINES_AT_EACH_END:
        del lines[MAX_LINES_AT_EACH_END:-MAX_LINES_AT_EACH_END]
    marked = [len(lines) > 1 and _looks_like_code(line) for line in lines]
    # Among code, a comment or a bare command is code too: only prose stays in the request.
    among_code = sum(marked) >= 3
    request: list[str] = []
    pasted = blocks[1::2]
    for number, (line, is_code) in enumerate(zip(lines, marked)):
        is_pasted = is_code or (among_code and number > 0 and not _looks_like_prose(line))
        (pasted if is_pasted else request).append(line)
    return "\n".join(request), "\n".join(pasted)


def _looks_like_code(line: str) -> bool:
    bare = line.strip()
    if line.startswith(("\t", "  ")) and not bare.startswith(("- ", "* ")):
        return True
    marks = len(bare) - len(bare.translate(_CODE_MARKS))
    return bare.endswith(("{", "}", ";")) or 6 * marks > len(bare)


def _looks_like_prose(line: str) -> bool:
    found = line.lower().split()
    if not found or found[0].startswith(("#", "//", "/*", "--")):
        return False
    return not line.isascii() or 6 * sum(word in STOPWORDS for word in found) >= len(found)
