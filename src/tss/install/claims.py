"""Which parts of settings.json are tss's, and what was there before them.

The claims are written as a note in the SessionStart entry. So they change in the same write as the
settings, and reach every profile and machine that the settings reach.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from tss.install import jsontext

WHOLE_FILE = ""

# A command line has a limit. Past this, an empty container is noted without its white space.
_MAX_NOTED_CHARS = 200


@dataclass
class Claims:
    caps: list[float] = field(default_factory=list)  # At most one, but for a receipt of format 1.
    cap_before: str | None = None  # As it was written. None: there was no cap.
    rules: dict[str, list[str]] = field(default_factory=dict)  # "allow" or "deny" -> rules.
    # Objects and lists that were empty (their text) or absent (None), as "hooks/SessionStart".
    containers: dict[str, str | None] = field(default_factory=dict)

    def is_sound(self) -> bool:
        """Nothing edited by hand may reach settings.json unless it is JSON of its kind."""
        for name, text in self.containers.items():
            allowed = ("{}", "") if name == WHOLE_FILE else ("{}", "[]")
            if text is not None and _without_space(text) not in allowed:
                return False
        return (
            all(isinstance(items, list) for items in (self.caps, *self.rules.values()))
            and all(isinstance(rule, str) for rules in self.rules.values() for rule in rules)
            and all(isinstance(cap, (int, float)) and 1 <= cap < 2**53 for cap in self.caps)
            and (self.cap_before is None or isinstance(jsontext.loads(self.cap_before), float))
        )


def _without_space(text: str) -> str:
    return text.translate(dict.fromkeys(b" \t\r\n"))


def to_note(claims: Claims) -> str:
    """Such as ` allow= deny=Skill cap=1 cap-before=300 empty/hooks=%7B%7D`. Absent is unsaid."""
    fields = {"allow": ""}
    fields.update((kind, ",".join(rules)) for kind, rules in claims.rules.items())
    if claims.caps:
        fields["cap"] = f"{claims.caps[-1]:.0f}"
        if claims.cap_before is not None:
            fields["cap-before"] = claims.cap_before
    for name, text in sorted(claims.containers.items()):
        if text is not None:
            fields[f"empty/{name}"] = (
                text if len(text) <= _MAX_NOTED_CHARS else _without_space(text)
            )
        elif name == WHOLE_FILE:
            fields["file"] = "new"
    return "".join(f" {key}={quote(value, safe=',(*)')}" for key, value in fields.items())


def from_note(note: str, events: Iterable[str]) -> Claims | None:
    """None for a missing or damaged note. `events` are those that have an entry of ours."""
    claims = Claims(containers=dict.fromkeys(["hooks", *(f"hooks/{event}" for event in events)]))
    try:
        fields = {key: unquote(value) for key, value in (word.split("=") for word in note.split())}
        for kind, rules in (("allow", fields["allow"]), ("deny", fields.get("deny"))):
            if rules:
                claims.rules[kind] = rules.split(",")
                claims.containers.update(dict.fromkeys(["permissions", f"permissions/{kind}"]))
        if "cap" in fields:
            claims.caps, claims.cap_before = [int(fields["cap"])], fields.get("cap-before")
        if "file" in fields:
            claims.containers[WHOLE_FILE] = None
        for key, text in fields.items():
            if key.startswith("empty/"):
                claims.containers[key.removeprefix("empty/")] = text
        return claims if claims.is_sound() else None
    except (KeyError, ValueError, RecursionError):
        return None
