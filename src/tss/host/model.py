"""The records that discovery hands to the rest of tss."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from tss.stamps import Watch

Source = Literal["user", "project", "plugin", "managed", "builtin", "unknown"]

# Why the host leaves a skill out of the listing. "" means that it is listed.
Unlisted = Literal[
    "",
    "manual-only",  # `disable-model-invocation`, or the override `user-invocable-only`.
    "off",  # The override `off`.
    "shadowed",  # Another skill has its name or its file.
    "conditional",  # `paths`: listed once the model reads a matching file.
    "no-description",  # A plugin entry without one: unlisted, yet the Skill tool runs it.
]


class Facts(TypedDict):
    """What one file says, wherever it lies. Plain JSON, because the index stores it as it is."""

    description: str  # What the author meant, on one line, even where the host misreads the file.
    allowed_tools: str
    compatibility: str
    argument_hint: str
    empty_body: bool
    stub: bool
    size_bytes: int
    problem: str  # Why the host skips or misreads the file, as a finding's code, or "".
    # The rest is the file as the host reads it.
    summary: str  # Its description or first line, as listed. "" when it has neither.
    when_to_use: str  # As listed.
    described: bool  # It has a `description` or a `when_to_use`.
    name: str
    manual_only: bool
    user_invocable: bool
    conditional: bool


@dataclass
class Skill:
    name: str  # Exactly what the Skill tool accepts.
    source: Source
    description: str
    listed: str  # As the newest host would list it with no cap or budget.
    path: str | None = None
    stamp: int = 0
    alias: str = ""  # A second name that the host accepts, as listed: `alias` or `plugin:alias`.
    plugin: str = ""
    plugin_root: str = ""
    unlisted: Unlisted = ""
    denied: bool = False  # A `Skill(name)` deny rule: still listed, but refused.
    user_invocable: bool = True  # Typing `/name` reaches this very skill.
    shadowed_by: str = ""  # The winner's path.
    facts: Facts | None = None
    unscoped: str = ""  # Its own name, where a clash made the host call it `<folder>:<name>`.
    stub: bool = False  # tss's own skill, through which the model searches without a shell.

    @property
    def offered(self) -> bool:
        """Whether the model may be shown this skill."""
        return not (self.unlisted or self.denied or self.stub)

    def is_live(self, *, listing: bool) -> bool:
        """Offered, and loadable: with the Skill tool denied, only a skill with a file is."""
        return self.offered and (listing or self.path is not None)

    @property
    def bare_alias(self) -> str:
        """A plugin skill's frontmatter `name`, which the host also takes with no prefix."""
        return self.facts["name"] if self.facts and self.plugin else ""


@dataclass(frozen=True)
class Finding:
    """Something wrong, as `tss doctor` reports it."""

    level: Literal["error", "warning"]
    code: str
    subject: str  # The file, where there is one.
    message: str
    remedy: str


@dataclass
class Discovery:
    skills: list[Skill] = field(default_factory=list)  # In the host's order, losers included.
    watch: Watch = field(default_factory=Watch)
    folders: list[str] = field(default_factory=list)  # Every folder of skills that was read.
    skipped: list[Finding] = field(default_factory=list)  # Files and plugins that do not load.
