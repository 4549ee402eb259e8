"""Pins: the user's own, kept in the preferences, and a project's, kept in a file to commit.

Hooks read pins, so this module imports nothing slow. A project's file comes with the checkout,
and is not trusted: it can only choose among the skills that are loaded anyway.
"""

from __future__ import annotations

import os
import stat

from tss.common.errors import TssError
from tss.common.files import write_atomically
from tss.common.locking import Lock
from tss.place import Place
from tss.store import preferences
from tss.store.preferences import Preferences

PROJECT_FILE = os.path.join(".claude", "skill-pins.txt")
MAX_FILE_BYTES = 64 << 10
FORMAT = 1
_FORMAT_LABEL = "# format:"
_HEADER = [
    "# Skills whose descriptions Claude always reads in this project. See `tss pin --help`.",
    f"{_FORMAT_LABEL} {FORMAT}",
]


def pinned_names(place: Place, chosen: Preferences, names: list[str]) -> list[str]:
    """Those of `names` that are pinned. The user's come first, so no project displaces them."""
    pins = list(chosen.pins)
    for path in project_files(place):
        try:
            pins += read_project_pins(place, path)
        except TssError:  # `tss pin` and `tss doctor` report it.
            continue
    if not pins:
        return []
    known = set(names)
    return [pin for pin in dict.fromkeys(pins) if pin in known]


def _project_folders(place: Place) -> list[str]:
    """The working folder and its parents, up to the repository's root and never the home."""
    homes = (place.home, os.path.realpath(place.home))
    folders: list[str] = []
    folder = place.cwd
    while folder not in homes and folder not in folders:
        folders.append(folder)
        if os.path.exists(os.path.join(folder, ".git")):
            break
        folder = os.path.dirname(folder)
    return folders


def project_files(place: Place) -> list[str]:
    """The files of project pins that count here, the nearest first."""
    paths = [os.path.join(folder, PROJECT_FILE) for folder in _project_folders(place)]
    return [path for path in paths if os.path.lexists(path)]


def project_file_to_write(place: Place) -> str:
    """The nearest file that exists, else one in the nearest folder that looks like a project."""
    folders = _project_folders(place)
    if not folders:
        raise TssError(
            "The home folder is not a project.",
            remedy="Go to a project's folder, or leave out --project to pin for every project.",
        )
    for mark in (PROJECT_FILE, ".git", ".claude"):
        for folder in folders:
            if os.path.lexists(os.path.join(folder, mark)):
                return os.path.join(folder, PROJECT_FILE)
    return os.path.join(place.cwd, PROJECT_FILE)


def read_project_pins(place: Place, path: str) -> list[str]:
    return [line.strip() for line in _read_lines(place, path) if _is_pin(line)]


def add_pins(place: Place, file: str, names: list[str]) -> list[str]:
    """Pin in the preferences or in a project's `file`. Returns the names that are new there."""
    before = _edit(place, file, add=names, remove=[])
    return [name for name in names if name not in before]


def remove_pins(place: Place, file: str, names: list[str]) -> None:
    _edit(place, file, add=[], remove=names)


def lock(place: Place) -> Lock:
    """Held while a file with pins is rewritten, so that two changes made at once both count."""
    return Lock(os.path.join(place.cache, "pins.lock"), wait_s=10)


def _edit(place: Place, file: str, *, add: list[str], remove: list[str]) -> list[str]:
    """Returns the pins from before."""
    try:
        with lock(place):
            if file == place.preferences:
                return _edit_preferences(place, add, remove)
            return _edit_project_file(place, file, add, remove)
    except OSError as error:
        raise TssError(
            f"Cannot write {place.short(file)}: {error.strerror}.",
            remedy="Make that folder writable, or free some space, and try again.",
        ) from None


def _edit_preferences(place: Place, add: list[str], remove: list[str]) -> list[str]:
    chosen = preferences.load(place)
    before = chosen.pins
    chosen.pins = tuple(name for name in dict.fromkeys([*before, *add]) if name not in remove)
    if chosen.pins != before:
        preferences.save(place, chosen)
    return list(before)


def _edit_project_file(place: Place, path: str, add: list[str], remove: list[str]) -> list[str]:
    """Comments stay. A new name goes in alphabetical order, where merges seldom collide."""
    old_lines = _read_lines(place, path)
    before = [line.strip() for line in old_lines if _is_pin(line)]
    lines = [line for line in old_lines or _HEADER if line.strip() not in remove]
    for name in sorted(set(add) - set(before)):
        if not _is_pin(name) or name.splitlines() != [name.strip()]:
            raise TssError(
                f"The name {name!r} cannot be a line of {place.short(path)}.",
                remedy="Rename the skill, or pin it without --project.",
            )
        later = (number for number, line in enumerate(lines) if line > name and _is_pin(line))
        lines.insert(next(later, len(lines)), name)
    content = "\n".join([*lines, ""]).encode("utf-8", "surrogateescape")
    if len(content) > MAX_FILE_BYTES:
        raise TssError(
            f"{place.short(path)} would be larger than {MAX_FILE_BYTES:,} bytes.",
            remedy="Pin fewer skills.",
        )
    if lines != old_lines:
        write_atomically(path, content, mode=0o644)
    return before


def _is_pin(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _read_lines(place: Place, path: str) -> list[str]:
    """The file's lines, or none if it is absent."""

    def refusal(problem: str, remedy: str = "Replace it with a plain list of names.") -> TssError:
        return TssError(f"{place.short(path)} {problem}, so its pins are ignored.", remedy=remedy)

    # Through a link, a checkout could have tss print or overwrite any file of the user's.
    project = os.path.realpath(os.path.dirname(os.path.dirname(path)))
    if not os.path.realpath(path).startswith(os.path.join(project, "")):
        raise refusal("leads out of the project", "Replace the link with a file or a folder.")
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            raise refusal("is not a plain file")
        with open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise refusal(f"cannot be read ({error.strerror})", "Check its permissions.") from None
    if len(content) > MAX_FILE_BYTES:
        raise refusal(f"is larger than {MAX_FILE_BYTES:,} bytes")
    if b"\0" in content:
        raise refusal("is not UTF-8 text", "Save it as UTF-8.")
    lines = content.decode("utf-8", "surrogateescape").removeprefix("\ufeff").splitlines()
    for line in lines:
        if line.startswith(_FORMAT_LABEL) and line[len(_FORMAT_LABEL) :].strip() != str(FORMAT):
            raise refusal("is from a newer tss", "Upgrade tss.")
    return lines
