"""Telling what a person wrote from the code, logs and stack traces that they pasted."""

from __future__ import annotations

from tss.search.languages import language_of
from tss.search.vocabulary import FUNCTION_WORDS_BY_LANGUAGE, STOPWORDS, TROUBLE_WORDS

# Of a longer text, the start and the end are read: that is where people put the request.
MAX_TEXT_CHARS = 200_000
MAX_REQUEST_CHARS = 3_000
MAX_PASTED_CHARS = 1_500
MAX_LINES_AT_EACH_END = 100
# With this many lines that are not sentences, something was pasted.
MIN_PASTED_LINES = 3
MAX_REQUEST_LINES = 3  # On each side of it.

_CODE_MARKS = dict.fromkeys(map(ord, '{}[]()<>=;:_/\\|$@*&"0123456789'))
_COMMENT_MARKS = ("#", "//", "/*", "--", "|", ">", "$")
_TRACE_MARKS = (
    *("Caused by:", "During handling of", "Exception in thread", "Traceback (", "thread '"),
    *("panic:", "fatal", "error:", "error[", "note:", "ERROR", "FATAL", "WARN"),
)
_ERROR_MARKS = ("error", "err!", "exception", "fail", "fatal", "fault", "panic")
_BULLETS = ("- ", "* ", ". ")


def request_and_pasted(text: str) -> tuple[str, str]:
    """People put their request before or after what they paste, seldom in the middle of it."""
    blocks = both_ends(text, MAX_TEXT_CHARS).split("```")
    lines = [line for line in "\n".join(blocks[::2]).strip().split("\n") if line.strip()]
    del lines[MAX_LINES_AT_EACH_END:-MAX_LINES_AT_EACH_END]
    request, pasted = _split_lines(lines)
    pasted_text = both_ends("\n".join(blocks[1::2] + pasted), MAX_PASTED_CHARS)
    return both_ends("\n".join(request), MAX_REQUEST_CHARS), pasted_text


def request_and_excerpts(text: str) -> tuple[str, list[str]]:
    """The request, and the parts of a pasted trace or log that may tell most when read alone."""
    request, pasted = request_and_pasted(text)
    lines = [line for line in f"{request}\n{pasted}".split("\n") if line.strip()]
    if len(lines) < 2:
        return request, []
    # A log can read like sentences, so errors are looked for in the request too.
    errors = [line for line in lines if _tells_of_an_error(line)]
    request = "\n".join(line for line in request.split("\n") if line not in errors)
    excerpts = errors[:1] + errors[-1:]
    if pasted and (not request or (errors and is_bare(request))):
        excerpts += [pasted.strip().partition("\n")[0], pasted]
    return request, list(dict.fromkeys(excerpts))


def _tells_of_an_error(line: str) -> bool:
    return any(mark in line.lower() for mark in _ERROR_MARKS) and not is_bare(line)


def is_bare(text: str) -> bool:
    """Whether it says at most that something failed, and not what: "why does this fail?"."""
    words = (word.strip(",.:;!?") for word in text.lower().split())
    return all(word in TROUBLE_WORDS or word in STOPWORDS for word in words)


def both_ends(text: str, limit_chars: int) -> str:
    """The text, or when it is too long, its start and its end."""
    if len(text) <= limit_chars:
        return text
    tail_chars = limit_chars // 3
    head, tail = text[: limit_chars - tail_chars], text[-tail_chars:]
    # Half a word could pass for another word, or for an operator.
    return f"{head.rpartition(' ')[0] or head}\n{tail.partition(' ')[2] or tail}"


def _split_lines(lines: list[str]) -> tuple[list[str], list[str]]:
    if len(lines) < 2:
        return lines, []
    if sum(not (_is_sentence(line) or _is_item(line)) for line in lines) < MIN_PASTED_LINES:
        code = [line for line in lines if _is_code(line)]
        return [line for line in lines if line not in code], code

    opening = _request_lines(lines)
    end = len(lines) - _request_lines(lines[opening:][::-1])
    return lines[:opening] + lines[end:], lines[opening:end]


def _request_lines(lines: list[str]) -> int:
    """How many of the first lines a person wrote."""
    for number, line in enumerate(lines[:MAX_REQUEST_LINES]):
        if not (_is_sentence(line) or (number == 0 and _is_terse_request(line))):
            return number
    return min(len(lines), MAX_REQUEST_LINES)


def _is_terse_request(line: str) -> bool:
    """Such as "fix terraform module" or "Review:". A lone "bash" is what a fence leaves behind."""
    text = line.rstrip(": ")
    is_plain = not (_is_code(line) or _is_item(line) or _code_marks(text))
    return is_plain and (" " in text or not text.islower())


def _code_marks(text: str) -> int:
    return len(text) - len(text.translate(_CODE_MARKS))


def _is_item(line: str) -> bool:
    return line.lstrip().lstrip("0123456789").startswith(_BULLETS)


def _is_code(line: str) -> bool:
    bare = line.strip()
    if line.startswith(("\t", "  ")) and not _is_item(line):
        return True
    if bare.startswith(_COMMENT_MARKS + _TRACE_MARKS) or bare.endswith(("{", "}", ";")):
        return True
    label, colon, _ = bare.partition(": ")
    if colon and " " not in label and ("." in label or label.endswith(("Error", "Exception"))):
        return True
    return 6 * _code_marks(bare) > len(bare)


def _is_sentence(line: str) -> bool:
    if _is_code(line) or _is_item(line):
        return False
    words = line.lower().split()
    if any(char > "\u036f" and char.isalpha() for char in line):  # Code is in Latin letters.
        return True
    known = FUNCTION_WORDS_BY_LANGUAGE.get(language_of(line), STOPWORDS)
    return 6 * sum(word in known for word in words) >= len(words)
