"""One skill or command file, read twice: as Claude Code reads it, and as its author meant it."""

from __future__ import annotations

import errno
import json
import os
import re
from collections.abc import Iterator

from tss.agents.claude import hostyaml, javascript, recovery
from tss.agents.claude.disk import MAX_JSON_BYTES
from tss.agents.claude.javascript import SPACES
from tss.agents.claude.listed_text import as_listed
from tss.agents.claude.paths import STUB_MARKER
from tss.common import lightjson
from tss.common.files import read_regular
from tss.common.text import flatten, shorten, units
from tss.skill import Facts

FACTS_FORMAT = 2

# Claude Code's own limits (2.1.358). It skips a file that is past one.
MAX_FILE_BYTES = 1024 * 1024
MAX_SKILL_BYTES = 1_000_000  # For a SKILL.md outside plugins.
MAX_FRONTMATTER_CHARS = 64 * 1024

SKIPPING_PROBLEMS = (
    "unreadable",
    "not-a-file",
    "file-too-large",
    "frontmatter-too-large",
    "yaml-cycle",
)

_FIRST_LINE_UNITS = 100
_OPENING = re.compile(rf"---[{SPACES}]*\n")
_REPAIRABLE = r"([a-zA-Z_-]+):[ \t]+([^ \t\r][^\r]*)"
# A value that may be YAML on purpose: a tag, an anchor, a block, an open list or quote, a comment.
_AMBIGUOUS = r"""(?mx) ^[a-zA-Z_-]+:[ \t]+
    (?: [!&|>\#] | \{.*[}{,]\r?$ | \[(?!.*\]\r?$) | [^ \t"'].*[ \t]\#
      | (["'])(?!.*\1([ \t]+\#.*|[ \t]*)\r?$) )"""
_NEEDS_QUOTES = r"[{}\[\]*&#!|>%@`]|: "


def _split(text: str) -> tuple[str | None, str]:
    """Claude Code's frontmatter, which ends at the next `---` even in mid-line, and its body."""
    opening = _OPENING.match(text)
    end = text.find("---", opening.end()) if opening else -1
    if opening is None or end < 0:
        return None, text
    return text[opening.end() : end], text[end + 3 :]


def _is_list(value: str) -> bool:
    try:
        return value[0] + value[-1] == "[]" and isinstance(hostyaml.load(value), list)
    except hostyaml.YamlError:
        return False


def _repair_line(line: str) -> str:
    match = re.fullmatch(_REPAIRABLE, line)
    if match is None:
        indent = len(line) - len(line.lstrip("\t"))
        return "  " * indent + line[indent:]
    key, value = match.groups()
    is_quoted = value[0] == value[-1] and value[0] in "\"'"
    if is_quoted or not re.search(_NEEDS_QUOTES, value) or _is_list(value):
        return line
    return f"{key}: {hostyaml.quote(value)}"


def _attempts(block: str) -> Iterator[str]:
    """The texts that Claude Code tries to parse, in turn."""
    yield block
    yield "\n".join(map(_repair_line, block.split("\n")))
    # That leaves the values on CRLF lines alone. They get a try of their own, a more wary one.
    if "\r\n" in block and not re.search(_AMBIGUOUS, block):
        yield "\n".join(map(_repair_line, re.split(r"\r?\n", block)))


def _parse(block: str) -> dict[str, object]:
    """The keys that Claude Code finds, after its repairs. Raises YamlError."""
    for attempt in _attempts(block):
        try:
            value = hostyaml.load(attempt)
        except (hostyaml.YamlLimitError, hostyaml.YamlCycleError):
            raise
        except hostyaml.YamlError:
            continue
        return lightjson.as_object(value)
    raise hostyaml.YamlError("beyond repair")


