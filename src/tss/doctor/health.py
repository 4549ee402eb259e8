"""Doctor's checks of the install. They run the real launcher and hook."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

from tss.common.errors import TssError
from tss.common.files import read_or_none
from tss.common.text import count, flatten, shorten
from tss.doctor import conflicts
from tss.doctor.codes import Finding
from tss.doctor.index_file import index_findings
from tss.host.place import Place
from tss.host.settings import Layer, effective, read_layers, user_layer
from tss.install import entries, launchers, library, receipt, selftest
from tss.install.receipt import Receipt
from tss.store import preferences, state
from tss.store.preferences import Preferences

RECENT_S = 3 * 24 * 3600
_INSTALL = "Run `tss install`."
_REINSTALL = "Run `tss install`, or `python3 install.py` in a clone if `tss` does not start."


def _rejected_files(layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        if layer.rejected:
            message = f"Claude Code ignores this whole file: {layer.rejected}."
            remedy = "Fix the file. Until then none of its hooks, rules or plugins apply."
            yield Finding("error", "settings-rejected", layer.path, message, remedy)


def _not_installed(place: Place, layers: Sequence[Layer]) -> Finding:
    cap, layer = effective(layers, entries.CAP)
    if layer and cap == 1:
        return Finding(
            "error",
            "hook-missing",
            layer.path,
            "The cap hides every description, and no tss hook tells Claude how to search.",
            f"Run `tss install`, or remove `{entries.CAP}` from that file.",
        )
    message = "tss is not installed: you can search, but Claude is not told how."
    return Finding("warning", "not-installed", place.settings, message, _INSTALL)


def _as_the_host_runs_it(handler: dict[str, Any]) -> tuple[str, ...]:
    """Without `args` it goes through a shell, which synced settings use to write `$HOME`."""
    shell = () if "args" in handler or os.name == "nt" else ("/bin/sh", "-c")
    return (*shell, *entries.command_line(handler))


def _entries(place: Place, layers: Sequence[Layer], chosen: Preferences) -> Iterator[Finding]:
    values = user_layer(layers).values
    hooks, cap = entries.our_hooks(values), values.get(entries.CAP)
    starts = entries.starts_without_pointer(values)
    missing = [event for event in launchers.events() if event not in hooks]
    if missing := missing + [f"SessionStart on {start}" for start in starts]:
        message = f"The tss hook is missing for {', '.join(missing)}."
        if ("SessionStart" in missing or "startup" in starts) and cap is not None:
            message += " The cap is on, and Claude is not told how to search."
            yield Finding("error", "hook-missing", place.settings, message, _INSTALL)
        else:
            yield Finding("warning", "hook-missing", place.settings, message, _INSTALL)
    if chosen.cap and cap != chosen.cap:
        message = f"tss set the cap to {chosen.cap}, but it is now {cap or 'unset'}."
        remedy = "Run `tss install` to set it again, with `--cap N` if you want another."
        yield Finding("warning", "cap-changed", place.settings, message, remedy)
    allowed = [rule for layer in layers for rule in entries.rules_in(layer.values, "allow")]
    if not any(rule in allowed for rule in conflicts.COVERING_RULES):
        message = (
            f"The allow rule `{entries.ALLOW_BASH}` is missing, so each search needs approval."
        )
        yield Finding("warning", "allow-rule-missing", place.settings, message, _INSTALL)
    if not chosen.listing and entries.DENY_LISTING not in entries.rules_in(values, "deny"):
        message = "tss was installed with --no-listing, but its deny rule `Skill` is gone."
        remedy = "Run `tss install` to put it back, or `tss install --listing`."
        yield Finding("warning", "deny-rule-missing", place.settings, message, remedy)
    for command in sorted(set(map(_as_the_host_runs_it, hooks.values()))):
        if problem := selftest.hook_problem(place, list(command)):
            message = f"The hook does not work: {problem}"
            yield Finding("error", "hook-broken", command[-1], message, _REINSTALL)


def _runtime(place: Place, stored: Receipt | None) -> Iterator[Finding]:
    python = stored.python if stored else launchers.real_python()
    folder = os.path.join(place.tools, "lib", *(stored.libraries[:1] if stored else ()))
    command = launchers.command(place.bin, "tss-search", python, folder)
    problem = selftest.search_problem(place, command)
    if problem:
        message = f"tss-search does not work: {problem}"
        yield Finding("error", "search-broken", command[0], message, _REINSTALL)
    if not stored:
        message = "The receipt is missing or damaged, so uninstall cannot restore an earlier cap."
        yield Finding("warning", "receipt-missing", place.receipt, message, _INSTALL)
    elif not os.access(python, os.X_OK):
        message = "The Python that tss was installed with is gone."
        if problem:
            yield Finding("error", "python-gone", python, message, _REINSTALL)
        else:
            message += " The python3 on PATH stands in for it, more slowly."
            yield Finding("warning", "python-gone", python, message, _INSTALL)
    elif python == launchers.real_python() and library.is_for_another_python(folder):
        message = "This Python has changed since the install, so tss runs on its slower fallbacks."
        yield Finding("warning", "python-changed", python, message, _INSTALL)


def _hook_errors() -> Iterator[Finding]:
    log = state.hook_log()
    try:
        lines = (read_or_none(log) or b"").decode(errors="replace").splitlines()
    except OSError:
        return
    since = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - RECENT_S))
    if recent := [line for line in lines if line[:4].isdigit() and line >= since]:
        message = (
            f"The hook logged {count(len(recent), 'error')} in the last three days. The latest: "
            + shorten(flatten(recent[-1]), 300)
        )
        remedy = "Run `tss install` to repair, then delete the log to see whether they return."
        yield Finding("warning", "hook-errors", log, message, remedy)


def install_findings(place: Place) -> list[Finding]:
    layers = read_layers(place)
    found = [*_rejected_files(layers), *index_findings(place), *_hook_errors()]
    user = user_layer(layers)
    chosen, stored = Preferences(), None
    try:
        chosen = preferences.load(place)
    except TssError as error:
        found.append(
            Finding("error", "options-unreadable", place.preferences, str(error), error.remedy)
        )
    try:
        stored = receipt.load(place, user.values)
    except TssError as error:
        found.append(Finding("error", "receipt-newer", place.receipt, str(error), error.remedy))
    if not (stored and stored.is_install) and not entries.our_hooks(user.values):
        return found if user.rejected else [*found, _not_installed(place, layers)]
    if not user.rejected:  # Or every entry would seem to be missing.
        found += _entries(place, layers, chosen)
    return [*found, *conflicts.findings(layers, chosen), *_runtime(place, stored)]
