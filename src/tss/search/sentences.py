"""Reading a description: its sentences, what it rules out, and the phrases that it quotes."""

from __future__ import annotations

# Each is looked for at the start of a word, in lower case.
_DISCLAIMERS = (
    "avoid using this",
    "but not ",
    "do not activate",
    "do not invoke",
    "do not trigger",
    "do not use",
    "do not load",
    "does not apply",
    "does not cover",
    "does not handle",
    "don't trigger",
    "don't use",
    "doesn't cover",
    "doesn't handle",
    "except for ",
    "never for ",
    "never use",
    "not applicable",
    "not designed for",
    "not for ",
    "not for:",
    "not intended for",
    "not meant for",
    "not suitable for",
    "not to be used",
    "not when ",
    "out of scope",
    "should not be used",
    "skip for ",
    "skip if ",
    "skip when ",
)
# These disclaim only where they open a sentence. Elsewhere they tell of the user's trouble.
_OPENING_DISCLAIMERS = (
    *("avoid for ", "can't ", "cannot help with ", "cannot ", "does not ", "doesn't "),
    *("excludes ", "it does not ", "this skill does not ", "will not "),
)
_TRIGGER_LABELS = (
    *("trigger keywords:", "trigger phrases:", "trigger words:", "trigger:", "triggers on:"),
    *("triggers:", "keywords:"),
)
_ABBREVIATIONS = ("e.g.", "i.e.", "vs.")
# Each opening quotation mark, with its closing one.
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "«": "»", "„": "“", "「": "」", "`": "`"}
MAX_PHRASE_CHARS = 80


def sentences(text: str) -> list[str]:
    found, words = [], []
    for word in text.replace("。", "。 ").split():
        words.append(word)
        if word[-1] in ".!?。" and not word.endswith(_ABBREVIATIONS):
            found.append(" ".join(words))
            words = []
    return [*found, " ".join(words)] if words else found


def split_disclaimer(sentence: str) -> tuple[str, str]:
    """The sentence without its "do not use for" clause, and that clause. Either may be empty."""
    # Lowering the bytes keeps every offset, which `str.lower` does not.
    lower = sentence.replace("’", "'").encode("ascii", "replace").lower().decode()
    if lower.startswith(_OPENING_DISCLAIMERS):
        return "", sentence
    starts = [
        start
        for marker in _DISCLAIMERS
        if (start := lower.find(marker)) >= 0 and not lower[start - 1 : start].isalpha()
    ]
    cut = min(starts, default=len(sentence))
    aside = lower.find("(not ", 0, cut)
    if aside >= 0 and (end := lower.find(")", aside, cut)) >= 0:  # "Edits Excel (not CSV) files"
        claim = sentence[:aside] + sentence[end + 1 : cut]
        return claim, sentence[aside : end + 1] + sentence[cut:]
    return sentence[:cut], sentence[cut:]


def claims_and_disclaimers(description: str) -> tuple[list[str], list[str]]:
    """The sentences that say what the skill is for, and those that say what it is not for."""
    claims: list[str] = []
    disclaimers: list[str] = []
    for sentence in sentences(description):
        claim, disclaimer = split_disclaimer(sentence)
        if claims and _points_elsewhere(sentence):
            claim, disclaimer = "", sentence
        if claim:
            claims.append(claim)
        if disclaimer:
            disclaimers.append(disclaimer)
    return claims, disclaimers


def excluded_uses(disclaimers: list[str]) -> list[str]:
    """The things that disclaimers list: "Not for chisels or saws (use whetting)" lists two."""
    uses = []
    for disclaimer in disclaimers:
        text = disclaimer.lower().replace("’", "'")
        markers = _DISCLAIMERS + _OPENING_DISCLAIMERS
        opening = next((marker for marker in markers if text.startswith(marker)), "")
        text = text.removeprefix(opening).replace("this skill", "")
        for mark in (" or ", " nor ", ";", ":", "(", ")", "—", "→"):
            text = text.replace(mark, ",")
        uses += [
            use for use in map(str.strip, text.split(",")) if not use.startswith(("see ", "use "))
        ]
    return uses


def quoted_phrases(description: str) -> list[str]:
    """What a description quotes as its triggers, such as "ship it". Disclaimers are left out."""
    text = " ".join(claims_and_disclaimers(description)[0])
    phrases = []
    end = -1
    for start in [at for at, char in enumerate(text) if char in _QUOTES]:
        if start > end and not _is_letter(text[start - 1 : start]):
            end = _closing_quote(text, start)
            phrases.append(text[start + 1 : end].strip(" ,.;"))
    return list(dict.fromkeys(filter(None, phrases)))


def listed_phrases(description: str) -> list[str]:
    """What a description lists as its triggers, quoted or not: "Triggers: file a bug, log it"."""
    phrases = []
    for sentence in claims_and_disclaimers(description)[0]:
        if sentence.lower().startswith(_TRIGGER_LABELS):
            listed = sentence.partition(":")[2].replace(";", ",").split(",")
            phrases += [phrase.strip(" .").removeprefix("or ") for phrase in listed]
    return phrases


def _closing_quote(text: str, start: int) -> int:
    """Where the quotation ends, or `start` if it does not. The mark in `don't` ends nothing."""
    mark, limit = _QUOTES[text[start]], start + MAX_PHRASE_CHARS
    end = text.find(mark, start + 1, limit)
    while end >= 0 and _is_letter(text[end + 1 : end + 2]):
        end = text.find(mark, end + 1, limit)
    return max(end, start)


def _is_letter(char: str) -> bool:
    """Of a script with spaces. Chinese puts none around a quotation."""
    return char.isalnum() and char < "\u0e00"


def _points_elsewhere(sentence: str) -> bool:
    """`For charts, see plotting.` and `Use plotting instead.`"""
    lower = sentence.lower()
    if lower.startswith("for ") and any(mark in lower for mark in (", see ", ", use ", "→")):
        return True
    return lower.endswith((" instead.", " instead)."))
