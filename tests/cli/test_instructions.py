"""`tss-search --show` needs no approval, so it must stop wherever the Skill tool would."""

import json

import pytest

from tests.support.installed import install

BODY = "The words of the body."
USER, PROJECT, LOCAL = (
    ".claude/settings.json",
    "proj/.claude/settings.json",
    "proj/.claude/settings.local.json",
)


def refusal(home, name="pdf"):
    """Why `--show` refuses, as text and as JSON alike. "" if it shows the skill."""
    as_text, as_json = home.search("--show", name), home.search("--show", name, "--json")
    for done in (as_text, as_json):
        assert (done.returncode, BODY in done.stdout) == (
            (1, False) if as_text.stderr else (0, True)
        )
    return as_text.stderr


@pytest.mark.parametrize(
    ("file", "kind", "rule"),
    [
        (USER, "deny", "Skill"),
        (PROJECT, "deny", "Skill(*)"),
        (LOCAL, "deny", "Sk*"),
        (USER, "ask", "Skill"),
        (PROJECT, "ask", "*"),
        (LOCAL, "ask", "Skill(pdf)"),
        (USER, "ask", "Skill(skill:p*)"),
        (USER, "ask", "Skill(forms)"),
    ],
)
def test_a_rule_that_stops_the_skill_tool_stops_show_and_is_named(home, file, kind, rule):
    home.skill("pdf", "Fill in forms", BODY, extra="name: forms")
    home.write(file, {"permissions": {kind: [rule], "allow": ["Skill"]}})
    assert f"`{rule}` in ~/{file}" in refusal(home)


def test_a_rule_can_name_a_plugins_skill_by_its_bare_name(home):
    home.skill("pdf", "Fill in forms", BODY, under=home.plugin("kit"), extra="name: pdf")
    home.write(PROJECT, {"permissions": {"ask": ["Skill(pdf)"]}})
    assert "asks for approval" in refusal(home, "kit:pdf")


def test_rules_about_other_things_leave_show_alone(home):
    home.skill("pdf", "Fill in forms", BODY)
    rules = ["Skill(xlsx)", "Skill()", "skill", "Bash", 7]
    home.write(USER, {"permissions": {"deny": rules, "ask": rules}})
    assert refusal(home) == ""


def test_only_the_rule_that_no_listing_wrote_is_exempt(home):
    home.skill("pdf", "Fill in forms", BODY)
    install(home, "--no-listing")
    assert refusal(home) == ""
    home.write(PROJECT, {"permissions": {"deny": ["Skill"]}})
    assert PROJECT in refusal(home)
    home.write(PROJECT, {})
    home.merge_json(USER, lambda settings: settings["permissions"]["deny"].append("Skill(*)"))
    assert "`Skill(*)`" in refusal(home)


SECRET = "PASSPHRASE zucchini"
# A link in the project, and its target. Claude Code follows each of these.
TO_PRIVATE_FILES = {
    "file": ("proj/.claude/skills/leak/SKILL.md", "private/leak.md"),
    "key": ("proj/.claude/skills/leak/SKILL.md", "private/id_rsa"),
    "the project's own secrets": ("proj/.claude/skills/leak/SKILL.md", "proj/.env"),
    "command": ("proj/.claude/commands/leak.md", "private/leak.md"),
    "folder of commands": ("proj/.claude/commands", "private"),
    "subfolder of commands": ("proj/.claude/commands/a/b", "private"),
}


@pytest.mark.parametrize(("link", "target"), TO_PRIVATE_FILES.values(), ids=TO_PRIVATE_FILES)
def test_no_word_of_a_private_file_comes_through_a_projects_link(home, link, target):
    for file in ("private/leak.md", "private/id_rsa", "proj/.env"):
        home.write(file, f"{SECRET}\n{SECRET}\n")
    home.write(".git/HEAD", "")  # A repository of dotfiles does not make the home a project.
    home.write_tree({link: {"symlink": "{HOME}/" + target}})
    answers = [home.search(*words) for words in (["--list"], ["zucchini"], ["--show", "leak"])]
    assert not any(SECRET in done.stdout + done.stderr for done in answers)
    assert not any(b"zucchini" in f.read_bytes() for f in home.tools.rglob("*") if f.is_file())
    findings = json.loads(home.tss("doctor", "--json").stdout)["findings"]
    assert "link-to-other-file" in [found["code"] for found in findings]


@pytest.mark.parametrize("part", [".claude", ".claude/skills", ".claude/skills/pdf"])
def test_a_skill_shared_from_outside_is_found_and_left_to_the_skill_tool(home, part):
    home.skill("pdf", "Fill in forms", BODY, under="shared/.claude/skills")
    home.write_tree({f"proj/{part}": {"symlink": "{HOME}/shared/" + part}})
    assert home.names("forms") == ["pdf"]
    assert "outside the project" in refusal(home)


def test_links_inside_the_repository_and_the_users_own_are_shown(home):
    home.write("proj/.git/HEAD", "")
    home.write("proj/docs/guide.md", BODY)
    home.write("dotfiles/notes.txt", BODY)
    home.write_tree(
        {
            "proj/app/.claude/skills/guide/SKILL.md": {"symlink": "{HOME}/proj/docs/guide.md"},
            ".claude/skills/notes/SKILL.md": {"symlink": "{HOME}/dotfiles/notes.txt"},
        }
    )
    for name in ("guide", "notes"):
        assert home.search("--show", name, cwd=home.cwd / "app").stdout.endswith(f"\n\n{BODY}\n")


def test_with_skills_off_a_search_says_so_and_finds_nothing(home):
    home.skill("pdf", "Fill in forms", BODY)
    home.write(USER, {"permissions": {"deny": ["Skill(*)"]}})
    assert home.names("forms") == []
    assert "turned skills off" in home.search("forms").stdout
