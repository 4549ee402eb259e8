"""The user's PATH in the Windows registry.

Claude Code's PowerShell tool takes no PATH from a hook, and Windows has no usual folder for links.
So this is how `tss` and `tss-search` are found there.
"""

from __future__ import annotations

import ntpath
import sys
from collections.abc import Callable

from tss.place import Place

if sys.platform == "win32":
    import ctypes
    import winreg

_CSIDL_PROFILE = 40
_HWND_BROADCAST, _WM_SETTINGCHANGE, _SMTO_ABORTIFHUNG = 0xFFFF, 0x1A, 2


def _is_same(entry: str, folder: str) -> bool:
    return ntpath.normcase(entry.strip('"').rstrip("\\")) == ntpath.normcase(folder)


def with_folder(path: str, folder: str) -> str:
    """Last, so that it hides no other program. `without_folder` gives back the same text."""
    if any(_is_same(entry, folder) for entry in path.split(";")):
        return path
    entries = path.rstrip(";")
    return ";".join(filter(None, (entries, folder))) + path[len(entries) :]


def without_folder(path: str, folder: str) -> str:
    return ";".join(entry for entry in path.split(";") if not _is_same(entry, folder))


def applies(place: Place) -> bool:
    """Only on Windows, and not when USERPROFILE has been pointed elsewhere, as by a test."""
    if sys.platform == "win32":
        profile = ctypes.create_unicode_buffer(260)
        ctypes.windll.shell32.SHGetFolderPathW(None, _CSIDL_PROFILE, None, 0, profile)
        return _is_same(profile.value, place.home) and ";" not in place.bin
    return False


def has(folder: str) -> bool:
    path, _ = _read()
    return with_folder(path, folder) == path


def add(folder: str) -> None:
    _edit(lambda path: with_folder(path, folder))


def remove(folder: str) -> None:
    _edit(lambda path: without_folder(path, folder))


def _read() -> tuple[str, int]:
    """The value as it is stored, with %VARIABLES% unexpanded, and its registry type."""
    if sys.platform == "win32":
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
                return winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            return "", winreg.REG_EXPAND_SZ
    raise NotImplementedError


def _edit(change: Callable[[str], str]) -> None:
    if sys.platform == "win32":
        path, kind = _read()
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            if changed := change(path):
                winreg.SetValueEx(key, "Path", 0, kind, changed)
            else:
                winreg.DeleteValue(key, "Path")
        # Explorer then gives the new PATH to the terminals that it starts.
        ctypes.windll.user32.SendMessageTimeoutW(
            _HWND_BROADCAST, _WM_SETTINGCHANGE, 0, "Environment", _SMTO_ABORTIFHUNG, 1000, None
        )
