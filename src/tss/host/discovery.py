"""Every skill that Claude Code would know in a working folder, by its own rules.

docs/discovery.md states the rules. tests/host/test_differential.py holds them to the real CLI.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from tss.common.stamps import Watch
from tss.host import frontmatter, plugin_skills, rules, scan, settings
from tss.host.cleanup import as_listed
from tss.host.disk import Disk
from tss.host.loader import SYNCED_FOLDER, Loader, Reader, shadow
from tss.host.place import Place
from tss.host.plugins import MANIFEST, Plugin, folder_switch, load_plugins
from tss.host.problems import Problem
from tss.host.project import project_folders
from tss.host.synced import synced_skills
from tss.skill import Facts, Skill, Source

# Watching for a manifest in each of the user's skills doubles the `stat`s of every search.
MAX_WATCHED_FOR_MANIFEST = 500


@dataclass
class Discovery:
    skills: list[Skill] = field(default_factory=list)  # In the host's order, losers included.
    watch: Watch = field(default_factory=Watch)
    folders: list[str] = field(default_factory=list)  # Every folder of skills that was read.
    skipped: list[Problem] = field(default_factory=list)  # Files and plugins that do not load.
    plugins: list[Plugin] = field(default_factory=list)  # Those that load.


def _read_afresh(path: str, _stamp: int) -> Facts:
    return frontmatter.read_facts(path)


def _skills_in(folder: str, source: Source, loader: Loader) -> list[Skill]:
    if folder in loader.folders or not loader.disk.note(folder):
        return []
    loader.folders.append(folder)
    return loader.local(scan.skill_files(loader.disk, scan.subfolders(loader.disk, folder)), source)


def _commands_in(folder: str, source: Source, loader: Loader) -> list[Skill]:
    files = scan.command_files(loader.disk, folder, loader.skipped)
    return loader.local(files, source, commands=True)


def _plugin_folders(user_skills: str, disk: Disk) -> list[str]:
    """The user's skill folders that are plugins too."""
    folders = [e.path for e in disk.entries(user_skills) if e.name[0] != "."]
    tail = os.sep + MANIFEST
    if len(folders) <= MAX_WATCHED_FOR_MANIFEST:
        found = [folder for folder in folders if scan.look_at(disk, "", folder + tail)]
    else:
        found = [folder for folder in folders if os.access(folder + tail, os.F_OK)]
    return [folder for folder in found if os.path.basename(folder) != SYNCED_FOLDER]


def _scope(skill: Skill, folder: str, *, clashes: bool, qualify: bool = False) -> None:
    """Name and describe a skill of a nested or an added folder as the host (2.1.358) does."""
    if clashes:
        note = (
            f'scoped to {folder}/ — use this instead of the unscoped "{skill.name}" skill'
            f" when the files being changed are under {folder}/"
        )
    else:
        note = f"from {folder}/.claude/skills — applies when working on files under {folder}/"
    when = skill.facts["when_to_use"] if skill.facts else ""
    tail = f" - {when}" if when else ""
    skill.listed = f"{skill.listed.removesuffix(tail)} ({as_listed(note)}){tail}"
    if clashes or qualify:
        skill.name, skill.unscoped, skill.alias = f"{folder}:{skill.name}", skill.name, ""


def _taken(skills: Sequence[Skill]) -> tuple[dict[str, Skill], dict[str, Skill]]:
    """Who holds each name, and each alias, when the host starts."""
    known = [s for s in reversed(skills) if s.unlisted not in ("shadowed", "conditional")]
    aliases = {s.alias if s.plugin else s.facts["name"]: s for s in known if s.facts}
    return {skill.name: skill for skill in known}, aliases


def _give_way(
    added: Sequence[Skill],
    extra: str,
    holders: Mapping[str, Skill],
    alias_holders: Mapping[str, Skill] = MappingProxyType({}),
) -> None:
    """An added skill whose name or alias is taken gains its folder's name, if it has room."""
    for skill in added:
        alias = skill.facts["name"] if skill.facts else ""
        holder = holders.get(skill.name) or alias_holders.get(alias)
        if holder and skill.unlisted != "shadowed":
            if ":" in skill.name:
                shadow(skill, holder.path or "")
            else:
                _scope(skill, os.path.basename(extra), clashes=skill.name in holders, qualify=True)


def _extra_skills(extra: str, earlier: list[Skill], loader: Loader) -> list[Skill]:
    names, aliases = _taken(earlier)
    skills = _skills_in(os.path.join(extra, ".claude", "skills"), "project", loader)
    held = {alias: skill for alias, skill in aliases.items() if alias not in ("", skill.name)}
    _give_way(skills, extra, {**aliases, **names}, held)
    return skills


