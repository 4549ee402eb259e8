"""The clean-up that Claude Code (2.1.358) gives a skill's text before it lists it."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby

# Letters and marks that draw nothing.
_BLANKS = frozenset(
    "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f\u2800\u3164\uffa0"
    + "".join(map(chr, (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))))
)
# After these symbols Claude Code keeps U+FE0F, which makes them emoji. Found by trying all.
_TEXT_SYMBOLS = (
    "©®‼⁉™ℹ↔-↙↩↪⌨⏏⏭-⏯⏱⏲⏸-⏺Ⓜ▪▫▶◀◻◼☀-☄☎☑☘"
    "☝☠☢☣☦☪☮☯☸-☺♀♂♟♠♣♥♦♨♻♾⚒⚔-⚗⚙⚛⚜⚠⚧"
    "⚰⚱⛈⛏⛑⛓⛩⛰⛱⛴⛷-⛹✂✈✉✌✍✏✒✔✖✝✡✳✴❄❇"
    "❣❤➡⤴⤵⬅-⬇〰〽㊗㊙🅰🅱🅾🅿🈂🈷🌡🌤-🌬🌶🍽🎖🎗🎙-🎛🎞🎟🏋-🏎"
    "🏔-🏟🏳🏵🏷🐿👁📽🕉🕊🕯🕰🕳-🕹🖇🖊-🖍🖐🖥🖨🖱🖲🖼🗂-🗄🗑-🗓🗜-🗞🗡🗣🗨"
    "🗯🗳🗺🛋🛍-🛏🛠-🛥🛩🛰🛳"
)
_EMOJI = f"(?:[{_TEXT_SYMBOLS}]\ufe0f|[\u2600-\u2bff\U0001f300-\U0001faff])"
_ARABIC = "[\u0620-\u065f\u066e-\u06d5]"
_VIRAMA = "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca]"
# Invisible characters that belong to the spelling of an emoji or a word. These stay.
_SPELLINGS = (
    "(\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f"
    "|[0-9#*]\ufe0f\u20e3"
    f"|{_EMOJI}(?:\u200d{_EMOJI})*"
    f"|(?<={_ARABIC})\u200c(?={_ARABIC})"
    f"|(?<={_VIRAMA})[\u200c\u200d](?=[\u0900-\u0dff]))"
)


def _is_invisible(char: str) -> bool:
    category = unicodedata.category(char)
    if category == "Cn":  # An emoji or ideograph may only be newer than this Python.
        return not "\U0001f000" <= char <= "\U0003347f"
    return category[0] == "C" or category in ("Zl", "Zp") or char in _BLANKS


def _visible(text: str) -> str:
    runs = groupby(text, _is_invisible)
    return "".join(" " if invisible else "".join(run) for invisible, run in runs)


def as_listed(text: str) -> str:
    """`text` with each run of invisible characters as one space, and `<` and `>` escaped."""
    if text.isascii():
        text = re.sub(r"[\x00-\x1f\x7f]+", " ", text)
    elif not (text.isprintable() and _BLANKS.isdisjoint(text)):
        parts = re.split(_SPELLINGS, text)
        parts[::2] = map(_visible, parts[::2])
        text = "".join(parts)
    return text.replace("<", "&lt;").replace(">", "&gt;")
