"""Where things are. Plain strings, because the hot path cannot afford pathlib."""

from __future__ import annotations

import os

STUB_NAME = "tss"
# Marks the installed stub skill, which tells it from a user's own skill of that name.
STUB_MARKER = "toolsearch-for-skills stub"


class Place:
    """The folders that decide which skills exist, and tss's own files among them."""

    __slots__ = ("config", "cwd", "home", "plugins", "tools")

    def __init__(
        self, home: str, config: str, cwd: str, *, plugins: str = "", tools: str = ""
    ) -> None:
        self.home = home
        self.config = config
        self.cwd = cwd
        self.plugins = plugins or os.path.join(config, "plugins")
        self.tools = tools or os.path.join(config, "skill-tools")

    @classmethod
    def here(cls) -> Place:
        """Read the environment, once."""
        home = os.path.expanduser("~")
        try:
            cwd = os.getcwd()
        except OSError:  # The working folder was deleted.
            cwd = home

        def folder(variable: str) -> str:
            value = os.environ.get(variable)
            return os.path.normpath(os.path.join(cwd, value)) if value else ""

        config = folder("CLAUDE_CONFIG_DIR") or os.path.join(home, ".claude")
        return cls(home, config, cwd, plugins=folder("CLAUDE_CODE_PLUGIN_CACHE_DIR"))

    def moved(self, *, cwd: str = "", tools: str = "") -> Place:
        """The same place with another working folder, or with tss's files kept elsewhere."""
        return Place(
            self.home, self.config, cwd or self.cwd, plugins=self.plugins, tools=tools or self.tools
        )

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
        with open(path, "rb") as file:
            return STUB_MARKER.encode() in file.read(4096)
    except OSError:
        return False
