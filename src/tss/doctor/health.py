"""Doctor's checks of the install. They run the real launcher and hook."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator, Sequence

from tss.agents.claude import entries, hook_entry
from tss.agents.claude.settings import Layer, effective, read_layers, user_layer
from tss.agents.claude.setup import SETUP
from tss.common.errors import TssError
from tss.common.files import read_or_none
from tss.common.text import count, flatten, shorten
from tss.doctor import conflicts
from tss.doctor.codes import Finding, finding
from tss.install import launchers, library, receipt, selftest
from tss.install.job import Setup
from tss.install.receipt import Receipt
from tss.place import Place
from tss.store import preferences, state
from tss.store.preferences import Preferences

RECENT_S = 3 * 24 * 3600


def logged_errors(_place: Place) -> Iterator[Finding]:
    log = state.hook_log()
    try:
        lines = (read_or_none(log) or b"").decode(errors="replace").splitlines()
    except OSError:
        return
    since = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - RECENT_S))
    if recent := [line for line in lines if line[:4].isdigit() and line >= since]:
        latest = shorten(flatten(recent[-1]), 300)
        yield finding("hook-errors", log, errors=count(len(recent), "error"), latest=latest)


def install_findings(place: Place) -> Iterator[Finding]:
    layers = read_layers(place)
    user = user_layer(layers)
    chosen, stored = Preferences(), None
    try:
        chosen = preferences.load(place)
    except TssError as error:
        yield finding("options-unreadable", place.preferences, reason=error, remedy=error.remedy)
    try:
        stored = receipt.load(place)
    except TssError as error:
        yield finding("receipt-newer", place.receipt, reason=error, remedy=error.remedy)
    if not stored and not entries.our_hooks(user.values):
        if not user.rejected:
            yield _not_installed(place, layers)
        return
    if not user.rejected:  # Or every entry would seem to be missing.
        yield from _entries(place, layers, chosen)
    yield from conflicts.findings(layers, chosen)
    yield from runtime_findings(place, SETUP, stored)


def _not_installed(place: Place, layers: Sequence[Layer]) -> Finding:
    cap, layer = effective(layers, entries.CAP)
    if layer and cap == 1:
        return finding("hook-missing/cap-alone", layer.path)
    return finding("not-installed", place.settings)


def _entries(place: Place, layers: Sequence[Layer], chosen: Preferences) -> Iterator[Finding]:
    values = user_layer(layers).values
    hooks, cap = entries.our_hooks(values), values.get(entries.CAP)
    starts = entries.starts_without_pointer(values)
    missing = [event for event in hook_entry.events() if event not in hooks]
    if missing := missing + [f"SessionStart on {start}" for start in starts]:
        is_pointer_lost = ("SessionStart" in missing or "startup" in starts) and cap is not None
        key = "hook-missing/pointer-lost" if is_pointer_lost else "hook-missing"
        yield finding(key, place.settings, events=", ".join(missing))
    if chosen.cap is not None and cap != chosen.cap:
        yield finding("cap-changed", place.settings, chosen=chosen.cap, actual=cap or "unset")
    if not conflicts.has_allow_rule(layers):
        yield finding("allow-rule-missing", place.settings)
    if not chosen.listing and entries.DENY_LISTING not in entries.rules_in(values, "deny"):
        yield finding("deny-rule-missing", place.settings)
    if "SessionStart" in hooks:
        command = hook_entry.as_the_host_runs_it(hooks["SessionStart"])
        if problem := selftest.hook_problem(place, SETUP, command):
            yield finding("hook-broken", os.path.join(place.bin, "tss-hook"), reason=problem)


def runtime_findings(place: Place, setup: Setup, stored: Receipt | None) -> Iterator[Finding]:
    """The launchers, the library and their Python, which are the same for every agent."""
    python = stored.python if stored else launchers.real_python()
    has_python = os.access(python, os.X_OK)
    command = launchers.command(place.bin, "tss-search", python if has_python else sys.executable)
    problem = selftest.search_problem(place, setup, command)
    if problem:
        yield finding("search-broken", command[0], reason=problem)
    if not stored:
        yield finding("receipt-missing", place.receipt)
    elif not has_python:
        yield finding("python-gone" if problem else "python-gone/replaced", python)
    elif python == launchers.real_python() and any(
        map(library.is_for_another_python, stored.libraries[:1])
    ):
        yield finding("python-changed", python)
