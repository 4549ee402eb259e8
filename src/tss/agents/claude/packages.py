"""Reading skills that are not installed: a marketplace, a plugin, a project or one skill.

The files are read by the rules of `discovery`, but no setting and nothing else of the user's is.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from tss import frontmatter
from tss.agents.claude import plugins
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import SKILL_FILE, Disk, entries, is_inside
from tss.agents.claude.loader import Loader, assign_names
from tss.agents.claude.plugins import CATALOGUE, INLINE, MANIFEST, Plugin
from tss.agents.claude.project import git_root, upwards
from tss.agents.claude.subagent_types import subagents_in, subagents_of
from tss.common.errors import TssError
from tss.common.problems import Problem
from tss.skill import Facts, Skill, is_near_skill_file

MAX_SEARCHED_FOLDERS = 20_000

# What is built, fetched or broken on purpose. These are read only when they are the path given.
_UNSEARCHED = (
    *("__pycache__", "build", "dist", "node_modules", "target", "vendor", "venv"),
    *("fixtures", "test", "testdata", "tests"),
)
_SEARCHED_THOUGH_HIDDEN = (".agents", ".codex", ".opencode")


class Packages:
    """The packages that some paths lie in or hold. Each is read once."""

    def __init__(self, on_file: Callable[[], None]) -> None:
        self.found: list[Discovery] = []
        self._on_file = on_file
        self._catalogues: dict[str, list[Plugin]] = {}  # By the marketplace's folder.
        self._plugins: set[tuple[str, str]] = set()  # The root and key of each that was read.
        self._roots: set[str] = set()  # The folder or the file of each package that was read.
        self._paths: set[str] = set()  # Each file that was read, and each folder of them.

    def add(self, path: str) -> str:
        """Read what `path` holds, and the package around it. Returns the path it stands for."""
        target = _target(path)
        for folder in _parents(target):
            self._read_around(folder, target)
        if os.path.isdir(target):
            self._read_below(target)
        elif target.endswith(".md") and not self._is_read(target):
            self._read_file(target)
        if not self._is_read(target) and not any(is_inside(one, target) for one in self._paths):
            raise TssError(
                f"{path} holds no skill, command or plugin.",
                remedy="Give a skill's folder or its SKILL.md, or a plugin's or project's folder.",
            )
        return target

    def _is_read(self, path: str) -> bool:
        """Whether it has been read, or lies where skills or subagents were looked for."""
        if path in self._paths or any(os.path.dirname(path) in one.folders for one in self.found):
            return True
        return any(is_inside(path, os.path.join(root, "agents")) for root in self._roots)

    def _read_around(self, folder: str, target: str) -> None:
        """Read the package at `folder`, a parent of the target, for the target's neighbours."""
        for plugin in self._plugins_at(folder):
            if is_inside(target, plugin.root):
                self._read_plugin(plugin)
        name, first_step = (
            os.path.basename(folder),
            os.path.relpath(target, folder).split(os.sep)[0],
        )
        if name == ".claude" and first_step in ("skills", "commands", "agents"):
            self._read_config(folder)
        elif name == "skills" and os.path.dirname(target) == folder:
            self._read_skills_folder(folder)

    def _read_below(self, target: str) -> None:
        """Read every package in and under the folder."""
        folders = [target]
        for folder in folders:
            held = entries(folder)
            self._read_at(folder, [entry.name for entry in held], is_target=folder == target)
            if not any(entry.name == SKILL_FILE for entry in held):
                folders += [entry.path for entry in held if _is_searched(entry)]
            if len(folders) > MAX_SEARCHED_FOLDERS:
                raise TssError(
                    f"{target} holds more than {MAX_SEARCHED_FOLDERS:,} folders.",
                    remedy="Give the folders that hold your skills, such as .claude, one by one.",
                )

    def _read_at(self, folder: str, held: list[str], *, is_target: bool) -> None:
        name = os.path.basename(folder)
        for plugin in self._plugins_at(folder):
            self._read_plugin(plugin)
        if ".claude" in held:
            self._read_config(os.path.join(folder, ".claude"))
        if not is_target and not self._roots.isdisjoint(upwards(folder)):
            return  # It is part of a package that has been read.
        if name == ".claude":
            self._read_config(folder)
        elif name == "skills" and (is_target or _holds_a_skill(folder)):
            self._read_skills_folder(folder)
        elif SKILL_FILE in held:
            self._read_file(os.path.join(folder, SKILL_FILE))
        elif not is_target or self._is_read(folder):
            return
        elif misnamed := next(filter(is_near_skill_file, held), ""):
            self._report("wrong-file-name", os.path.join(folder, misnamed), file=misnamed)
        elif name == "commands" and not any(is_inside(path, folder) for path in self._paths):
            loader = self._loader()
            self._keep(folder, loader.commands_in(folder, "user"), loader)
        elif "commands" in held and ".claude" not in held:
            self._read_plugin(self._folder_plugin(folder))  # A manifest is optional.

    def _plugins_at(self, folder: str) -> list[Plugin]:
        """The plugins that a folder's marketplace.json lists, and the one that it is itself."""
        if folder not in self._catalogues and os.path.lexists(os.path.join(folder, CATALOGUE)):
            self._catalogues[folder] = list(self._listed_plugins(folder))
        found = self._catalogues.get(folder, [])
        if os.path.lexists(os.path.join(folder, MANIFEST)):
            listed_roots = {one.root for listed in self._catalogues.values() for one in listed}
            if folder not in listed_roots:
                return [*found, self._folder_plugin(folder)]
        return found

    def _listed_plugins(self, folder: str) -> Iterator[Plugin]:
        catalogue = os.path.join(folder, CATALOGUE)
        self._paths.add(catalogue)
        try:
            listed = plugins.catalogue_entries(Disk(), catalogue)
        except TssError as error:
            code = "plugin-not-loaded/marketplace"
            self._report(code, catalogue, reason=str(error), remedy=error.remedy)
            return
        for name, entry in sorted(listed.items()):
            if isinstance(entry.get("source"), str):  # Any other lies elsewhere.
                try:
                    yield plugins.plugin_in_marketplace(Disk(), f"{name}@{INLINE}", entry, folder)
                except TssError as error:
                    code, remedy = "plugin-not-loaded/entry", "Fix that, or remove its entry."
                    self._report(code, catalogue, reason=str(error), remedy=remedy, plugin=name)

    def _folder_plugin(self, root: str) -> Plugin:
        """If its manifest is refused, that is reported and its skills are read all the same."""
        try:
            return plugins.folder_plugin(Disk(), root)
        except TssError as error:
            manifest = os.path.join(root, MANIFEST)
            self._report("plugin-not-loaded", manifest, reason=str(error), remedy="Fix that file.")
            name = os.path.basename(root)
            return Plugin(f"{name}@{INLINE}", name, root, root, {})

    def _report(self, code: str, path: str, **details: str) -> None:
        self._paths.add(path)
        self.found.append(Discovery(skipped=[Problem(code, path, details)]))

    def _read_plugin(self, plugin: Plugin) -> None:
        if (plugin.root, plugin.key) not in self._plugins:
            self._plugins.add((plugin.root, plugin.key))
            loader = self._loader()
            package = self._keep(plugin.root, plugins.skills_of(plugin, loader), loader)
            package.plugins.append(plugin)
            package.agents += subagents_of(plugin, loader.disk)

    def _read_config(self, folder: str) -> None:
        if folder not in self._roots:
            loader = self._loader()
            skills = loader.skills_in(os.path.join(folder, "skills"), "project")
            skills += loader.commands_in(os.path.join(folder, "commands"), "project")
            package = self._keep(folder, skills, loader)
            package.agents += subagents_in(os.path.join(folder, "agents"), "project", loader.disk)

    def _read_skills_folder(self, folder: str) -> None:
        if folder not in self._paths:
            loader = self._loader()
            self._keep(folder, loader.skills_in(folder, "user"), loader)

    def _read_file(self, path: str) -> None:
        """A skill or a command that belongs to no package."""
        folder, file_name = os.path.split(path)
        if file_name == SKILL_FILE and (path in self._paths or self._is_read(folder)):
            return
        loader = self._loader()
        if not os.path.exists(path):
            self._report("dead-link", path)
        elif file_name != SKILL_FILE and (file := loader.disk.file(file_name[:-3], path)):
            self._keep(path, loader.commands([file], "user"), loader)
        elif file := loader.disk.file(os.path.basename(folder), path):
            self._keep(folder, loader.skills([file], "user"), loader)

    def _loader(self) -> Loader:
        def read(path: str, _stamp: int) -> Facts:
            self._paths.add(path)
            self._on_file()
            return frontmatter.read_facts(path)

        return Loader(Disk(), read)

    def _keep(self, root: str, skills: list[Skill], loader: Loader) -> Discovery:
        assign_names(skills)
        self._roots.add(root)
        self._paths.update([root, *loader.folders])
        self.found.append(Discovery(skills, folders=loader.folders, skipped=loader.disk.skipped))
        return self.found[-1]


