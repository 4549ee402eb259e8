"""Which folders belong to the project: parents, the repository root and a worktree's checkout."""

from __future__ import annotations

import os
from collections.abc import Iterator

from tss.agents.claude.disk import SKILL_FILE, Disk, is_inside
from tss.place import Place

_AGENT_FOLDERS = (".claude", ".agents", ".codex", ".opencode")


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def is_same_folder(one: str, other: str) -> bool:
    """By identity, since links and letter case give one folder many paths."""
    try:
        return one == other or os.path.samefile(one, other)
    except (OSError, ValueError):
        return False


def git_root(cwd: str, disk: Disk) -> str:
    """The nearest folder that holds `.git`, as a file or a folder, or ""."""
    return next((f for f in upwards(cwd) if disk.exists(os.path.join(f, ".git"))), "")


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


def repository(folder: str, disk: Disk) -> str:
    """The main checkout of the repository that holds `folder`, or `folder` if there is none."""
    return main_checkout(git_root(folder, disk), disk) or folder


def project_folders(place: Place, kind: str, disk: Disk) -> list[str]:
    """Every `.claude/<kind>` that Claude Code reads for the working folder, nearest first."""
    root = git_root(place.cwd, disk)
    folders = []
    for folder in upwards(place.cwd):
        if is_same_folder(folder, place.home):
            break
        folders.append(os.path.join(folder, ".claude", kind))
        if folder == root:
            break
    main = main_checkout(root, disk)
    if main != root and not disk.note(os.path.join(root, ".claude", kind)):
        folders.append(os.path.join(main, ".claude", kind))
    return [path for path in folders if not is_same_folder(os.path.dirname(path), place.config)]


def project_files_named(project: str, name: str) -> list[str]:
    """The skill and the command called `name` in a project's `.claude`, if they exist."""
    skill = os.path.join(project, ".claude", "skills", name, SKILL_FILE)
    command = os.path.join(project, ".claude", "commands", *f"{name}.md".split(":"))
    return [path for path in (skill, command) if os.path.isfile(path)]


def boundary(path: str, home: str, disk: Disk) -> str:
    """The real folder of the project whose `.claude` holds `path`: its repository, if it has one.

    A repository of dotfiles, which holds the whole home, does not count.
    """
    hidden = (folder for folder in upwards(path) if os.path.basename(folder) in _AGENT_FOLDERS)
    project = os.path.dirname(next(hidden, path))
    root = git_root(project, disk)
    if root and not any(is_same_folder(root, folder) for folder in upwards(home)):
        project = root
    return os.path.realpath(project)


def leaves_project(path: str, home: str) -> bool:
    """Whether a project's skill or command is, through any link, a file outside the project."""
    return not is_inside(os.path.realpath(path), boundary(path, home, Disk()))
