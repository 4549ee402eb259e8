"""The home, the working folder and the run that tss is asked about, and tss's own files there.

Paths are plain strings, because the hot path cannot afford pathlib. For the folders that hold
skills, see `skill_locations`.
"""

from __future__ import annotations

import os

from tss.common.files import read_regular
from tss.host.launch import Launch

STUB_NAME = "tss"
# Marks the installed stub skill, which tells it from a user's own skill of that name.
STUB_MARKER = "toolsearch-for-skills stub"

# The variables that change which skills Claude Code (2.1.358) loads.
VARIABLES = (
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_DISABLE_POLICY_SKILLS",
    "CLAUDE_CODE_PLUGIN_DIRS",
    "CLAUDE_CODE_PLUGIN_SEED_DIR",
    "CLAUDE_CODE_RESTRICTED",
    "CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SIMPLE",
)
# With one of these set, Claude Code takes no settings from claude.ai.
PROVIDER_VARIABLES = (
    "ANTHROPIC_BASE_URL",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
)


class Place:
    """The folders, variables and flags that decide which skills exist."""

    __slots__ = (
        "config",
        "cwd",
        "earlier_cwds",
        "home",
        "launch",
        "plugins",
        "state_file",
        "tools",
        "variables",
    )

    def __init__(
        self,
        home: str,
        config: str,
        cwd: str,
        *,
        plugins: str = "",
        tools: str = "",
        state_file: str = "",
        variables: dict[str, str] | None = None,
        launch: Launch | None = None,
        earlier_cwds: tuple[str, ...] = (),
    ) -> None:
        self.home = home
        self.config = config
        self.cwd = cwd
        self.plugins = plugins or os.path.join(config, "plugins")
        self.tools = tools or os.path.join(config, "skill-tools")
        self.state_file = state_file or os.path.join(home, ".claude.json")
        self.variables = variables or {}
        self.launch = launch or Launch()
        self.earlier_cwds = earlier_cwds  # Where the run was before `/cd`, oldest first.

    @classmethod
    def here(cls) -> Place:
        """Read the environment, once. The run is a plain one until `moved` says otherwise."""
        home = os.path.expanduser("~")
        try:
            cwd = os.getcwd()
        except OSError:  # The working folder was deleted.
            cwd = home

        def folder(variable: str) -> str:
            value = os.environ.get(variable)
            return os.path.normpath(os.path.join(cwd, value)) if value else ""

        chosen_config = folder("CLAUDE_CONFIG_DIR")
        names = (*VARIABLES, *PROVIDER_VARIABLES)
        return cls(
            home,
            chosen_config or os.path.join(home, ".claude"),
            cwd,
            plugins=folder("CLAUDE_CODE_PLUGIN_CACHE_DIR"),
            state_file=os.path.join(chosen_config or home, ".claude.json"),
            variables={name: os.environ[name] for name in names if os.environ.get(name)},
        )

    def moved(
        self,
        *,
        cwd: str = "",
        tools: str = "",
        launch: Launch | None = None,
        earlier_cwds: tuple[str, ...] = (),
    ) -> Place:
        """The same place with another working folder or run, or with tss's files elsewhere."""
        return Place(
            self.home,
            self.config,
            cwd or self.cwd,
            plugins=self.plugins,
            tools=tools or self.tools,
            state_file=self.state_file,
            variables=self.variables,
            launch=launch or self.launch,
            earlier_cwds=earlier_cwds or self.earlier_cwds,
        )

    @property
    def key(self) -> str:
        """Places with the same key load the same skills, for as long as no file changes."""
        variables = [
            f"{name}={self.variables[name]}" for name in VARIABLES if name in self.variables
        ]
        folders = [self.home, self.config, self.plugins, *self.earlier_cwds, self.cwd]
        return "\0".join([*folders, *variables, self.launch.key])

    @property
    def project(self) -> str:
        """The folder from which the project's skills and settings are looked up."""
        return self.launch.value("--project-config-root") or self.cwd

    @property
    def settings(self) -> str:
        return os.path.join(self.config, "settings.json")

    @property
    def bin(self) -> str:
        return os.path.join(self.tools, "bin")

    @property
    def index(self) -> str:
        return os.path.join(self.tools, "skill-index.json")

    @property
    def preferences(self) -> str:
        return os.path.join(self.tools, "preferences.json")

    @property
    def receipt(self) -> str:
        return os.path.join(self.tools, "receipt.json")

    @property
    def cache(self) -> str:
        """Derived files. Deleting this folder loses nothing."""
        return os.path.join(self.tools, "cache")

    @property
    def stub(self) -> str:
        return os.path.join(self.config, "skills", STUB_NAME, "SKILL.md")

    def short(self, path: str) -> str:
        """`path` as a person would write it, with `~` for the home folder."""
        if path == self.home or path.startswith(self.home + os.sep):
            return "~" + path[len(self.home) :]
        return path


def is_stub(path: str) -> bool:
    try:
        return STUB_MARKER.encode() in read_regular(path, limit_bytes=1 << 20)
    except OSError:
        return False
