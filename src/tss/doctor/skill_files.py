"""What `tss doctor` says about skill files: which ones the host skips or misreads, and why."""

from __future__ import annotations

import os
from collections.abc import Iterator

from tss.common.text import count, shorten
from tss.doctor.codes import Finding, finding
from tss.host import hostyaml
from tss.host.discovery import Discovery
from tss.host.disk import Disk, entries
from tss.host.loader import SYNCED_FOLDER
from tss.host.place import Place
from tss.host.plugins import MANIFEST
from tss.host.project import git_root
from tss.host.scan import SKILL_FILE
from tss.skill import Skill

MAX_CATEGORY_DEPTH = 3  # How far below a folder without a SKILL.md to look for misplaced skills.

_QUOTE_IT = "Put the description on one line, in double quotes."
_MISREADINGS = {
    "encoding": ("The file is not UTF-8", "Save it as UTF-8."),
    "colour-codes": ("The frontmatter holds terminal colour codes", "Remove them."),
    "misplaced-frontmatter": (
        "The file does not begin with a line of exactly `---`",
        "Make `---` the very first line, with LF or CRLF line ends.",
    ),
    "unclosed-frontmatter": ("The frontmatter is never closed", "End it with a `---` line."),
    "broken-frontmatter": (
        "The frontmatter is not valid YAML, and every key in it is lost",
        "Quote each value that holds `: ` or starts with a symbol, and indent wrapped lines.",
    ),
    "dashes-in-frontmatter": (
        "A `---` inside the frontmatter ends it early",
        "Remove it, or write `—` in its place.",
    ),
    "misread-description": ("YAML does not read the description as it is written", _QUOTE_IT),
}
_NOT_SKILLS = ("agents", "changelog", "claude", "contributing", "index", "license", "readme")


def _warning(code: str, subject: str, message: str, remedy: str) -> Finding:
    return Finding("warning", code, subject, message, remedy)


def _file_findings(skill: Skill) -> Iterator[Finding]:
    facts, path = skill.facts, skill.path
    if facts is None or path is None:
        return
    problem, seen = facts["problem"], shorten(facts["summary"].strip(), 60)
    if problem == "yaml-limit":
        message = (
            f"The frontmatter nests over {hostyaml.MAX_DEPTH} levels, or its aliases expand past"
            f" {hostyaml.MAX_EXPANDED_CHARS:,} characters. tss reads only its top-level lines."
        )
        yield _warning(problem, path, message, "Simplify the frontmatter.")
    elif problem:
        cause, remedy = _MISREADINGS[problem]
        effect = f'lists `{skill.name}` as "{seen}"' if seen else f"has no text for `{skill.name}`"
        if skill.unlisted == "no-description":
            effect = f"leaves `{skill.name}` out of its listing"
        yield _warning(problem, path, f"{cause}, so Claude Code {effect}.", remedy)
    elif skill.unlisted == "no-description":
        message = f"`{skill.name}` has no description, so Claude Code leaves it out of its listing."
        yield _warning("no-description", path, message, "Add a `description` to its frontmatter.")
    elif not facts["described"] and not facts["manual_only"]:
        effect = f'its first line stands in: "{seen}"' if seen else "nothing says when to use it"
        message = f"`{skill.name}` has no description, so {effect}."
        yield _warning("no-description", path, message, "Add a `description` to its frontmatter.")
    if facts["empty_body"] and problem != "unclosed-frontmatter":
        message = f"`{skill.name}` has no instructions, so invoking it does nothing."
        yield _warning("empty-body", path, message, "Write them below the frontmatter.")


def _skills_below(folder: str, depth: int) -> Iterator[str]:
    for entry in entries(folder) if depth else ():
        if os.path.isfile(os.path.join(entry.path, SKILL_FILE)):
            yield entry.path
        elif entry.is_dir(follow_symlinks=False) and entry.name not in (".git", "node_modules"):
            yield from _skills_below(entry.path, depth - 1)


