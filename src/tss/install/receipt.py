"""The receipt: what install made, and how to undo its edits of the user's files."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.place import Place

# Every release reads format 1, so an upgrade that stops half way leaves the old one working.
# 0.2.0 wrote format 2, which has the same fields and some more.
FORMAT = 1
_NEWEST_READ = 2

Undo = dict[str, Any]  # Any JSON that a `FileEdit` needs to take its edit back.


@dataclass
class Receipt:
    release: str = ""
    python: str = ""
    libraries: list[str] = field(default_factory=list)
    state_dir: str = ""  # For uninstall.py, which may have no platformdirs to ask.
    folders: list[str] = field(default_factory=list)  # Those that install had to make.
    # By the stem of the file that was edited. Each is stored as a field, such as `settings`.
    undo: dict[str, Undo] = field(default_factory=dict)


def read(path: str, place: Place) -> Receipt | None:
    """None when there is no sound one at `path`."""
    try:
        stored = json.loads(read_or_none(path) or b"")
        if stored["version"] > _NEWEST_READ:
            raise TssError(
                f"{place.short(path)} is from a newer tss. Nothing was changed.",
                remedy="Use that release, or uninstall with it first.",
            )
        return Receipt(
            release=str(stored["release"]),
            python=str(stored["python"]),
            libraries=list(map(str, stored["libraries"])),
            state_dir=str(stored["state_dir"]),
            folders=list(map(str, stored["folders"])),
            undo={name: value for name, value in stored.items() if isinstance(value, dict)},
        )
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def load(place: Place) -> Receipt | None:
    return read(place.receipt, place)


def write(path: str, receipt: Receipt) -> None:
    fields = asdict(receipt)
    undo = fields.pop("undo")
    _write_json(path, {"version": FORMAT, **fields, **undo})


def _write_json(path: str, value: object) -> None:
    content = json.dumps(value, indent=2).encode("ascii") + b"\n"
    if read_or_none(path) != content:
        write_atomically(path, content, mode=0o600)


def signpost_path(place: Place, state_dir: str) -> str:
    """A file that names this config folder, so that the machine's installs can find each other."""
    config = hashlib.sha256(os.fsencode(os.path.realpath(place.config))).hexdigest()[:12]
    return os.path.join(state_dir, f"receipt-{config}.json")


def write_signpost(place: Place, state_dir: str) -> None:
    _write_json(signpost_path(place, state_dir), {"config": place.config})


def other_installs(place: Place, state_dir: str) -> list[Place]:
    """The other config folders on this machine that tss is installed in."""
    configs = [str(Path(place.settings).resolve().parent)]  # It may hold the file that we link to.
    for signpost in sorted(Path(state_dir).glob("receipt-*.json")) if state_dir else ():
        try:
            configs.append(str(json.loads(signpost.read_bytes())["config"]))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    settings = os.path.basename(place.settings)
    others = [Place(place.agent, place.home, c, place.cwd, settings=settings) for c in configs]
    found = {os.path.realpath(p.tools): p for p in others if os.path.isfile(p.receipt)}
    found.pop(os.path.realpath(place.tools), None)
    return list(found.values())
