"""Links to `tss` and `tss-search` in the user's bin folder."""

from __future__ import annotations

import os
import sysconfig

from tss.place import Place

NAMES = ("tss-search", "tss")


def folder(place: Place) -> str:
    """The hook entries name it too, so it is the same on every machine."""
    return os.path.join(place.home, ".local", "bin")


def paths(place: Place) -> list[str]:
    """Where the links belong. Nowhere on Windows, where making one needs a privilege."""
    if os.name == "nt":
        return []
    return [os.path.join(folder(place), name) for name in NAMES]


def launcher_for(place: Place, link: str) -> str:
    return os.path.join(place.bin, os.path.basename(link))


def is_made(place: Place, link: str) -> bool:
    return os.path.realpath(link) == os.path.realpath(launcher_for(place, link))


def is_ours(place: Place, link: str) -> bool:
    """A link into this install, or a dead one left by an install that has moved."""
    if not os.path.islink(link):
        return False
    if is_made(place, link):
        return True
    return not os.path.exists(link) and _names_a_launcher(link)


def _names_a_launcher(link: str) -> bool:
    ending = os.path.join("skill-tools", "bin", os.path.basename(link))
    return os.path.islink(link) and os.readlink(link).endswith(ending)


def ours_or_free(place: Place) -> list[str]:
    return [path for path in paths(place) if is_ours(place, path) or not os.path.lexists(path)]


def taken(place: Place) -> list[str]:
    """The paths where somebody else's file lies."""
    return [path for path in paths(place) if path not in ours_or_free(place)]


def command_folder(place: Place) -> str:
    """Where the user finds `tss` and `tss-search`."""
    if paths(place) and all(map(leads_to_tss, paths(place))):
        return folder(place)
    return place.bin


def hand_over(link: str, other: Place) -> None:
    """Point our link at another config folder's launcher."""
    os.unlink(link)
    make(other, link)


def make(place: Place, link: str) -> None:
    os.makedirs(os.path.dirname(link), exist_ok=True)
    if is_ours(place, link):
        os.unlink(link)
    os.symlink(launcher_for(place, link), link)  # Fails rather than replace a file.


def leads_to_tss(path: str) -> bool:
    """Whether it serves as well as our own link would.

    uv or pipx may have put it there for the very tss that is running. Another config folder's
    launcher does too, since every launcher follows CLAUDE_CONFIG_DIR.
    """
    parent = os.path.dirname(os.path.realpath(path))
    return _names_a_launcher(path) or parent == os.path.realpath(sysconfig.get_path("scripts"))


def is_on_path(path: str) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, os.get_exec_path())