def _extra_commands(extra: str, earlier: list[Skill], loader: Loader) -> list[Skill]:
    names, aliases = _taken(earlier)
    commands = _commands_in(os.path.join(extra, ".claude", "commands"), "project", loader)
    held = {name: skill for name, skill in aliases.items() if name not in names or skill.alias}
    _give_way(commands, extra, held)
    return commands


def _local_skills(
    place: Place, extra_dirs: Sequence[str], loader: Loader, locked: bool
) -> tuple[list[Skill], list[Skill]]:
    """Everything outside plugins in order of precedence, and the part from `extra_dirs`."""
    skills: list[Skill] = []
    added: list[Skill] = []
    for kind, read_own, read_extra in (
        ("skills", _skills_in, _extra_skills),
        ("commands", _commands_in, _extra_commands),
    ):
        for folder, source in _local_folders(place, kind, loader.disk, locked):
            skills += read_own(folder, source, loader)
        for extra in extra_dirs:
            found = read_extra(extra, skills, loader)
            skills += found
            added += found
    return skills, added


def _nested_skills(
    place: Place, nested_dirs: Sequence[str], earlier: list[Skill], loader: Loader
) -> list[Skill]:
    found = [(f, skill) for f in nested_dirs for skill in _skills_in(f, "project", loader)]
    taken = {skill.name for skill in earlier} if found else set()
    counts = Counter(skill.name for _, skill in found if skill.unlisted != "shadowed")
    for folder, skill in found:
        below = os.path.dirname(os.path.dirname(folder)).removeprefix(os.path.join(place.cwd, ""))
        clashes, qualify = skill.name in taken, counts[skill.name] > 1
        _scope(skill, below.replace(os.sep, "/"), clashes=clashes, qualify=qualify)
    return [skill for _, skill in found]


def _local_folders(place: Place, kind: str, disk: Disk, locked: bool) -> list[tuple[str, Source]]:
    """Where skills or commands lie outside plugins, in order of precedence."""
    folders: dict[str, Source] = {}
    if disk.exists(settings.managed_dir()):
        folders[os.path.join(settings.managed_dir(), ".claude", kind)] = "managed"
    if not locked:
        folders[os.path.join(place.config, kind)] = "user"
        for folder in project_folders(place, kind, disk):
            folders.setdefault(folder, "project")
    return list(folders.items())


def discover(
    place: Place,
    *,
    read: Reader = _read_afresh,
    extra_dirs: Sequence[str] = (),
    nested_dirs: Sequence[str] = (),
    builtins: Mapping[str, str] = MappingProxyType({}),
) -> Discovery:
    """Every skill, the hidden and the shadowed too, in order of precedence.

    `read(path, stamp)` gives a file's facts. `extra_dirs` are `--add-dir` folders, `nested_dirs`
    the `.claude/skills` folders below the working folder that a conversation has loaded, and
    `builtins` the text of each built-in by name.
    """
    disk = Disk()
    loader = Loader(disk, read)
    layers = settings.read_layers(place, disk.watch)
    lock = rules.policy(layers, "strictPluginOnlyCustomization")
    locked = lock is True or (isinstance(lock, list) and "skills" in lock)
    extra_dirs = [] if locked else [os.path.normpath(extra) for extra in extra_dirs]

    skills, added = _local_skills(place, extra_dirs, loader, locked)

    folders = [] if locked else _plugin_folders(os.path.join(place.config, "skills"), disk)
    enabled = settings.plugins_enabled_by(extra_dirs, disk)
    enabled.update(settings.merged(layers, "enabledPlugins"))
    switched_off = [root for root in folders if enabled.get(folder_switch(disk, root)) is False]
    plugins = load_plugins(place, layers, enabled, folders, disk, loader.skipped)
    parts = (plugin_skills.commands_of, plugin_skills.skills_of)
    of_plugins = [skill for part in parts for plugin in plugins for skill in part(plugin, loader)]
    if added:
        names, aliases = _taken(of_plugins)
        _give_way(added, "", {**aliases, **names})
    skills += of_plugins

    skills += rules.builtin_skills(builtins, layers)
    if not locked:
        skills += synced_skills(place, loader)
        skills += _nested_skills(place, nested_dirs, skills, loader)

    stub, off = place.stub, {os.path.join(root, scan.SKILL_FILE) for root in switched_off}
    for skill in skills:
        if skill.path == stub and skill.facts:
            skill.stub = skill.facts["stub"]
        if skill.path in off:
            skill.unlisted, skill.user_invocable = "off", False
    rules.apply_overrides(skills, layers)
    rules.settle_names(skills)
    rules.apply_deny_rules(skills, layers)
    return Discovery(skills, disk.watch, loader.folders, loader.skipped, plugins)
