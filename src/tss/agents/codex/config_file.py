"""Codex's part in an install. Its own list is hidden only while it trusts every hook of tss's."""

from __future__ import annotations

import re
from functools import partial

from tss.agents.codex import hooks_file
from tss.agents.codex.lists import FALLBACK
from tss.agents.codex.toml import INSTRUCTIONS, SWITCH, hides_stock, parse
from tss.install import user_file
from tss.install.job import Change, Changes, Install, Setup, Uninstall
from tss.install.receipt import Undo
from tss.install.user_file import Edit, FileEdit, UserFile

TRUST_NEXT = "Start Codex and trust tss's four hooks in /hooks, then run this install again."
# tomlkit deletes a table together with the comments after it, so tables are deleted as text.
_TRUST_TABLE = re.compile(
    r"""(?m)(?:^\r?\n)?^\[hooks\.state\.["'](.+)["']\]\s*(?:(?:trusted_hash|enabled) ?=.*\n?)*"""
)
_EMPTY_TABLE = re.compile(
    r"(?m)(?:^\r?\n)?^\[(?:skills|hooks\.state)\]\r?(?:\n|\Z)(?=(?:\s|#.*\n)*(?:\[|(?:#.*)?\Z))"
)


class ConfigFile(FileEdit):
    """`undo` has `before`, the switch's earlier value, and `original`, the path of a backup."""

    file_name = "config.toml"

    def add(self, job: Install, file: UserFile, undo: Undo) -> Edit:
        document, skipped = parse(file), hooks_file.skipped_events(job.place)
        if skipped is None:
            return Edit(file.text, undo)
        if skipped:
            text = _showing_stock(file, undo)
            unhidden = {key: value for key, value in undo.items() if key != "before"}
            return Edit(text, unhidden if text == file.text else undo)
        if not (hides_stock(document) and _is_tss_that_hides(file, undo)):
            undo = {**undo, "before": document.get("skills", {}).get(SWITCH)}
        return Edit(_hiding_stock(file), undo)

    def remove(self, job: Uninstall, file: UserFile, undo: Undo) -> str | None:
        hooks = hooks_file.our_hooks(job.place)
        if not (file.text and (hooks or undo or FALLBACK in file.text)):
            return file.text
        text = _showing_stock(file, undo) or ""
        # Left behind, Codex's records of trust would let a later install pass as trusted.
        keys = [k for h in hooks for k in hooks_file.trust_keys(job.place, parse(file), h)]
        if keys:
            text = _TRUST_TABLE.sub(lambda table: "" if table[1] in keys else table[0], text)
            text = _EMPTY_TABLE.sub("", text)
        # Codex changes line ends and drops a BOM when it stores trust, and tomlkit moves tables.
        original = user_file.read(job.place, str(undo.get("original")))
        if _meaning(original.text or "") != _meaning(text):
            return text
        return None if original.content is None else original.content.decode(file.codec)

    def install(self, job: Install) -> Changes:
        if "original" not in self.stored_undo(job):
            yield Change("", partial(self._keep_original, job))
        yield from super().install(job)
        skipped = hooks_file.skipped_events(job.place)
        if skipped:
            job.report.next_step = TRUST_NEXT
        elif skipped is None:
            job.report.next_step = "Put `codex` on PATH, then run this install again."
            job.report.warnings.append("Codex could not be asked whether it trusts the hooks.")

    def _keep_original(self, job: Install) -> None:
        backup = user_file.read(job.place, job.place.settings).back_up(job.state_dir)
        self._store(job, {**self.stored_undo(job), "original": backup})


def _is_tss_that_hides(file: UserFile, undo: Undo) -> bool:
    return "before" in undo or FALLBACK in (file.text or "")


def _hiding_stock(file: UserFile) -> str:
    import tomlkit

    document = parse(file)
    if not hides_stock(document):
        document.setdefault("skills", {})[SWITCH] = False
    if INSTRUCTIONS not in document:
        document[INSTRUCTIONS] = FALLBACK
    elif FALLBACK not in document[INSTRUCTIONS]:  # The user's string keeps its own spelling.
        raw = document[INSTRUCTIONS].as_string()
        quotes = raw[:3] if raw[:3] in ('"""', "'''") else raw[0]
        document[INSTRUCTIONS] = tomlkit.value(raw.removesuffix(quotes) + FALLBACK + quotes)
    text = str(document.as_string())
    return re.sub(r"\r?\n", "\r\n", text) if "\r\n" in (file.text or "") else text


def _showing_stock(file: UserFile, undo: Undo) -> str | None:
    if not (file.text and _is_tss_that_hides(file, undo)):
        return file.text
    document = parse(file)
    if document.get(INSTRUCTIONS) == FALLBACK:
        del document[INSTRUCTIONS]
    if hides_stock(document) and isinstance(undo.get("before"), bool):
        document["skills"][SWITCH] = undo["before"]
    elif hides_stock(document):
        del document["skills"][SWITCH]
    return _EMPTY_TABLE.sub("", document.as_string().replace(FALLBACK, ""))


def _meaning(text: str) -> tuple[object, list[str]]:
    """The values and the lines, whatever their layout."""
    text = _EMPTY_TABLE.sub("", text)
    values = parse(UserFile("", "The backup of config.toml", text=text)).unwrap()
    return values, sorted(text.split())


SETUP = Setup(
    steps=(hooks_file.HooksFile(), ConfigFile()),
    next_step="Start a new Codex conversation.",
    arguments=("--for", "codex"),
    conversation_variables=("CODEX_SESSION_ID", "CLAUDE_ENV_FILE"),
)
