"""OpenCode's permission rules. Each has an `action`, a `resource` and an `effect`."""

from __future__ import annotations

from fnmatch import fnmatchcase

from tss.agents.events import Event

Rules = list[dict[str, str]]


def _about_skills(rules: Rules) -> Rules:
    """The last rule that matches decides, so these are in reverse."""
    return [rule for rule in reversed(rules) if fnmatchcase("skill", rule["action"])]


def effect_on(name: str, rules: Rules) -> str:
    matching = (rule for rule in _about_skills(rules) if fnmatchcase(name, rule["resource"]))
    return next((rule["effect"] for rule in matching), "allow")


def keep_what_is_listed(event: Event) -> None:
    """The courier sends every skill that OpenCode has found, and the conversation's rules."""
    fields, rules = event.fields, _about_skills(event.fields["rules"])[::-1]
    denies_all = any(rule["resource"] == "*" and rule["effect"] == "deny" for rule in rules[-1:])
    fields.update(has_skill_tool=not denies_all, has_search_tool=not denies_all)
    fields["skills"] = [
        skill
        for skill in fields["skills"]
        if "description" in skill
        and skill.get("autoinvoke") is not False
        and effect_on(skill["name"], rules) != "deny"
    ]
    for skill in fields["skills"]:
        skill["source"] = "user"
        if skill["path"].startswith("/builtin/"):
            skill.update(source="builtin", path=None)
