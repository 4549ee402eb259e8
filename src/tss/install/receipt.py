"""The receipt: what install put on the disk, and for which Pythons."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tss.agents.claude.paths import place_at
from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.install.claims import WHOLE_FILE, Claims
from tss.install.entries import CAP, our_hooks
from tss.install.launchers import Runtime
from tss.place import Place
from tss.store import state

FORMAT = 2


@dataclass
class Receipt:
    # These describe the latest install, which may have been made on another machine.
    release: str = ""
    python: str = ""
    libraries: list[str] = field(default_factory=list)  # Its own, then the one before it.
    home: str = ""
    config: str = ""
    state_dir: str = ""
    # These cover every machine that has installed into this config folder.
    runtimes: list[Runtime] = field(default_factory=list)  # In the order that launchers try them.
    links: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # Those that install had to make.
    settings: Claims = field(default_factory=Claims)  # In case the entries are deleted by hand.

    @property
    def is_install(self) -> bool:
        """False until the launchers work, and for what `uninstall --keep-cap` leaves."""
        return bool(self.libraries)

    def runtime_here(self) -> Runtime | None:
        """The one that the launchers use on this machine, unless they fall back on PATH."""
        for runtime in self.runtimes:
            if os.path.isabs(runtime.python) and os.access(runtime.python, os.X_OK):
                return runtime
        return None

    def to_bytes(self) -> bytes:
        return json.dumps({"version": FORMAT, **asdict(self)}, indent=2).encode("ascii") + b"\n"


def _is_sound(receipt: Receipt) -> bool:
    lists = [receipt.libraries, receipt.links, receipt.folders]
    words = [receipt.release, receipt.python, receipt.home, receipt.config, receipt.state_dir]
    words += [word for items in lists for word in items]
    return (
        all(isinstance(items, list) for items in lists)
        and all(isinstance(word, str) for word in words)
        and all(runtime.is_sound() for runtime in receipt.runtimes)
        and receipt.settings.is_sound()
    )


def _from_format_1(fields: dict[str, Any], place: Place) -> dict[str, Any]:
    """It knew of one machine."""
    runtimes = [{"python": fields["python"], "library": name} for name in fields["libraries"][:1]]
    return {**fields, "home": place.home, "runtimes": runtimes}


def read(path: str, place: Place) -> Receipt | None:
    """None when there is no sound one at `path`."""
    try:
        fields: dict[str, Any] = json.loads(read_or_none(path) or b"")
        version = fields.pop("version")
        if version > FORMAT:
            raise TssError(
                f"{place.short(path)} is from a newer tss. Nothing was changed.",
                remedy="Use that release, or uninstall with it first.",
            )
        if version == 1:
            fields = _from_format_1(fields, place)
        fields["runtimes"] = [Runtime(**runtime) for runtime in fields["runtimes"]]
        fields["settings"] = Claims(**fields["settings"])
        receipt = Receipt(**fields)
        return receipt if _is_sound(receipt) else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _copy_path(place: Place, state_dir: str) -> str:
    """The copy outlives a skill-tools that is deleted by hand, and tells profiles of each other."""
    config = hashlib.sha256(os.fsencode(os.path.realpath(place.config))).hexdigest()[:12]
    return os.path.join(state_dir, f"receipt-{config}.json")


def kept_cap_path(place: Place) -> str:
    return os.path.join(place.config, "tss-kept-cap.json")


def paths(place: Place, state_dir: str) -> list[str]:
    """Every file that can hold a receipt, the main one first."""
    found = [place.receipt, kept_cap_path(place)]
    if state_dir:
        found.append(_copy_path(place, state_dir))
    return found


def state_dir(place: Place) -> str:
    """As install found it. "" where nothing says: uninstall.py may have no platformdirs."""
    main = read(place.receipt, place)
    if main and main.home == place.home and os.path.isdir(main.state_dir):
        return main.state_dir
    return state.state_dir() if find_spec("platformdirs") else ""


def load(place: Place, settings: Any) -> Receipt | None:
    """None when there is no sound one. The others count only while the settings bear them out."""
    if main := read(place.receipt, place):
        return main
    for path in paths(place, state_dir(place))[1:]:
        found = read(path, place)
        if not found or found.is_install != bool(our_hooks(settings)):
            continue
        if found.is_install or settings.get(CAP) in found.settings.caps:
            return found
    return None


def other_installs(place: Place, state_dir: str) -> list[Place]:
    """The other config folders on this machine that tss is installed in."""
    # A receipt of format 1 does not name its config folder, so look in the usual ones too.
    configs = {
        *map(str, Path(place.home).glob(".claude*")),
        str(Path(place.settings).resolve().parent),
    }
    if state_dir:
        copies = (_read_quietly(str(p), place) for p in Path(state_dir).glob("receipt-*.json"))
        configs.update(copy.config for copy in copies if copy and copy.config)
    found = {}
    for config in sorted(configs):
        other = place_at(place.home, config, place.cwd)
        record = _read_quietly(other.receipt, other)
        if not record or not record.is_install:
            continue
        # A mere copy of a config folder has a receipt too, but one that is not its own.
        if record.config == config or (state_dir and os.path.exists(_copy_path(other, state_dir))):
            found[os.path.realpath(other.tools)] = other
    found.pop(os.path.realpath(place.tools), None)
    return list(found.values())


def _read_quietly(path: str, place: Place) -> Receipt | None:
    """A newer release in another profile is no reason to stop here."""
    try:
        return read(path, place)
    except TssError:
        return None


def _write(path: str, receipt: Receipt) -> None:
    if read_or_none(path) != receipt.to_bytes():
        write_atomically(path, receipt.to_bytes(), mode=0o600)


def save(place: Place, receipt: Receipt, state_dir: str) -> None:
    receipt.home, receipt.config, receipt.state_dir = place.home, place.config, state_dir
    _write(place.receipt, receipt)
    _write(_copy_path(place, state_dir), receipt)


def save_kept_cap(place: Place, claims: Claims) -> None:
    """Leave what a later install or uninstall needs to undo the cap."""
    whole_file = {name: text for name, text in claims.containers.items() if name == WHOLE_FILE}
    kept = Claims(claims.caps, claims.cap_before, containers=whole_file)
    _write(kept_cap_path(place), Receipt(settings=kept))
