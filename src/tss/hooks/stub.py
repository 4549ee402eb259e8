"""What the stub skill does: a search for the model, and `/tss ...` for the user."""

from __future__ import annotations

from tss.common.text import printable, shorten
from tss.context.notices import ANSWERED, REBUILDING
from tss.context.results import as_text
from tss.hooks.event import Event
from tss.search.results import search

_MAX_ANSWER_CHARS = 9000  # Claude Code turns a hook's text of over 10,000 into a file.
_MAX_ECHO_CHARS = 3000
_TIME_LIMIT_S = {"ModCommand": 8.0, "UserPromptSubmit": 4.0}


def search_text(event: Event, words: str) -> str:
    live = event.skills(every_file=True)
    if live is None:
        return REBUILDING
    hint = "Use more exact words to narrow them down."
    return as_text(search(live, words), listing=event.preferences.listing, more_hint=hint)


def answer(event: Event, words: str) -> None:
    """The user has typed `/tss words`, and the prompt is going on to the model."""
    if text := run_command(event, words):
        event.context += [ANSWERED, shorten(text.replace("<", "&lt;"), _MAX_ECHO_CHARS)]
    else:
        text = search_text(event, words)
        event.context.append(text)
    event.screen.append("\n" + text)


def _arguments(words: str) -> list[str]:
    """The `tss` command line that these words mean, or [] for a search such as `stats for R`."""
    command, *rest = words.split(None, 1) or [""]
    if command == "why":
        return ["why", "--", *(text.strip("\"'") for text in rest)]
    others = "".join(rest).split()
    names = [word for word in others if not word.startswith("-")]
    if (command == "stats" and not names) or (command == "doctor" and len(names) <= 1):
        return [command, *others]
    return []


def run_command(event: Event, words: str) -> str:
    """What `tss stats`, `tss doctor` or `tss why` prints. "" for any other words."""
    arguments = _arguments(words)
    if not arguments:
        return ""
    from tss.hooks.command import run_tss  # Slow: it brings in subprocess.

    columns = event.fields.get("columns")
    output = run_tss(
        event.place,
        arguments,
        columns=columns if isinstance(columns, int) else 80,
        time_limit_s=_TIME_LIMIT_S[event.name],
    )
    return shorten(printable(output).rstrip(), _MAX_ANSWER_CHARS) or "No output."
