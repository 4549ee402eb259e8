"""Skills that the host downloads from claude.ai. This is unmeasured: it needs a sign-in."""

from __future__ import annotations

import os

from tss.host import scan
from tss.host.disk import Disk
from tss.host.loader import SYNCED_FOLDER, SYNCED_PREFIX, Loader
from tss.host.place import Place
from tss.skill import Skill


def _account(place: Place) -> str:
    """The folder name for the account that is signed in, or ""."""
    is_default = place.config == os.path.join(place.home, ".claude")
    try:
        # The host rewrites this file all day, so it is not watched.
        state = Disk().json(
            os.path.join(place.home if is_default else place.config, ".claude.json")
        )
        return "{organizationUuid}_{accountUuid}".format(**state["oauthAccount"])
    except (ValueError, KeyError, TypeError):
        return ""


def synced_skills(place: Place, loader: Loader) -> list[Skill]:
    disk = loader.disk
    user_skills = os.path.join(place.config, "skills")
    accounts = scan.subfolders(disk, os.path.join(user_skills, SYNCED_FOLDER))
    signed_in = _account(place) if accounts else ""
    skills = []
    for account in accounts:
        folders = scan.subfolders(disk, account.path) if account.name == signed_in else []
        for file in scan.skill_files(disk, folders):
            if facts := loader.facts(file):
                skills.append(
                    loader.skill(f"{SYNCED_PREFIX}:{file.name}", "user", file, facts, "Skill")
                )
    return [skill for skill in skills if skill]