def _target(path: str) -> str:
    """A skill's file stands for its folder, and a manifest for its plugin or marketplace."""
    if not os.path.lexists(path):
        raise TssError(f"{path} does not exist.", remedy="Check the path.")
    target = os.path.abspath(path)
    parent, name = os.path.split(target)
    if name == ".claude-plugin":
        return parent
    if os.path.isdir(target):
        return target
    if os.path.basename(parent) == ".claude-plugin":
        return os.path.dirname(parent)
    if is_near_skill_file(name) and os.path.basename(parent) != "skills":
        return parent
    return target


def _parents(path: str) -> list[str]:
    """The folders above a path, as far as its repository goes. The outermost comes first."""
    root = git_root(path, Disk())
    return [folder for folder in upwards(path) if not root or is_inside(folder, root)][:0:-1]


def _is_searched(entry: os.DirEntry[str]) -> bool:
    is_hidden = entry.name.startswith(".") and entry.name not in _SEARCHED_THOUGH_HIDDEN
    if is_hidden or not entry.is_dir(follow_symlinks=False):
        return False
    return entry.name not in _UNSEARCHED or os.path.exists(os.path.join(entry.path, SKILL_FILE))


def _holds_a_skill(folder: str) -> bool:
    """Which tells a folder of skills from a program's own `skills` package."""
    return any(is_near_skill_file(f.name) for entry in entries(folder) for f in entries(entry.path))
