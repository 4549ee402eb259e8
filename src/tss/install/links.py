"""Links to `tss` and `tss-search` in the user's bin folder. One install's links serve for all."""

from __future__ import annotations

import os
import sysconfig

from tss.place import Place


def folder(place: Place) -> str:
    return os.path.join(place.home, ".local", "bin")


def paths(place: Place) -> list[str]:
    """Where the links belong. Nowhere on Windows, where making one needs a privilege."""
    if os.name == "nt":
        return []
    return [os.path.join(folder(place), name) for name in ("tss-search", "tss")]


def _launcher_for(place: Place, link: str) -> str:
    return os.path.join(place.bin, os.path.basename(link))


def _names_a_launcher(link: str) -> bool:
    ending = os.path.join("skill-tools", "bin", os.path.basename(link))
    return os.path.islink(link) and os.readlink(link).endswith(ending)


def is_ours(place: Place, link: str) -> bool:
    target = os.path.realpath(_launcher_for(place, link))
    return os.path.islink(link) and os.path.realpath(link) == target


def is_free(link: str) -> bool:
    """Nothing is there, or only a dead link from an install that has moved."""
    return not os.path.lexists(link) or (_names_a_launcher(link) and not os.path.exists(link))


def make(place: Place, link: str) -> None:
    os.makedirs(os.path.dirname(link), exist_ok=True)
    if os.path.islink(link) and is_free(link):
        os.unlink(link)
    os.symlink(_launcher_for(place, link), link)  # Fails rather than replace a file.


def leads_to_tss(path: str) -> bool:
    """Whether it is some install's link, or what uv or pipx put there for the running tss."""
    parent = os.path.dirname(os.path.realpath(path))
    return _names_a_launcher(path) or parent == os.path.realpath(sysconfig.get_path("scripts"))


def command_folder(place: Place) -> str:
    """Where the user finds `tss` and `tss-search`."""
    if paths(place) and all(map(leads_to_tss, paths(place))):
        return folder(place)
    return place.bin


def is_on_path(path: str) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, os.get_exec_path())
