"""Where Claude Code keeps its own files. `skill_locations` has the folders that hold skills."""

from __future__ import annotations

import os

from tss.common.files import read_regular
from tss.place import Place, folder_in, working_folder

STUB_NAME = "tss"
# Marks the installed stub skill, which tells it from a user's own skill of that name.
STUB_MARKER = "toolsearch-for-skills stub"

# The variables that change which skills Claude Code (2.1.358) loads.
VARIABLES = (
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_DISABLE_POLICY_SKILLS",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR",
    "CLAUDE_CODE_PLUGIN_DIRS",
    "CLAUDE_CODE_PLUGIN_SEED_DIR",
    "CLAUDE_CODE_RESTRICTED",
    "CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SIMPLE",
)


def place_at(home: str, config: str, cwd: str) -> Place:
    return Place("claude", home, config, cwd, settings="settings.json")


def here() -> Place:
    """The place that the environment names."""
    home = os.path.expanduser("~")
    config = folder_in("CLAUDE_CONFIG_DIR") or os.path.join(home, ".claude")
    place = place_at(home, config, working_folder())
    place.variables = {name: os.environ[name] for name in VARIABLES if os.environ.get(name)}
    return place


def plugins_folder(place: Place) -> str:
    return folder_in("CLAUDE_CODE_PLUGIN_CACHE_DIR") or os.path.join(place.config, "plugins")


def state_path(place: Place) -> str:
    return os.path.join(folder_in("CLAUDE_CONFIG_DIR") or place.home, ".claude.json")


def stub_path(place: Place) -> str:
    return os.path.join(place.config, "skills", STUB_NAME, "SKILL.md")


def is_stub(path: str) -> bool:
    try:
        return STUB_MARKER.encode() in read_regular(path, limit_bytes=1 << 20)
    except OSError:
        return False
