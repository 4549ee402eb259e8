"""The receipt: what install changed, and what was there before."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from dataclasses import asdict, dataclass, field
from typing import Any

from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.host.place import Place
from tss.install import jsontext
from tss.install.entries import CAP, Claims, our_hooks
from tss.store import state

FORMAT = 1


@dataclass
class Receipt:
    release: str
    python: str
    libraries: list[str]  # The current one, then the one before, which running hooks may be using.
    state_dir: str
    links: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # Those that install had to make.
    settings: Claims = field(default_factory=Claims)

    @property
    def is_install(self) -> bool:
        """False for what `uninstall --keep-cap` leaves, which knows of the cap alone."""
        return bool(self.libraries)

    def to_bytes(self) -> bytes:
        return json.dumps({"version": FORMAT, **asdict(self)}, indent=2).encode("ascii") + b"\n"


def _is_sound(receipt: Receipt) -> bool:
    """Nothing from a hand-edited receipt may reach settings.json unless it is JSON of its kind."""
    claims = receipt.settings
    lists = [receipt.libraries, receipt.links, receipt.folders, *claims.rules.values()]
    words = [receipt.release, receipt.python, receipt.state_dir, *(w for ws in lists for w in ws)]
    empties = {
        "".join(text.split()) if name else "".join(text.split()) or "{}"
        for name, text in claims.containers.items()
        if text is not None
    }
    return (
        all(isinstance(items, list) for items in (*lists, claims.caps))
        and all(isinstance(word, str) for word in words)
        and all(isinstance(cap, (int, float)) for cap in claims.caps)
        and (claims.cap_before is None or isinstance(jsontext.loads(claims.cap_before), float))
        and empties <= {"{}", "[]"}
    )


def _read(path: str, place: Place) -> Receipt | None:
    try:
        fields: dict[str, Any] = json.loads(read_or_none(path) or b"")
        if fields.pop("version") > FORMAT:
            raise TssError(
                f"{place.short(path)} is from a newer tss. Nothing was changed.",
                remedy="Use that release, or uninstall with it first.",
            )
        receipt = Receipt(**{**fields, "settings": Claims(**fields["settings"])})
        return receipt if _is_sound(receipt) else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def paths_of(place: Place, state_dir: str) -> tuple[str, str]:
    """The receipt, and a copy that still knows the earlier cap if skill-tools is deleted."""
    config = hashlib.sha256(os.fsencode(os.path.realpath(place.config))).hexdigest()[:12]
    return place.receipt, os.path.join(state_dir, f"receipt-{config}.json")


def state_dir(place: Place) -> str:
    try:
        return state.state_dir()
    except ImportError:  # uninstall.py on a bare Python. A test keeps this equal to platformdirs.
        variable, default = {
            "win32": ("LOCALAPPDATA", "AppData/Local"),
            "darwin": ("XDG_STATE_HOME", "Library/Application Support"),
        }.get(sys.platform, ("XDG_STATE_HOME", ".local/state"))
        base = os.environ.get(variable, "").strip() or os.path.join(place.home, default)
        return os.path.join(base, "tss")


def load(place: Place, settings: Any) -> Receipt | None:
    """None when there is no sound one. The copy counts only while the settings bear it out."""
    main, spare = paths_of(place, state_dir(place))
    if found := _read(main, place):
        return found
    copy = _read(spare, place)
    if not copy or copy.is_install != bool(our_hooks(settings)):
        return None
    return copy if copy.is_install or settings.get(CAP) in copy.settings.caps else None


def _write(path: str, receipt: Receipt) -> None:
    if read_or_none(path) != receipt.to_bytes():
        write_atomically(path, receipt.to_bytes(), mode=0o600)


def save(place: Place, receipt: Receipt) -> None:
    for path in paths_of(place, receipt.state_dir):
        _write(path, receipt)


def save_kept_cap(place: Place, receipt: Receipt, claims: Claims) -> None:
    """Leave in the copy's place what a later install or uninstall needs to undo the cap."""
    whole_file = {"": claims.containers[""]} if "" in claims.containers else {}
    kept = Claims(claims.caps, claims.cap_before, containers=whole_file)
    spare = paths_of(place, receipt.state_dir)[1]
    _write(spare, Receipt("", "", [], receipt.state_dir, settings=kept))
