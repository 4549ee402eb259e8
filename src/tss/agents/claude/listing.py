"""Reading a `skill_listing` record: which skills the model was shown, with what text."""

from __future__ import annotations

import zlib

from tss.agents.claude.transcripts import attachment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Mapping

    from tss.agents.claude.transcripts import Record

CUT_MARK = "…"

HEADING = "The following skills are available for use with the Skill tool:"

# Built-ins of 2.1.144 and 2.1.358, in the order listed. None of them is offered unless the user's
# own Claude Code has it.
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
BUILTIN_COMMANDS = frozenset({"init", "review", "security-review"})  # The rest are bundled skills.
_BUNDLED = frozenset(KNOWN_BUILTINS) - BUILTIN_COMMANDS
# The first built-in whose name nobody would borrow, and those that are listed ahead of it.
_ANCHOR = "keybindings-help"
_BEFORE_ANCHOR = ("dataviz", "update-config")


class Listing:
    """One listing, or one addition to a listing."""

    def __init__(self, texts: dict[str, str], *, initial: bool, cwd: str, time: str) -> None:
        self.texts = texts  # By name, in Claude Code's order. "" for a bare name.
        self.initial = initial
        self.cwd = cwd
        self.time = time
        self.version = ""
        self.rewritten = False  # By a mod. Only its names are then Claude Code's.
        self.marked_builtins: list[str] | None = None  # Only the mod can tell for certain.

    def as_record(self) -> Record:
        """A transcript record from which `read_listing` reads this listing."""
        lines = (f"- {name}: {text}" for name, text in self.texts.items())
        fields = {"content": "\n".join(lines), "names": list(self.texts), "isInitial": self.initial}
        attached = {"type": "skill_listing", "tssBuiltins": self.marked_builtins, **fields}
        return {
            "attachment": attached,
            "cwd": self.cwd,
            "timestamp": self.time,
            "version": self.version,
        }

    def builtins(self, known: Container[str], with_files: Container[str]) -> list[str]:
        """The names that ship with the CLI.

        A transcript does not mark them. A deleted skill has no file either, nor has one of a
        project that tss has not been in, and either may borrow a built-in's name. But built-ins
        are listed together, after the user's skills, so their place tells them apart.
        """
        if self.marked_builtins is not None:
            return self.marked_builtins
        names = list(self.texts)

        def is_known(name: str) -> bool:
            return name in KNOWN_BUILTINS or name in known

        anchored = _ANCHOR in names
        if anchored:
            start = names.index(_ANCHOR)
        else:  # Settings have hidden it, so only the last run of familiar names is safe.
            ends = (n + 1 for n, name in enumerate(names) if is_known(name) and self.initial)
            start = max(ends, default=0)
            del names[start:]
        while start and (name := names[start - 1]) not in with_files:
            if not (name in _BEFORE_ANCHOR if anchored else is_known(name)):
                break
            start -= 1
        run = names[start:]
        # Skills loaded in mid-conversation come after the bundled ones, and before the commands.
        bundled = max((n for n, name in enumerate(run) if name in _BUNDLED), default=0)
        return [
            name
            for number, name in enumerate(run)
            if is_known(name) or (number < bundled and name not in with_files and ":" not in name)
        ]


def read_listing(record: Record, known: Mapping[str, str] | None = None) -> Listing | None:
    """The listing in a transcript record, if it holds one. `known` maps names to descriptions."""
    fields = attachment(record)
    content, names, count = map(fields.get, ("content", "names", "skillCount"))
    if fields.get("type") != "skill_listing" or not isinstance(content, str):
        return None
    rewritten = any(each.get("textRewritten") for each in (record, fields))
    has_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    if rewritten:  # The text may be tss's own, which must never pass for a description.
        texts = dict.fromkeys(fields["names"] if has_names else (), "")
    elif has_names:
        texts = _texts_by_names(content, fields["names"])
    else:
        texts = _texts_by_lines(content, count if isinstance(count, int) else 0, known or {})

    def text_of(key: str) -> str:
        value = record.get(key)
        return value if isinstance(value, str) else ""

    listing = Listing(
        {name: text for name, text in texts.items() if name and "\n" not in name},
        initial=fields.get("isInitial") is not False,
        cwd=text_of("cwd"),
        time=text_of("timestamp"),
    )
    listing.version, listing.rewritten = text_of("version"), rewritten
    listing.marked_builtins = fields.get("tssBuiltins")
    return listing


