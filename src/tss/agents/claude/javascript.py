"""Claude Code is written in JavaScript, and its listing shows it: trimming, lengths and numbers."""

from __future__ import annotations

import math

# What `trim()` removes. Python's `strip()` differs on U+001C to U+001F, U+0085 and U+FEFF.
SPACES = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)


def head(text: str, units: int) -> str:
    """The first UTF-16 units, which may end in half an emoji."""
    data = text[:units].encode("utf-16-le", "surrogatepass")
    return data[: units * 2].decode("utf-16-le", "surrogatepass")


def string(value: object) -> str:
    """`String(value)`, with null as nothing."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return _number(value)
    if isinstance(value, list):
        return ",".join(map(string, value))
    return "[object Object]"


def _number(value: float) -> str:
    if not math.isfinite(value):
        return repr(value).replace("inf", "Infinity").replace("nan", "NaN")
    digits, _, exponent = repr(value + 0.0).partition("e")  # Adding 0.0 turns -0.0 into 0.0.
    if not exponent:
        return digits.removesuffix(".0")
    power = int(exponent)
    if not -7 < power < 21:
        return f"{digits}e{power:+}"
    # Python uses an exponent in this range, and JavaScript does not.
    sign = "-" if value < 0 else ""
    figures = digits.lstrip("-").replace(".", "")
    if power < 0:
        return f"{sign}0.{'0' * (-power - 1)}{figures}"
    return sign + figures.ljust(power + 1, "0")
