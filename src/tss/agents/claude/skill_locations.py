"""Every place where Claude Code keeps skills, commands, subagents and plugins, in its order.

A new place goes here, and in the list in docs/discovery.md. `project` does the walk up from the
working folder. `discovery` and `agents` read what this module returns, and look under `.claude` in
each added folder.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from tss.agents.claude import restrictions, scan, settings, state_file
from tss.agents.claude.disk import Disk
from tss.agents.claude.manifest import MANIFEST
from tss.agents.claude.project import git_root, is_same_folder, main_checkout, project_folders
from tss.place import Place
from tss.skill import Source

Kind = Literal["skills", "commands", "agents"]

SYNCED_FOLDER = "synced"
# Watching for a manifest in each skill's folder doubles the `stat`s of every search.
MAX_WATCHED_FOR_MANIFEST = 500
# A `--plugin-dir` folder with one of these is a plugin. Any other is a folder of plugins.
_PLUGIN_PARTS = (MANIFEST, scan.SKILL_FILE, "skills", "commands", "agents", "hooks")


class Folder(NamedTuple):
    path: str
    source: Source


def files_named(root: str, name: str) -> list[str]:
    """The skill and the command called `name` in a plugin or a `.claude` folder, if they exist."""
    skill = os.path.join(root, "skills", name, scan.SKILL_FILE)
    command = os.path.join(root, "commands", *f"{name}.md".split(":"))
    return [path for path in (skill, command) if os.path.isfile(path)]


def project_files_named(project: str, name: str) -> list[str]:
    return files_named(os.path.join(project, ".claude"), name)


class Locations:
    """The folders that one run reads, given its flags, variables and settings."""

    def __init__(self, place: Place, disk: Disk, extra_dirs: Sequence[str] = ()) -> None:
        self.place = place
        self.disk = disk
        self.layers = settings.read_layers(place, disk.watch)
        self.variables = settings.variables(place, self.layers)
        self.safe_mode = self.is_on("CLAUDE_CODE_SAFE_MODE")
        self._added_dirs = list(dict.fromkeys(map(os.path.normpath, extra_dirs)))

    def is_on(self, variable: str) -> bool:
        return settings.is_on(self.variables.get(variable))

    def _reads(self, source: Source, kind: Kind) -> bool:
        """Whether this run loads that kind from the user's or the project's folders."""
        locked = restrictions.plugins_only(self.layers, "agents" if kind == "agents" else "skills")
        return source in settings.setting_sources(self.place) and not (locked or self.safe_mode)

    def standard(self, kind: Kind) -> list[Folder]:
        """The administrator's folder, the user's, and the project's from the nearest up."""
        folders = []
        no_managed = kind == "skills" and self.is_on("CLAUDE_CODE_DISABLE_POLICY_SKILLS")
        if not (self.safe_mode or no_managed) and self.disk.exists(settings.managed_dir()):
            folders.append(Folder(os.path.join(settings.managed_dir(), ".claude", kind), "managed"))
        users = os.path.join(self.place.config, kind)
        if self._reads("user", kind):
            folders.append(Folder(users, "user"))
        if self._reads("project", kind):
            for path in project_folders(self.place, kind, self.disk):
                if not is_same_folder(os.path.dirname(path), self.place.config):
                    folders.append(Folder(path, "project"))
        return folders

    def added_dirs(self, kind: Kind) -> list[str]:
        """The `--add-dir` folders. Each has its own `.claude/<kind>`."""
        return self._added_dirs if self._reads("project", kind) else []

    def nested(self, loaded: Sequence[str]) -> list[str]:
        """The `.claude/skills` below the working folder that a conversation has loaded."""
        return list(loaded) if self._reads("project", "skills") else []

    def synced(self) -> list[str]:
        """The skills downloaded from claude.ai. This is unmeasured: it needs a sign-in."""
        turned_off = settings.effective(self.layers, "syncClaudeAiSkills")[0] is False
        if turned_off or not self._reads("user", "skills"):
            return []
        accounts = scan.subfolders(
            self.disk, os.path.join(self.place.config, "skills", SYNCED_FOLDER)
        )
        signed_in = state_file.account_folder(self.place) if accounts else ""
        return [account.path for account in accounts if account.name == signed_in]

    @cached_property
    def plugins_among_skills(self) -> list[str]:
        """The skill folders that hold a manifest: the user's, and a trusted working folder's."""
        if self.is_on("CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG"):
            return []
        roots = []
        if self._reads("user", "skills"):
            roots += self._with_manifest(os.path.join(self.place.config, "skills"))
        project = self.place.cwd
        own_folder = os.path.join(project, ".claude")
        if self._reads("project", "skills") and not is_same_folder(own_folder, self.place.config):
            found = self._with_manifest(os.path.join(own_folder, "skills"))
            repository = main_checkout(git_root(project, self.disk), self.disk) or project
            if found and state_file.is_trusted(self.place, repository):
                roots += found
        return [root for root in roots if os.path.basename(root) != SYNCED_FOLDER]

    def plugins_for_this_run(self) -> list[str]:
        """The plugins named by `--plugin-dir` and by CLAUDE_CODE_PLUGIN_DIRS."""
        if self.safe_mode:
            return []
        roots = []
        given = self._paths("CLAUDE_CODE_PLUGIN_DIRS")
        for folder in filter(self.disk.note, given):
            if any(self.disk.exists(os.path.join(folder, part)) for part in _PLUGIN_PARTS):
                roots.append(folder)
            else:
                roots += self._with_manifest(folder)
        return list(dict.fromkeys(roots))

    def plugin_seeds(self) -> list[str]:
        """Read-only folders laid out like `<config>/plugins`, as container images have."""
        return self._paths("CLAUDE_CODE_PLUGIN_SEED_DIR")

    def _paths(self, variable: str) -> list[str]:
        """The absolute paths in a variable that is written like PATH."""
        paths = []
        for path in self.variables.get(variable, "").split(os.pathsep):
            if path[:2] in ("~", "~/", "~" + os.sep):
                path = self.place.home + path[1:]
            if os.path.isabs(path):
                paths.append(os.path.normpath(path))
        return paths

    def _with_manifest(self, parent: str) -> list[str]:
        folders = [entry.path for entry in self.disk.entries(parent) if entry.name[0] != "."]
        tail = os.sep + MANIFEST
        if len(folders) <= MAX_WATCHED_FOR_MANIFEST:
            return [folder for folder in folders if scan.look_at(self.disk, "", folder + tail)]
        return [folder for folder in folders if os.access(folder + tail, os.F_OK)]
