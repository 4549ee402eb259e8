"""Reading a description: its sentences, what it rules out, and the phrases that it quotes."""

from __future__ import annotations

# These rule something out only where they open a sentence, or follow a semicolon or a dash.
# Elsewhere they tell of the user's trouble: "Use when pages do not load webfonts".
_DISCLAIMERS = (
    *("do not activate", "do not invoke", "do not load", "do not trigger", "do not use"),
    *("does not apply", "does not cover", "does not handle", "don't trigger", "don't use"),
    *("never use", "not for", "not intended for", "not suitable for", "not when", "out of scope"),
    *("skip for", "skip if", "skip when"),
)
_BREAKS = (";", "—", " - ", " – ")
_AVOID_HEADINGS = ("when not to use", "not use for", "not use when", "not use this", "not for")
MAX_AVOID_SENTENCES = 3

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


def claims_and_disclaimers(description: str) -> tuple[list[str], list[str]]:
    """The sentences that say what the skill is for, and those that say what it is not for."""
    claims, disclaimers = [], []
    for sentence in sentences(description):
        starts = [0, *(sentence.find(mark) + len(mark) for mark in _BREAKS if mark in sentence)]
        cut = min((at for at in starts if _disclaims(sentence[at:])), default=len(sentence))
        claims.append(sentence[:cut])
        disclaimers.append(sentence[cut:].strip())
    return list(filter(None, claims)), list(filter(None, disclaimers))


def _disclaims(text: str) -> bool:
    opening = text[:30].strip(" *").lower().replace("’", "'").replace(":", " ")
    return opening.startswith(_DISCLAIMERS) and any(
        opening.startswith(f"{words} ") for words in _DISCLAIMERS
    )


def avoid_sentences(description: str, body: str) -> list[str]:
    """What a skill says it is not for: in its description, then in a "When not to use" list."""
    found = claims_and_disclaimers(description)[1]
    is_in_list = False
    for line in "\n".join(body.split("```")[::2]).replace("**", "").split("\n"):
        if is_in_list and line.startswith(("- ", "* ", "+ ")):
            found.append(line[2:].strip())
        elif line.startswith("#") or line.rstrip().endswith(":"):
            is_in_list = any(heading in line.lower() for heading in _AVOID_HEADINGS)
    return list(dict.fromkeys(found))[:MAX_AVOID_SENTENCES]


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
