"""Which folders belong to the project: parents, the repository root and a worktree's checkout."""

from __future__ import annotations

import os
from collections.abc import Iterator

from tss.host.disk import Disk
from tss.host.place import Place


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def git_root(cwd: str, disk: Disk) -> str:
    """The nearest folder that holds `.git`, as a file or a folder, or ""."""
    return next((f for f in _upwards(cwd) if disk.exists(os.path.join(f, ".git"))), "")


def main_checkout(root: str, disk: Disk) -> str:
    """The checkout that the worktree at `root` belongs to. `root` itself for anything else."""

    def pointer(folder: str, name: str, label: str = "") -> str:
        text = os.fsdecode(disk.read(os.path.join(folder, name)) or b"").strip()
        if not text or not text.startswith(label):
            raise ValueError(name)
        return os.path.realpath(os.path.join(folder, text[len(label) :].strip()))

    if not root or not os.path.isfile(os.path.join(root, ".git")):
        return root
    try:
        private = pointer(root, ".git", "gitdir:")
        common = pointer(private, "commondir")
        # Both ends must agree, or any download could claim to be part of a trusted repository.
        claimed = os.path.dirname(pointer(private, "gitdir"))
    except (OSError, ValueError):
        return root
    if os.path.dirname(private) != os.path.join(common, "worktrees"):
        return root
    if claimed != os.path.realpath(root):
        return root
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def project_folders(place: Place, kind: str, disk: Disk) -> list[str]:
    """Every `.claude/<kind>` that the host reads for the working folder, nearest first."""
    root = git_root(place.cwd, disk)
    homes = (place.home, os.path.realpath(place.home))
    folders = []
    for folder in _upwards(place.cwd):
        if folder in homes:
            break
        folders.append(os.path.join(folder, ".claude", kind))
        if folder == root:
            break
    main = main_checkout(root, disk)
    if main != root and not disk.note(os.path.join(root, ".claude", kind)):
        folders.append(os.path.join(main, ".claude", kind))
    return folders