def _fields(block: str) -> tuple[dict[str, object], str]:
    try:
        return _parse(block) if block else {}, ""
    except hostyaml.YamlLimitError:
        # Claude Code has no such limit, so keep what the lines alone can tell.
        raw = recovery.raw_fields(block)
        keys = ("name", "description", "when_to_use", "disable-model-invocation", "user-invocable")
        found = ((key, raw.get(re.sub("[-_]", "", key))) for key in keys)
        return {key: recovery.plain(value) for key, value in found if value}, "yaml-limit"
    except hostyaml.YamlCycleError:
        return {}, "yaml-cycle"
    except hostyaml.YamlError:
        return {}, "broken-frontmatter"


def _is_true(value: object) -> bool:
    text = "" if isinstance(value, list) else javascript.string(value)
    return text.strip().lower() in ("true", "yes", "on", "1")


def _is_conditional(paths: object) -> bool:
    if isinstance(paths, list):
        return any(map(_is_conditional, paths))
    patterns = re.split("[,{}]", paths) if isinstance(paths, str) else []
    return any(pattern.strip().removesuffix("/**") not in ("", "**") for pattern in patterns)


def _description(fields: dict[str, object]) -> str:
    value = fields.get("description")
    return "" if isinstance(value, (list, dict)) else javascript.string(value).strip(SPACES)


def _first_line(body: str) -> str:
    line = body.lstrip(SPACES).partition("\n")[0].rstrip(SPACES)
    heading = re.fullmatch(rf"#+[{SPACES}]+(?![{SPACES}])([^\r\u2028\u2029]+)", line)
    return heading[1] if heading else line


def _summary(fields: dict[str, object], body: str) -> str:
    if description := _description(fields):
        return description
    line = _first_line(body)
    if units(line) > _FIRST_LINE_UNITS:
        return javascript.head(line, _FIRST_LINE_UNITS - 3) + "..."
    return line


def _meant(fields: dict[str, object], raw: dict[str, str], key: str) -> str:
    """A field's text for a reader: YAML's value, unless that lost some of what was typed."""
    value, typed = fields.get(key), raw.get(re.sub("[-_]", "", key), "")
    if isinstance(value, str) and (len(value) >= len(typed) or not recovery.loses_text(typed)):
        return flatten(value)
    if isinstance(value, list) and key == "allowed-tools":
        return flatten(", ".join(map(javascript.string, value)))
    return flatten(recovery.plain(typed))


def _keywords(fields: dict[str, object]) -> list[str]:
    """The words and phrases that an author listed for search. Claude Code ignores these keys."""
    values = [fields.get(key) for key in ("triggers", "keywords", "tags")]
    values.append(lightjson.as_object(fields.get("metadata")).get("tags"))
    phrases: list[str] = []
    for value in values:
        if isinstance(value, str):
            phrases += value.split(",")
        elif isinstance(value, list):
            phrases += [item for item in value if isinstance(item, str)]
    return list(dict.fromkeys(filter(None, map(flatten, phrases))))


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return json.detect_encoding(content).startswith("utf-8")


def _misreading(text: str, block: str | None, meant_block: str, problem: str) -> str:
    """Why Claude Code's description is not the author's, given that it is not."""
    if "\x1b" in (block or ""):
        return "colour-codes"
    if block is None:
        return "unclosed-frontmatter" if _OPENING.match(text) else "misplaced-frontmatter"
    if "---" in meant_block:
        return "dashes-in-frontmatter"
    return problem or "misread-description"


