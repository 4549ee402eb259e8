"""Reading a `skill_listing` record: which skills the model was shown, with what text."""

from __future__ import annotations

import zlib

from tss.host.transcripts import attachment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Mapping

    from tss.host.transcripts import Record

CUT_MARK = "…"

# Built-ins of 2.1.144 and 2.1.358. They only anchor `Listing.builtins`: none of them is offered
# unless the user's own CLI has listed it.
KNOWN_BUILTINS = frozenset(
    "claude-api code-review dataviz fewer-permission-prompts init keybindings-help loop "  # noqa: SIM905
    "plugin-authoring review run security-review simplify update-config workflow-authoring".split()
)
BUILTIN_COMMANDS = frozenset({"init", "review", "security-review"})  # The rest are bundled skills.
_BUNDLED = KNOWN_BUILTINS - BUILTIN_COMMANDS
# The first built-in whose name nobody would borrow, and those that are listed ahead of it.
_ANCHOR = "keybindings-help"
_BEFORE_ANCHOR = ("dataviz", "update-config")


class Listing:
    """One listing, or one addition to a listing."""

    __slots__ = ("cwd", "initial", "texts", "time", "version")

    def __init__(self, record: Record, texts: dict[str, str], initial: bool) -> None:
        self.texts = texts  # By name, in the host's order. "" for a bare name.
        self.initial = initial
        self.cwd, self.time, self.version = (
            value if isinstance(value, str) else ""
            for value in map(record.get, ("cwd", "timestamp", "version"))
        )

    def builtins(self, known: Container[str], with_files: Container[str]) -> list[str]:
        """The names that ship with the CLI.

        Nothing marks them. A deleted skill has no file either, nor has one of a project that tss
        has not been in, and either may borrow a built-in's name. But the host lists built-ins
        together, after the user's skills, so their place tells them apart.
        """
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
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        texts = _texts_by_names(content, names)
    else:
        texts = _texts_by_lines(content, count if isinstance(count, int) else 0, known or {})
    texts = {name: text for name, text in texts.items() if name and "\n" not in name}
    return Listing(record, texts, fields.get("isInitial") is not False)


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
