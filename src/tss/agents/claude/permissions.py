"""What a permission rule such as `Skill(pdf)` covers, in the spellings that 2.1.358 honours.

Hooks import this module, so it does without `re`.
"""

from __future__ import annotations

from tss.skill import Skill

SKILL_TOOL = "Skill"


def _argument(rule: str, tool: str) -> str:
    """What a rule for `tool` has in its brackets, or ""."""
    if not (rule.startswith(tool + "(") and rule.endswith(")")):
        return ""
    argument = rule[len(tool) + 1 : -1]
    return "\\".join(
        part.replace("\\(", "(").replace("\\)", ")") for part in argument.split("\\\\")
    )


def _fits(text: str, pattern: str) -> bool:
    """Whether `text` is `pattern`, in which `*` stands for anything."""
    first, *pieces = pattern.split("*")
    if not pieces:
        return text == pattern
    if not text.startswith(first):
        return False
    rest = text[len(first) :]
    for piece in pieces[:-1]:
        if piece not in rest:
            return False
        rest = rest[rest.index(piece) + len(piece) :]
    return rest.endswith(pieces[-1])


def covers_tool(rule: str, tool: str) -> bool:
    """Whether a deny or ask rule is about the whole tool: `Skill`, `Skill(*)`, `Sk*` or `*`."""
    return _fits(tool, rule.removesuffix("(*)"))


def covers_skill(rule: str, skill: Skill) -> bool:
    """Whether a rule picks out this skill by one of its names. See also `covers_tool`."""
    pattern = _argument(rule, SKILL_TOOL)
    if not pattern:
        return False
    names = [name for name in (skill.name, skill.alias, skill.bare_alias) if name]
    if pattern.startswith("skill:") and pattern != "skill:":
        pattern = pattern.removeprefix("skill:").strip().removeprefix("/")
        return any(_fits(name, pattern) for name in names)
    pattern = pattern.removeprefix("/")
    if pattern.endswith((":*", " *")):
        return any(name.startswith(pattern[:-2]) for name in names)
    return pattern in names


def covers_command(rule: str, tool: str, command: str) -> bool:
    """Whether a rule covers one simple command of the shell tool `tool`."""
    pattern = _argument(rule, tool)
    if not pattern:
        return covers_tool(rule, tool)
    if pattern.endswith((":*", " *")):
        return _fits(command + " ", pattern[:-2] + " *")
    return _fits(command, pattern)
