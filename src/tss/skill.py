"""The two records that describe a skill: what its file says, and the skill as loaded here.

Searches and hooks import this module, so it imports neither `typing` nor `dataclasses`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypedDict

    Source = Literal["user", "project", "plugin", "managed", "builtin", "unknown"]

    # Why Claude Code leaves a skill out of the listing. "" means that it is listed.
    Unlisted = Literal[
        "",
        "manual-only",  # `disable-model-invocation`, or the override `user-invocable-only`.
        "off",  # The override `off`.
        "shadowed",  # Another skill has its name or its file.
        "conditional",  # `paths`: listed once the model reads a matching file.
        "no-description",  # A plugin entry without one: unlisted, yet the Skill tool runs it.
    ]

    class Facts(TypedDict):
        """What one file says, wherever it lies. Plain JSON, because the index stores it."""

        description: str  # What the author meant, on one line, even if Claude Code misreads it.
        keywords: list[str]  # From `triggers`, `keywords`, `tags` and `metadata.tags`.
        stub: bool  # Unused.
        allowed_tools: str
        compatibility: str
        argument_hint: str
        empty_body: bool
        size_bytes: int
        problem: str  # Why Claude Code skips or misreads the file, as a doctor code, or "".
        # The rest is the file as Claude Code reads it.
        summary: str  # Its description or first line, as listed. "" when it has neither.
        when_to_use: str  # As listed.
        described: bool  # It has a `description` or a `when_to_use`.
        name: str
        manual_only: bool
        user_invocable: bool
        conditional: bool

else:
    Source = Unlisted = str
    Facts = dict


class Skill:
    """A skill as Claude Code sees it in one working folder."""

    def __init__(
        self,
        name: str,
        source: Source,
        description: str,
        listed: str,
        path: str | None = None,
        stamp: int = 0,
    ) -> None:
        self.name = name  # Exactly what the Skill tool accepts.
        self.source = source
        self.description = description
        self.listed = listed  # As the newest Claude Code would list it with no cap or budget.
        self.path = path
        self.stamp = stamp  # Of the file. See `tss.common.stamps`.
        self.alias = ""  # A second name that is accepted, as listed: `alias` or `plugin:alias`.
        self.plugin = ""
        self.plugin_root = ""
        self.needs: dict[str, str] = {}  # `allowed-tools`, `compatibility` and `argument-hint`.

        self.digest = ""  # Of the file's content, so two copies of one SKILL.md have the same.
        self.muted = False  # The user wants it neither listed nor offered. A search finds it.
        # The cache holds only live skills, so it does not store the fields from here on.
        self.facts: Facts | None = None
        self.unlisted: Unlisted = ""
        self.denied = False  # A `Skill(name)` deny rule: still listed, but refused.
        self.user_invocable = True  # Typing `/name` reaches this very skill.
        self.shadowed_by = ""  # The path of the skill that took its name.
        self.unscoped = ""  # Its own name, where a clash made it `<folder>:<name>`.
        # For a dormant skill: why it is not live, and what makes it so. See docs/discovery.md.
        self.state = "live"
        self.how = ""
        self.stub = False  # tss's own skill, through which the model searches without a shell.

    def __repr__(self) -> str:
        return f"<Skill {self.name} from {self.path or self.source}>"

    @property
    def offered(self) -> bool:
        """Whether the model may be shown this skill."""
        return not (self.unlisted or self.denied or self.stub)

    def is_live(self, *, listing: bool) -> bool:
        """Offered, and loadable: with the Skill tool denied, only a skill with a file is."""
        return self.offered and (listing or self.path is not None)

    @property
    def bare_alias(self) -> str:
        """A plugin skill's frontmatter `name`, which is also accepted with no prefix."""
        return self.facts["name"] if self.facts and self.plugin else ""
