"""OpenCode's permission rules. Each has an `action`, a `resource` and an `effect`."""

from __future__ import annotations

from fnmatch import fnmatchcase

from tss.agents.events import Event

Rules = list[dict[str, str]]


def deciding(name: str, rules: Rules) -> dict[str, str]:
    """The last rule that matches a skill."""
    for rule in reversed(rules):
        if fnmatchcase("skill", rule["action"]) and fnmatchcase(name, rule["resource"]):
            return rule
    return {"effect": "allow"}


def keep_what_is_listed(event: Event) -> None:
    """The courier sends every skill that OpenCode has found, and the conversation's rules."""
    skills = []
    for skill in event.fields["skills"]:
        is_denied = deciding(skill["name"], event.fields["rules"])["effect"] == "deny"
        if "description" in skill and skill.get("autoinvoke", True) and not is_denied:
            is_builtin = skill["path"].startswith("/builtin/")
            skill.update({"source": "builtin", "path": None} if is_builtin else {"source": "user"})
            skills.append(skill)
    event.fields.update(skills=skills, has_skill_tool=bool(skills), has_search_tool=bool(skills))
    event.for_courier["has_skills"] = bool(skills)
