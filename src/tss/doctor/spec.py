"""The Agent Skills specification (agentskills.io), for `tss check --spec`.

A file must satisfy both the text of the specification and its reference validator, `skills-ref`.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import yaml

from tss.common.files import read_regular
from tss.common.text import shorten
from tss.doctor.codes import Finding, finding
from tss.frontmatter import MAX_FILE_BYTES, MAX_FRONTMATTER_CHARS

_REQUIRED = ("name", "description")
_FIELDS = (*_REQUIRED, "license", "compatibility", "metadata", "allowed-tools")
_MAX_CHARS = {"name": 64, "description": 1024, "compatibility": 500}
_FRONTMATTER = re.compile(r"---[ \t]*(\r?\n.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
# Valid YAML that the reference validator refuses.
_REFUSED_TOKENS = {
    yaml.FlowSequenceStartToken: "a list in brackets",
    yaml.FlowMappingStartToken: "a map in braces",
    yaml.AnchorToken: "an anchor",
    yaml.TagToken: "a tag",
}


def violations(path: str) -> Iterator[Finding]:
    try:
        block = _frontmatter_of(path)
        root = yaml.compose(block, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        yield finding("spec-frontmatter", path, fault=f"line {line} is not YAML: {error.problem}")
        return
    except (OSError, ValueError, OverflowError, RecursionError, yaml.YAMLError) as error:
        yield finding("spec-frontmatter", path, fault=error)
        return
    if not isinstance(root, yaml.MappingNode):
        yield finding("spec-frontmatter", path, fault="it has no `key: value` lines")
        return

    fields = {_text(key): value for key, value in root.value}
    for fault in _refused_yaml(block, root, fields.get("metadata")):
        yield finding("spec-frontmatter/strict", path, fault=fault)
    if extra := [f"`{key}`" for key in fields if key not in _FIELDS]:
        yield finding("spec-extra-field", path, keys=shorten(", ".join(extra), 200))
    folder = os.path.basename(os.path.dirname(path))
    for key in _FIELDS:
        code = f"spec-{key}" if key in _REQUIRED else "spec-value"
        if faults := list(_faults(key, fields.get(key), folder)):
            yield finding(code, path, field=key, faults=" and ".join(faults))


def _frontmatter_of(path: str) -> str:
    """With the line end of the opening `---`, so that YAML's line numbers are the file's."""
    if os.path.basename(path).lower() != "skill.md":
        raise ValueError("the file is not named SKILL.md")
    match = _FRONTMATTER.match(read_regular(path, MAX_FILE_BYTES).decode("utf-8"))
    if match is None:
        raise ValueError("the file must open with `---`, with no BOM, and have a closing `---`")
    if len(match[1]) > MAX_FRONTMATTER_CHARS:
        raise ValueError("it is over 64 KiB")
    if "---" in match[1]:
        raise ValueError("a `---` inside it ends it early")
    return match[1]


def _text(node: yaml.Node) -> str:
    return str(node.value) if isinstance(node, yaml.ScalarNode) else ""


def _refused_yaml(block: str, *maps: yaml.Node | None) -> Iterator[str]:
    lines: dict[str, int] = {}
    for token in yaml.scan(block, yaml.BaseLoader):
        if type(token) in _REFUSED_TOKENS:
            lines.setdefault(_REFUSED_TOKENS[type(token)], token.start_mark.line + 1)
    yield from (f"{what} (line {line})" for what, line in lines.items())
    for node in maps:
        if isinstance(node, yaml.MappingNode):
            keys = Counter(_text(key) for key, _ in node.value)
            yield from (f"a second `{key}`" for key, times in keys.items() if times > 1)


def _faults(key: str, node: yaml.Node | None, folder: str) -> Iterator[str]:
    if node is None:
        if key in _REQUIRED:
            yield "is missing"
    elif key == "metadata":
        yield from _metadata_faults(node)
    elif not isinstance(node, yaml.ScalarNode):
        yield "is a list or a map where text is required"
    elif key in _MAX_CHARS and not node.value.strip():
        yield "is empty"
    elif key == "name":
        yield from _name_faults(unicodedata.normalize("NFKC", node.value.strip()), folder)
    elif key in _MAX_CHARS:
        yield from _length_faults(key, node.value)


def _length_faults(key: str, text: str) -> Iterator[str]:
    if len(text) > _MAX_CHARS[key]:
        yield f"has {len(text):,} characters, over the limit of {_MAX_CHARS[key]:,}"


def _name_faults(name: str, folder: str) -> Iterator[str]:
    yield from _length_faults("name", name)
    if name != name.lower():
        yield "has capitals"
    if not all(character.isalnum() or character == "-" for character in name):
        yield "holds more than letters, digits and hyphens"
    if "" in name.split("-"):
        yield "has a hyphen at one end or two in a row"
    if name != unicodedata.normalize("NFKC", folder):
        yield f"differs from its folder's name, `{folder}`"


def _metadata_faults(node: yaml.Node) -> Iterator[str]:
    if isinstance(node, yaml.MappingNode):
        nested = [_text(key) for key, value in node.value if not isinstance(value, yaml.ScalarNode)]
        if nested:
            yield f"has a list or a map under `{nested[0]}`, where text is required"
    elif node.value:
        yield "is not a map of keys to text"