def facts_of(content: bytes) -> Facts:
    text = content.decode("utf-8", "replace").removeprefix("\ufeff")
    block, body = _split(text)
    if len(block or "") > MAX_FRONTMATTER_CHARS:
        return _skipped("frontmatter-too-large")
    fields, problem = _fields(block or "")
    if problem in SKIPPING_PROBLEMS:
        return _skipped(problem)

    meant_block, meant_body = recovery.split(recovery.decode(content))
    meant_block = meant_block[:MAX_FRONTMATTER_CHARS]
    meant = fields if meant_block == block else _fields(meant_block)[0]
    raw = recovery.raw_fields(meant_block)
    description = _meant(meant, raw, "description")
    is_number = isinstance(meant.get("description"), (bool, float))
    is_misread = description and not is_number and description != flatten(_description(fields))
    if not _is_utf8(content):
        problem = "encoding"
    elif is_misread:
        problem = _misreading(text, block, meant_block, problem)
    description = description or shorten(flatten(_first_line(meant_body)[:1000]), 300)
    when_to_use = javascript.string(fields.get("when_to_use"))
    return Facts(
        description=" - ".join(filter(None, (description, _meant(meant, raw, "when_to_use")))),
        keywords=_keywords(meant),
        allowed_tools=_meant(meant, raw, "allowed-tools"),
        compatibility=_meant(meant, raw, "compatibility"),
        argument_hint=_meant(meant, raw, "argument-hint"),
        empty_body=not meant_body.strip(),
        stub=STUB_MARKER in text,
        size_bytes=len(content),
        problem=problem,
        summary=as_listed(_summary(fields, body)),
        when_to_use=as_listed(when_to_use),
        described=bool(_description(fields) or when_to_use),
        name=javascript.string(fields.get("name")),
        manual_only=_is_true(fields.get("disable-model-invocation")),
        user_invocable=_is_true(fields.get("user-invocable", True)),
        conditional=_is_conditional(fields.get("paths")),
    )


def _skipped(problem: str) -> Facts:
    facts = facts_of(b"")
    facts["problem"] = problem
    return facts


def read_facts(path: str) -> Facts:
    """What the file says. A file that Claude Code would skip has one of SKIPPING_PROBLEMS."""
    try:
        return facts_of(read_regular(path, MAX_FILE_BYTES))
    except OSError as error:
        problems = {errno.EFBIG: "file-too-large", errno.EINVAL: "not-a-file"}
        return _skipped(problems.get(error.errno or 0, "unreadable"))


def read_fields(path: str) -> dict[str, object]:
    """The frontmatter of a subagent's file, as Claude Code reads it. Empty if it cannot."""
    try:
        text = read_regular(path, MAX_FILE_BYTES).decode("utf-8-sig", "replace")
    except OSError:
        return {}
    block = _split(text)[0] or ""
    return _fields(block[:MAX_FRONTMATTER_CHARS])[0]


def is_inline(path: str) -> bool:
    """Whether a skill's path is a plugin's manifest, which holds the command's text itself."""
    return path.endswith(".json")


def base_folder(path: str) -> str:
    """The folder from which the relative paths in a skill's instructions start."""
    folder = os.path.dirname(path)
    return os.path.dirname(folder) if is_inline(path) else folder


def placeholders(path: str, plugin_root: str) -> dict[str, str]:
    """What Claude Code fills in when it loads a skill's instructions."""
    folders = {"${CLAUDE_SKILL_DIR}": base_folder(path), "${CLAUDE_PLUGIN_ROOT}": plugin_root}
    return {placeholder: folder for placeholder, folder in folders.items() if folder}


def count_lines(path: str) -> int:
    """Up to the last line that is not blank."""
    try:
        return recovery.decode(read_regular(path, MAX_FILE_BYTES)).rstrip().count("\n") + 1
    except OSError:
        return 0


def _inline_content(path: str, name: str) -> bytes:
    manifest = lightjson.loads(read_regular(path, MAX_JSON_BYTES))
    commands = manifest.get("commands") if isinstance(manifest, dict) else None
    # Both the plugin's name and the command's may hold colons.
    while isinstance(commands, dict) and (name := name.partition(":")[2]):
        command = commands.get(name)
        if isinstance(command, dict) and isinstance(content := command.get("content"), str):
            return content.encode("utf-8", "replace")
    return b""


def read_body(path: str | None, name: str = "") -> str:
    """The instructions without their frontmatter, or "" with no file that can be read.

    `name` is the skill's. It picks an inline command out of its manifest.
    """
    if not path:
        return ""
    try:
        if is_inline(path):
            content = _inline_content(path, name)
        else:
            content = read_regular(path, MAX_FILE_BYTES)
    except (OSError, ValueError):
        return ""
    return recovery.split(recovery.decode(content))[1]
