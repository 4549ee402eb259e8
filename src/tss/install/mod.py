"""The mod, which lets tss replace the listing. It holds nothing that is particular to a machine."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tss.agents.claude.paths import stub_path
from tss.common.files import TEMPORARY_SUFFIX, read_or_none, write_atomically
from tss.install.library import TEMPLATES
from tss.place import Place

# The module carries the marker, so it is written first and removed last. The manifest makes
# Claude Code load the mod, so it is written last and removed first.
MODULE = "hooks/register.js"
MANIFEST = ".claude-plugin/plugin.json"
FILES = (MODULE, "hooks/hooks.json", MANIFEST)
MARKER = b"toolsearch-for-skills mod"
SPARE_NAME = "toolsearch-for-skills"

# Claude Code writes these beside a mod that it reloads (2.1.358).
_TYPES = ".claude-plugin/types"
_TSCONFIG = "tsconfig.json"


def folders(place: Place) -> tuple[Path, Path]:
    """The stub's folder, and the one to use when another skill has that name."""
    beside_stub = Path(stub_path(place)).parent
    return beside_stub, beside_stub.with_name(SPARE_NAME)


def is_in(folder: Path) -> bool:
    module = folder / MODULE
    return module.is_file() and MARKER in module.read_bytes()


def is_linked_from_elsewhere(folder: Path) -> bool:
    """Claude Code runs no module that lies outside its folder, which may itself be a link."""
    return folder.resolve() not in (folder / MODULE).resolve().parents


def has_room_in(folder: Path) -> bool:
    """Whether the folder is absent, holds the mod, or holds only what a killed install left."""
    if not os.path.lexists(folder) or is_in(folder):
        return True
    if folder.is_symlink() or not folder.is_dir():
        return False
    return all(path.is_dir() or path.suffix == TEMPORARY_SUFFIX for path in folder.rglob("*"))


def outdated(folder: Path) -> dict[Path, bytes]:
    """The files to write, in order."""
    sources = {folder / name: TEMPLATES / "mod" / name for name in FILES}
    wanted = {path: s.read_text("utf-8").encode() for path, s in sources.items() if s.exists()}
    return {path: content for path, content in wanted.items() if read_or_none(path) != content}


def write(folder: Path) -> None:
    for path, content in outdated(folder).items():
        write_atomically(path, content, mode=0o644)


def remove(folder: Path) -> None:
    """Remove the mod and what Claude Code made for it. The user's own files stay."""
    shutil.rmtree(folder / _TYPES, ignore_errors=True)
    if _TYPES.encode() in (read_or_none(folder / _TSCONFIG) or b""):
        os.unlink(folder / _TSCONFIG)
    for name in reversed(FILES):
        (folder / name).unlink(missing_ok=True)


def remove_empty_folders(folder: Path) -> None:
    for path in ((folder / MODULE).parent, (folder / MANIFEST).parent, folder):
        with suppress(OSError):
            os.rmdir(path)
