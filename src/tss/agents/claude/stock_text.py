"""Reading the text of Claude Code's own listings: that of skills, and that of subagent types."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

CUT_MARK = "…"
HEADING = "The following skills are available for use with the Skill tool:"

# Built-ins of 2.1.144 and 2.1.358. None is offered unless the user's own Claude Code has it.
KNOWN_BUILTINS = (
    "dataviz",
    "update-config",
    "keybindings-help",
    "code-review",
    "simplify",
    "fewer-permission-prompts",
    "loop",
    "claude-api",
    "workflow-authoring",
    "run",
    "plugin-authoring",
    "init",
    "review",
    "security-review",
)
MODEL_ONLY_BUILTINS = frozenset({"keybindings-help"})  # These cannot be typed.


def is_complete(text: str) -> bool:
    return bool(text) and not text.endswith(CUT_MARK)


class SkillEntries:
    """The entries of a listing, and whatever other mods have put around them."""

    def __init__(self, text: str, known: Container[str], builtins: Container[str]) -> None:
        """A line is an entry if it has a `known` name. Only `builtins` run over several lines."""
        self.before: list[str] = []  # The heading is the last of these, with a blank line.
        self.after: list[str] = []
        self.texts: dict[str, str] = {}  # By name, in Claude Code's order. "" for a bare name.
        self.aliases: dict[str, str] = {}  # By name.
        latest = ""
        loose: list[str] = []  # The lines since the latest entry.
        for line in text.split("\n"):
            name, alias, description = split_entry(line, known)
            if name in self.texts or not (name in known or alias in known):
                loose.append(line)
                continue
            if not latest:
                self.before = loose
            elif latest in builtins:
                self.texts[latest] = "\n".join([self.texts[latest], *loose])
            else:
                self.after += loose
            self.texts[name], self.aliases[name] = description, alias
            latest, loose = name, []
        self.after += loose


def split_entry(line: str, known: Container[str] = ()) -> tuple[str, str, str]:
    """The name, alias and text of `- name (alias): text`. A `known` name may end in brackets."""
    if not line.startswith("- "):
        return "", "", ""
    name, _, text = line[2:].partition(": ")
    plain, _, alias = name.rpartition(" (")
    if name not in known and plain and alias.endswith(")") and " " not in alias:
        return plain, alias[:-1], text
    return name, "", text


class SubagentEntries:
    """A list of subagent types. Each entry ends in `(Tools: ...)`, and may run over many lines."""

    def __init__(self, text: str) -> None:
        self.heading, _, rest = text.partition("\n")
        self.descriptions: dict[str, str] = {}
        self.tools: dict[str, str] = {}
        while rest.startswith("- ") and (start := rest.find(" (Tools: ")) >= 0:
            end = (rest + "\n").index("\n", start)
            name, _, description = rest[2:start].partition(": ")
            self.descriptions[name], self.tools[name] = description, rest[start + 1 : end]
            rest = rest[end + 1 :]
        self.closing = f"\n{rest}" if rest else ""