class SentListing:
    """A listing as the mod is handed it: a heading and lines, with no list of names."""

    def __init__(self, text: str, known: Container[str]) -> None:
        """`known` names tell a skill called `report (v2)` from `report` with the alias `v2`."""
        self.heading, _, content = text.partition("\n\n")
        self.texts: dict[str, str] = {}
        self.aliases: dict[str, str] = {}  # By name.
        for entry in ("\n" + content).split("\n- ")[1:]:
            head, _, description = entry.partition(": ")
            name = _split_entry(f"- {head}", known)[0]
            self.texts[name] = description
            if name != head:
                self.aliases[name] = head[len(name) + 2 : -1]


class AgentListing:
    """A list of subagent types. Each entry ends in `(Tools: ...)`, and may run over many lines."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.heading, _, rest = text.partition("\n")
        self.descriptions: dict[str, str] = {}
        self.tools: dict[str, str] = {}
        while rest.startswith("- ") and (start := rest.find(" (Tools: ")) >= 0:
            end = (rest + "\n").index("\n", start)
            name, _, description = rest[2:start].partition(": ")
            self.descriptions[name], self.tools[name] = description, rest[start + 1 : end]
            rest = rest[end + 1 :]
        self.closing = f"\n{rest}" if rest else ""


def is_complete(text: str) -> bool:
    return bool(text) and not text.endswith(CUT_MARK)


def digest(names: Iterable[str]) -> int:
    """A checksum of names that ignores their order, and adds up over a listing's additions."""
    return sum(zlib.crc32(name.encode("utf-8", "replace")) for name in names)


def _text_after_name(rest: str) -> str:
    if rest.startswith(" ("):  # An alias, which has no spaces.
        rest = rest.partition("): ")[2]
    return rest.removeprefix(":").strip()


def _texts_by_names(content: str, names: list[str]) -> dict[str, str]:
    """2.1.358 names its entries. Only built-ins' texts run over several lines."""
    lines: dict[str, list[str]] = {name: [] for name in names}
    current: list[str] = []
    waiting = names[::-1]
    for line in content.split("\n"):
        head = f"- {waiting[-1]}" if waiting else "\n"
        if line.startswith(head) and line[len(head) : len(head) + 2] in ("", ":", ": ", " ("):
            current = lines[waiting.pop()] = [_text_after_name(line[len(head) :])]
        else:
            current.append(line)
    return {name: "\n".join(text).strip() for name, text in lines.items()}


def _split_entry(line: str, known: Container[str]) -> tuple[str, str]:
    name, _, text = line[2:].partition(": ")
    plain, _, alias = name.rpartition(" (")
    if name not in known and plain and alias.endswith(")") and " " not in alias:
        name = plain
    return name, text


def _texts_by_lines(content: str, count: int, known: Mapping[str, str]) -> dict[str, str]:
    """2.1.144 gives only a count, and a description's own `- ` lines look like entries."""
    lines = content.split("\n")
    doubts: dict[int, int] = {}  # For each line that may be an entry, how unlike one it is.
    description = ""
    for number, line in enumerate(lines):
        if not line.startswith("- "):
            continue
        name = _split_entry(line, known)[0]
        own_line = " ".join(line.removesuffix(CUT_MARK).split())
        if len(lines) > count and own_line in description:
            doubts[number] = 5
        elif name in known or name in KNOWN_BUILTINS or number == 0:
            doubts[number] = 0
            description = " ".join(known.get(name, "").split())
        else:
            before = lines[number - 1]
            in_prose = before.endswith(":") or doubts.get(number - 1, 3) > 1
            doubts[number] = 1 + 2 * (" " in name or not name.islower()) + in_prose
    starts = sorted(sorted(doubts, key=doubts.__getitem__)[: count if count > 0 else None])
    texts: dict[str, str] = {}
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        name, text = _split_entry(lines[start], known)
        texts.setdefault(name, "\n".join([text, *lines[start + 1 : end]]).strip())
    return texts
