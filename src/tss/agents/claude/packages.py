"""Reading skills that are not installed: a marketplace, a plugin, a project or one skill.

The files are read by the rules of `discovery`, but no setting and nothing else of the user's is.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from tss import frontmatter
from tss.agents.claude import naming, plugin_skills, scan
from tss.agents.claude.discovery import Discovery
from tss.agents.claude.disk import Disk, entries, is_inside
from tss.agents.claude.loader import Loader
from tss.agents.claude.manifest import CATALOGUE, MANIFEST, entry_fault
from tss.agents.claude.plugins import (
    INLINE,
    Plugin,
    catalogue_entries,
    folder_plugin,
    plugin_in_marketplace,
)
from tss.agents.claude.project import git_root, upwards
from tss.agents.claude.scan import SKILL_FILE
from tss.agents.claude.skill_locations import Folder
from tss.agents.claude.subagent_types import agents_in_folder, agents_in_plugin
from tss.common.errors import TssError
from tss.common.problems import Problem
from tss.skill import Facts, Skill

MAX_SEARCHED_FOLDERS = 20_000
CONFIG_FOLDER = ".claude"

# What is built, fetched or broken on purpose. These are read only when they are the path given.
_UNSEARCHED = (
    *("__pycache__", "build", "dist", "node_modules", "target", "vendor", "venv"),
    *("fixtures", "test", "testdata", "tests"),
)
_NEAR_SKILL_FILE = ("skill.md", "skills.md", "skill.markdown")  # In lower case, as prefixes.


def is_near_skill_file(file_name: str) -> bool:
    """Whether this is SKILL.md, or a name that was meant to be it."""
    return file_name.lower().strip().startswith(_NEAR_SKILL_FILE)


class Packages:
    """The packages that some paths lie in or hold. Each is read once."""

    def __init__(self, on_file: Callable[[], None]) -> None:
        self.found: list[Discovery] = []
        self._on_file = on_file
        self._disk = Disk()
        self._catalogues: dict[str, list[Plugin]] = {}  # By the marketplace's folder.
        self._listed_roots: set[str] = set()  # The folders of the plugins in those.
        self._plugins: set[tuple[str, str]] = set()  # The root and key of each that was read.
        self._roots: set[str] = set()  # The folder or the file of each package that was read.
        self._files: set[str] = set()  # Every skill file that was read.

    def add(self, path: str) -> str:
        """Read what `path` holds, and the package around it. Returns the path it stands for."""
        target = _target(path)
        for folder in _parents(target):
            self._read_around(folder, target)
        if os.path.isdir(target):
            self._read_below(target)
        elif target.endswith(".md") and not self._is_placed(target):
            self._read_command(target)
        if not (self._is_placed(target) or self._has_package_in(target)):
            raise TssError(
                f"{path} holds no skill, command or plugin.",
                remedy="Give a skill's folder or its SKILL.md, or a plugin's or project's folder.",
            )
        return target

    def _is_placed(self, path: str) -> bool:
        """Whether it has been read, or lies where skills or subagents are looked for."""
        if path in self._files or self._is_skills_folder(os.path.dirname(path)):
            return True
        return any(is_inside(path, os.path.join(root, "agents")) for root in self._roots)

    def _is_skills_folder(self, folder: str) -> bool:
        return any(folder in package.folders for package in self.found)

    def _has_package_in(self, folder: str) -> bool:
        if folder in self._roots or self._is_skills_folder(folder):
            return True
        return any(is_inside(path, folder) for path in (*self._roots, *self._files))

    def _read_around(self, folder: str, target: str) -> None:
        """Read the package at `folder`, a parent of the target, for the target's neighbours."""
        for plugin in self._plugins_at(folder):
            if is_inside(target, plugin.root):
                self._read_plugin(plugin)
        if os.path.basename(folder) == CONFIG_FOLDER:
            part = os.path.relpath(target, folder).split(os.sep)[0]
            if part in ("skills", "commands", "agents"):
                self._read_config(folder)
        elif os.path.basename(folder) == "skills" and os.path.dirname(target) == folder:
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
        if ".claude-plugin" in held:
            for plugin in self._plugins_at(folder):
                self._read_plugin(plugin)
        if CONFIG_FOLDER in held:
            self._read_config(os.path.join(folder, CONFIG_FOLDER))
        if not is_target and self._is_in_package(folder):
            return
        name = os.path.basename(folder)
        if name == CONFIG_FOLDER:
            self._read_config(folder)
        elif name == "skills" and (is_target or _holds_a_skill(folder)):
            self._read_skills_folder(folder)
        elif any(map(is_near_skill_file, held)) and (is_target or SKILL_FILE in held):
            self._read_skill(folder, held)
        elif is_target and name == "commands":
            self._read_commands_folder(folder)
        elif is_target and "commands" in held and CONFIG_FOLDER not in held:
            self._read_plugin(self._folder_plugin(folder))  # A manifest is optional.

    def _is_in_package(self, folder: str) -> bool:
        return not self._roots.isdisjoint(upwards(folder))

    def _plugins_at(self, folder: str) -> list[Plugin]:
        """The plugins that a folder's marketplace.json lists, and the one that it is itself."""
        if folder not in self._catalogues:
            self._catalogues[folder] = list(self._listed_plugins(folder))
            self._listed_roots.update(plugin.root for plugin in self._catalogues[folder])
        plugins = self._catalogues[folder]
        if folder not in self._listed_roots and os.path.lexists(os.path.join(folder, MANIFEST)):
            return [*plugins, self._folder_plugin(folder)]
        return plugins

    def _listed_plugins(self, folder: str) -> Iterator[Plugin]:
        catalogue = os.path.join(folder, CATALOGUE)
        if not os.path.lexists(catalogue):
            return
        try:
            listed = catalogue_entries(self._disk, catalogue)
        except TssError as error:
            self._refuse("plugin-not-loaded/marketplace", catalogue, str(error), error.remedy)
            return
        self._roots.add(catalogue)
        for name, entry in sorted(listed.items()):
            fault = entry_fault(entry)
            if not fault and isinstance(entry["source"], str):  # Any other lies elsewhere.
                try:
                    yield plugin_in_marketplace(self._disk, f"{name}@{INLINE}", entry, folder)
                except TssError as error:
                    fault = str(error)
            if fault:
                remedy = "Fix that, or remove its entry."
                self._refuse("plugin-not-loaded/entry", catalogue, fault, remedy, plugin=name)

    def _folder_plugin(self, root: str) -> Plugin:
        """If its manifest is refused, that is reported and its skills are read all the same."""
        try:
            return folder_plugin(self._disk, root)
        except TssError as error:
            manifest = os.path.join(root, MANIFEST)
            self._refuse("plugin-not-loaded", manifest, str(error), "Fix that file.")
            name = os.path.basename(root)
            return Plugin(f"{name}@{INLINE}", name, root, root, {})

    def _refuse(self, code: str, file: str, reason: str, remedy: str, **details: str) -> None:
        self._roots.add(file)
        problem = Problem(code, file, {"reason": reason, "remedy": remedy, **details})
        self.found.append(Discovery(skipped=[problem]))

    def _read_plugin(self, plugin: Plugin) -> None:
        if (plugin.root, plugin.key) not in self._plugins:
            self._plugins.add((plugin.root, plugin.key))
            loader = self._loader()
            skills = plugin_skills.commands_of(plugin, loader)
            skills += plugin_skills.skills_of(plugin, loader)
            package = self._keep(plugin.root, skills, loader)
            package.agents += agents_in_plugin(self._disk, plugin)

    def _read_config(self, folder: str) -> None:
        if folder not in self._roots:
            loader = self._loader()
            skills = loader.skills(Folder(os.path.join(folder, "skills"), "project"))
            skills += loader.commands(Folder(os.path.join(folder, "commands"), "project"))
            package = self._keep(folder, skills, loader)
            package.agents += agents_in_folder(
                self._disk, os.path.join(folder, "agents"), "project"
            )

    def _read_skills_folder(self, folder: str) -> None:
        if not self._is_skills_folder(folder):
            loader = self._loader()
            self._keep(folder, loader.skills(Folder(folder, "user")), loader)

    def _read_commands_folder(self, folder: str) -> None:
        if not self._has_package_in(folder):
            loader = self._loader()
            self._keep(folder, loader.commands(Folder(folder, "user")), loader)

    def _read_skill(self, folder: str, held: list[str]) -> None:
        path = os.path.join(folder, SKILL_FILE)
        if path in self._files or self._is_placed(folder):
            return
        loader = self._loader()
        file = scan.look_at(self._disk, os.path.basename(folder), path)
        if SKILL_FILE not in held:
            misnamed = next(filter(is_near_skill_file, held))
            details = {"file": misnamed}
            loader.skipped.append(
                Problem("wrong-file-name", os.path.join(folder, misnamed), details)
            )
        elif file is None:
            loader.skip(path, "dead-link")
        self._keep(folder, loader.skills_from([file] if file else [], "user"), loader)

    def _read_command(self, path: str) -> None:
        loader = self._loader()
        file = scan.look_at(self._disk, os.path.basename(path).removesuffix(".md"), path)
        self._keep(path, loader.commands_from([file] if file else [], "user"), loader)

    def _loader(self) -> Loader:
        def read(path: str, _stamp: int) -> Facts:
            self._files.add(path)
            self._on_file()
            return frontmatter.read_facts(path)

        return Loader(self._disk, read)

    def _keep(self, root: str, skills: list[Skill], loader: Loader) -> Discovery:
        naming.assign_names(skills)
        self._roots.add(root)
        self.found.append(Discovery(skills, folders=loader.folders, skipped=loader.skipped))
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
    if entry.name.startswith(".") or not entry.is_dir(follow_symlinks=False):
        return False
    return entry.name not in _UNSEARCHED or os.path.exists(os.path.join(entry.path, SKILL_FILE))


def _holds_a_skill(folder: str) -> bool:
    """Which tells a folder of skills from a program's own `skills` package."""
    return any(is_near_skill_file(f.name) for entry in entries(folder) for f in entries(entry.path))
