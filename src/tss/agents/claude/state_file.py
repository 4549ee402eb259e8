"""What Claude Code keeps in `.claude.json`: the account, and the projects that it has run in.

It rewrites that file all day, so no cache depends on it. `usage` reads its counts of skill use.
"""

from __future__ import annotations

from typing import Any

from tss.agents.claude.paths import state_path
from tss.agents.claude.usage import MAX_STATE_BYTES
from tss.common import lightjson
from tss.common.files import read_regular
from tss.place import Place


def _section(place: Place, key: str) -> dict[str, Any]:
    try:
        state = lightjson.loads(read_regular(state_path(place), MAX_STATE_BYTES))
    except (OSError, ValueError):
        return {}
    return lightjson.as_object(lightjson.as_object(state).get(key))


def account_folder(place: Place) -> str:
    """The name of the folder that holds the signed-in account's synced skills, or ""."""
    try:
        return "{organizationUuid}_{accountUuid}".format_map(_section(place, "oauthAccount"))
    except KeyError:
        return ""


def known_projects(place: Place) -> list[str]:
    return sorted(_section(place, "projects"))


def is_trusted(place: Place, folder: str) -> bool:
    """Whether the user has accepted the trust dialog for this very folder."""
    project = _section(place, "projects").get(folder.replace("\\", "/"))
    return lightjson.as_object(project).get("hasTrustDialogAccepted") is True
