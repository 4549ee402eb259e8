"""Which layer is in force: the mod, the base of cap and settings hooks, or neither."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tss.agents.claude import budget, restrictions, settings
from tss.agents.claude.executable import find_cli
from tss.agents.claude.probe import ask_cli
from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.common.stamps import stamp
from tss.install import entries, mod
from tss.install.library import TEMPLATES
from tss.place import Place
from tss.store import preferences
from tss.store.preferences import Preferences

MOD_SWITCH = "tss@skills-dir"  # Its key in `enabledPlugins`.


@dataclass(frozen=True)
class Layer:
    name: Literal["mod", "base", "none"]  # With "none", no hook of tss's runs.
    reason: str = ""  # Why it is not the mod, or why that could not be confirmed.

    def in_words(self, chosen: Preferences) -> str:
        said = {
            "mod": f"The mod is in force: it fits the listing into {chosen.budget:,} characters.",
            "base": "The base is in force: Claude Code's own listing, and a note from a hook.",
            "none": "Neither the mod nor the hooks are in force.",
        }
        return f"{said[self.name]} {self.reason}".rstrip()


def in_force(place: Place) -> tuple[bool, Preferences]:
    """Whether tss is installed, and its options as the settings have them now."""
    chosen = preferences.load_or_default(place)
    values = settings.user_layer(settings.read_layers(place)).values
    if not entries.our_hooks(values):
        return False, chosen
    if not (chosen.mod and chosen.cap in (1, None)):  # A fitted listing does not depend on the cap.
        chosen.cap = int(budget.positive(values.get(budget.CAP_SETTING))) or None
    chosen.listing = chosen.listing or entries.DENY_LISTING not in entries.rules_in(values, "deny")
    return True, chosen


def layer_here(place: Place, chosen: Preferences, layers: Sequence[settings.Layer]) -> Layer:
    """The layer of the install in `place`, found by starting Claude Code with its mod."""
    return _layer(place, chosen, layers, next(filter(mod.is_in, mod.folders(place)), None))


def layer_once_installed(
    place: Place, chosen: Preferences, layers: Sequence[settings.Layer]
) -> Layer:
    """The layer that an install would put in force. It writes nothing in `place`."""
    return _layer(place.moved(tools=os.devnull), chosen, layers, TEMPLATES / "mod")


def _layer(
    place: Place, chosen: Preferences, layers: Sequence[settings.Layer], folder: Path | None
) -> Layer:
    for ban in restrictions.hook_bans(layers):
        return Layer("none", f"`{ban.key}` in {place.short(ban.layer.path)} turns them off.")
    if not chosen.mod:
        return Layer("base", "`--no-mod` leaves the mod out.")
    if not chosen.wants_fitted_listing:
        option = f"--cap {chosen.cap}" if chosen.listing else "--no-listing"
        return Layer("base", f"With `{option}`, the mod leaves the listing alone.")
    if folder is None:
        return Layer("base", "The mod is missing. `tss install` puts it back.")
    if mod.is_linked_from_elsewhere(folder):
        remedy = f"Link {place.short(str(folder))} as a whole instead."
        return Layer("base", f"Claude Code runs no mod whose files are links. {remedy}")
    if settings.merged(layers, "enabledPlugins").get(MOD_SWITCH) is False:
        return Layer("base", f"`enabledPlugins` turns off `{MOD_SWITCH}`, which is the mod.")
    cli = find_cli()
    if not cli:
        return Layer("mod", "That is not confirmed, since `claude` is not on PATH.")
    try:
        if _mod_runs(place, cli, folder, layers):
            return Layer("mod")
    except TssError as error:
        return Layer("mod", f"That is not confirmed. {error}")
    return Layer("base", "Claude Code did not run the mod: it is older than 2.1.287, or blocks it.")


def _mod_runs(place: Place, cli: str, folder: Path, layers: Sequence[settings.Layer]) -> bool:
    """Starting Claude Code takes up to a second, so its answer is kept until something changes."""
    policies = [layer.values for layer in layers if layer.scope == "managed"]
    files = [read_or_none(folder / name) for name in mod.FILES]
    day = int(time.time() // 86_400)  # A version manager's shim stays the same file.
    question = hashlib.sha256(ascii((stamp(cli), policies, files, day)).encode()).hexdigest()
    path = os.path.join(place.cache, "mod-runs.json")
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(json.loads(read_or_none(path) or b"")[question])
    runs = ask_cli(cli, mod=folder).mod_ran
    if os.path.isdir(place.cache):
        with suppress(OSError):
            write_atomically(path, json.dumps({question: runs}).encode(), sync=False)
    return runs
