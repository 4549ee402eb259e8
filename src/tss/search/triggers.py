"""The phrases that a description asks to be triggered by. Only a build or a check reads them."""

from __future__ import annotations

import re

from tss.search.sentences import claims_and_disclaimers

_LABEL = re.compile(r"(triggers?( on| keywords| phrases| words)?|keywords):(?P<list>.*)", re.I)
# A mark that touches a letter, as in `don't`, quotes nothing. Scripts without spaces are excepted.
_LETTER = r"[^\W_\u0e00-\U0003ffff]"
_MARKS = ('""', "''", "``", "“”", "‘’", "«»", "„“", "「」")
_QUOTED = "|".join(f"{opening}(.{{0,78}}?){closing}" for opening, closing in map(list, _MARKS))
_QUOTATION = re.compile(f"(?<!{_LETTER})(?:{_QUOTED})(?!{_LETTER})")


def quoted_phrases(description: str) -> list[str]:
    """What a description quotes as its triggers, such as "ship it". Disclaimers are left out."""
    text = " ".join(claims_and_disclaimers(description)[0])
    phrases = ("".join(groups).strip(" ,.;") for groups in _QUOTATION.findall(text))
    return list(dict.fromkeys(filter(None, phrases)))


def listed_phrases(description: str) -> list[str]:
    """What a description lists as its triggers, quoted or not: "Triggers: file a bug, log it"."""
    phrases = []
    for sentence in claims_and_disclaimers(description)[0]:
        if labelled := _LABEL.match(sentence):
            listed = re.split("[,;]", labelled["list"])
            phrases += [phrase.strip(" .").removeprefix("or ") for phrase in listed]
    return phrases
