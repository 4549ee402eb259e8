"""`tss-search --show NAME`: a skill's instructions, for a model that has no Skill tool."""

from __future__ import annotations

import os

from tss.common.text import inert, printable, units
from tss.host.frontmatter import is_inline, read_body
from tss.skill import Skill

# The Bash tool turns output of over 30,000 UTF-16 units into a file and a short preview.
_MAX_UNITS = 29_000
_MAX_FILE_BYTES = 2 << 20


def instructions(row: Skill) -> str:
    return read_body(row.path, row.name).strip()


def as_text(row: Skill, *, listing: bool) -> str:
    name = inert(row.name)
    if row.path is None:
        what = (
            "is built into Claude Code" if row.source == "builtin" else "is listed by Claude Code"
        )
        route = (
            f'Invoke it with Skill(skill="{name}").' if listing else f"The user can type /{name}."
        )
        return f"{name} {what} and has no file to show. {route}"
    path = _one_line(row.path)
    folder = os.path.dirname(os.path.dirname(path) if is_inline(path) else path)
    head = f"Skill: {name}\nBase folder: {folder}\n\n"
    body = instructions(row)
    if not body:
        note = "This skill has no instructions: the body of its file is empty. Its description:"
        return f"{head}{note} {inert(row.description)[:2000]}"

    lines = body.split("\n")
    shown: list[str] = []
    room = _MAX_UNITS - len(head) - len(path)
    for line in lines:
        text = printable(line).replace("${CLAUDE_SKILL_DIR}", folder)
        if row.plugin_root:
            text = text.replace("${CLAUDE_PLUGIN_ROOT}", _one_line(row.plugin_root))
        size = units(text) + 1
        if size > room:
            if is_inline(path):
                where = "under `commands`"
            else:
                where = f"from line {_first_body_line(row.path, len(lines)) + len(shown)}"
            cut = text[: room // 2] if size > 2000 else ""  # One long line must not hide it all.
            rest = f"The instructions go on. Read the rest in {path}, {where}."
            return head + "\n".join([*shown, cut, rest])
        shown.append(text)
        room -= size
    return head + "\n".join(shown)


def _one_line(path: str) -> str:
    return printable(path).replace("\n", " ")  # Runs of spaces are part of a path.


def _first_body_line(path: str, body_lines: int) -> int:
    try:
        with open(path, "rb") as file:
            file_lines = file.read(_MAX_FILE_BYTES).rstrip(b" \t\r\n\0").count(b"\n") + 1
    except OSError:
        return 1
    return max(file_lines - body_lines, 0) + 1