def _folder_finding(folder: str, known: set[str]) -> Finding | None:
    """Why a folder among the skills is not one, if it looks meant to be."""
    file, parent = os.path.join(folder, SKILL_FILE), os.path.dirname(folder)
    if os.path.exists(file) or os.path.exists(os.path.join(folder, MANIFEST)):
        return None
    if not os.access(folder, os.R_OK | os.X_OK):
        message = "Claude Code skips this folder: it cannot be read."
        return _warning("unreadable", folder, message, "Check its permissions.")
    if os.path.islink(file):
        return finding("dead-link", file)
    for entry in entries(folder):
        if entry.name.lower().strip().startswith(("skill.md", "skills.md", "skill.markdown")):
            message = f"Claude Code skips `{entry.name}`: it reads only `{SKILL_FILE}`."
            return _warning("wrong-file-name", entry.path, message, f"Rename it to {SKILL_FILE}.")
    below = list(_skills_below(folder, MAX_CATEGORY_DEPTH))
    # A link or a manifest may bring them in all the same.
    lost = [path for path in below if os.path.realpath(os.path.join(path, SKILL_FILE)) not in known]
    if lost:
        names = shorten(", ".join(f"`{os.path.basename(path)}`" for path in lost), 200)
        message = (
            f"Claude Code looks only one folder deep, so it misses {count(len(lost), 'skill')}"
            f" in this category folder: {names}."
        )
        return _warning("category-folder", folder, message, f"Move or link each into {parent}.")
    return None


def _is_loose_skill(name: str) -> bool:
    return name.endswith((".md", ".skill", ".zip")) and name.split(".")[0] not in _NOT_SKILLS


def _layout_findings(folder: str, known: set[str]) -> Iterator[Finding | None]:
    if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
        message = "Claude Code finds no skills in this folder: it cannot be read."
        yield _warning("unreadable", folder, message, "Check its permissions.")
    for entry in entries(folder):
        name = entry.name.lower()
        if not os.path.exists(entry.path):
            yield finding("dead-link", entry.path) if entry.is_symlink() else None
        elif os.path.isdir(entry.path):
            if name != SYNCED_FOLDER and name[0] != ".":
                yield _folder_finding(entry.path, known)
        elif _is_loose_skill(name) and os.path.realpath(entry.path) not in known:
            stem = "<name>" if name == "skill.md" else os.path.splitext(entry.name)[0]
            verb = "Move" if name.endswith(".md") else "Unpack"
            message = "Claude Code skips this file: a skill needs a folder of its own."
            remedy = f"{verb} it to {os.path.join(folder, stem, SKILL_FILE)}."
            yield _warning("loose-file", entry.path, message, remedy)


def _foreign_findings(place: Place, discovery: Discovery, known: set[str]) -> Iterator[Finding]:
    """Skills installed for other agents, which people expect Claude Code to see too."""
    names = {skill.name for skill in discovery.skills}
    for base in sorted({place.home, place.cwd, git_root(place.cwd, Disk()) or place.cwd}):
        folder = os.path.join(base, ".agents", "skills")
        lost = [
            f"`{os.path.basename(path)}`"
            for path in _skills_below(folder, 1)
            if os.path.basename(path) not in names
            and os.path.realpath(os.path.join(path, SKILL_FILE)) not in known
        ]
        if lost:
            missed = shorten(", ".join(lost), 200)
            message = f"Claude Code does not read this folder, so it misses {missed}."
            own = place.config if base == place.home else os.path.join(base, ".claude")
            remedy = f"Link each one that you want into {os.path.join(own, 'skills')}."
            yield _warning("other-agents-folder", folder, message, remedy)


def skill_findings(place: Place, discovery: Discovery) -> list[Finding]:
    """Every skill file and plugin that does not reach the model as its author meant, by path."""
    known = {os.path.realpath(s.path) for s in discovery.skills if s.path}
    findings = [finding(each.code, each.subject, **each.details) for each in discovery.skipped]
    findings += _foreign_findings(place, discovery, known)
    for skill in discovery.skills:
        if skill.unlisted not in ("shadowed", "off") and not skill.stub:
            findings += _file_findings(skill)
    for folder in discovery.folders:
        findings += filter(None, _layout_findings(folder, known))
    return sorted(set(findings), key=lambda found: (found.subject, found.code, found.message))
