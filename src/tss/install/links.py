"""Links to `tss` and `tss-search` in the user's bin folder."""

from __future__ import annotations

import os
import sysconfig

from tss.host.place import Place

NAMES = ("tss-search", "tss")


def candidates(place: Place) -> list[str]:
    """Where the links belong. Nowhere on Windows, where making one needs a privilege."""
    try:
        from platformdirs import user_bin_dir

        folder = user_bin_dir()
    except ImportError:  # The last release for Python 3.9 lacks it, and so does a bare Python.
        folder = os.path.join(place.home, ".local", "bin")
    return [] if os.name == "nt" else [os.path.join(folder, name) for name in NAMES]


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


def plan(place: Place) -> tuple[list[str], list[str]]:
    """The links that are or can be ours, and the paths where somebody else's file lies."""
    paths = candidates(place)
    taken = [path for path in paths if os.path.lexists(path) and not is_ours(place, path)]
    return [path for path in paths if path not in taken], taken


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
    folder = os.path.dirname(os.path.realpath(path))
    return _names_a_launcher(path) or folder == os.path.realpath(sysconfig.get_path("scripts"))


def is_on_path(folder: str) -> bool:
    return os.path.realpath(folder) in map(os.path.realpath, os.get_exec_path())
