"""Shell completion of skill names."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout

from typer import _completion_classes

from tss.agents.claude.paths import here
from tss.place import Place
from tss.stats.pins import stored_pins
from tss.store import preferences
from tss.store.background import refresh_within
from tss.store.skills import cached_skills

# Our help is plain text, but to complete in zsh, fish and PowerShell typer renders it with rich's
# Markdown and syntax modules, which the installed copy leaves out. typer has no setting for this.
_completion_classes._sanitize_help_text = lambda text: text


def skill_names(place: Place) -> list[str]:
    """Never raises and hardly waits: either would land in the middle of a line."""
    try:
        live = next(cached_skills(place, None), None) or refresh_within(place, None, wait_s=2)
        return sorted({*live.names, *live.commands().values()}) if live else []
    except Exception:
        return []


def _completions(names: Iterable[str], incomplete: str) -> list[str]:
    # The shell pastes a completion into the command line unquoted, so only plain names will do.
    return [
        name
        for name in names
        if name.startswith(incomplete) and all(c.isalnum() or c in "-_.:" for c in name)
    ]


def complete_skill(incomplete: str) -> list[str]:
    return _completions(skill_names(here()), incomplete)


def complete_plugin(incomplete: str) -> list[str]:
    return sorted({name.partition(":")[0] for name in complete_skill(incomplete) if ":" in name})


def complete_pin(incomplete: str) -> list[str]:
    place = here()
    pins = stored_pins(place, preferences.load_or_default(place)).pins
    return _completions(dict.fromkeys(pin.name for pin in pins), incomplete)


@contextmanager
def keeping_colons_in_bash() -> Iterator[None]:
    """bash splits `docs:p` into three words, and replaces only what follows the colon."""
    words = os.environ.get("COMP_WORDS", "").split("\n")  # As typer's script joins them.
    position = os.environ.get("COMP_CWORD", "")
    if os.environ.get("_TSS_COMPLETE") != "complete_bash" or not position.isdigit():
        yield
        return
    typed = "\n".join(words[: int(position) + 1]).replace("\n:", ":").replace(":\n", ":")
    if ":" in words:
        os.environ.update(COMP_WORDS=typed, COMP_CWORD=str(typed.count("\n")))
    kept = "".join(typed.rpartition("\n")[2].rpartition(":")[:2]) if ":" in words else ""
    answer = io.StringIO()
    try:
        with redirect_stdout(answer):
            yield
    finally:
        print("\n".join(line.removeprefix(kept) for line in answer.getvalue().splitlines()))
