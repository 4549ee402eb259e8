import os

import pytest

from tests.doctor.running import doctor, located

GOOD = "---\ndescription: Text\n---\nBody.\n"
SKILLS = ".claude/skills"
FILE = f"{SKILLS}/a/SKILL.md"

# A file, its content, the code that it draws, and the subject where that is not the file.
MISTAKES = [
    (f"{SKILLS}/docs/pdf/SKILL.md", GOOD, "category-folder", f"{SKILLS}/docs"),
    (f"{SKILLS}/repo/skills/pdf/SKILL.md", GOOD, "category-folder", f"{SKILLS}/repo"),
    (f"{SKILLS}/text/SKILL.md.txt", GOOD, "wrong-file-name", None),
    (f"{SKILLS}/pdf.md", GOOD, "loose-file", None),
    (f"{SKILLS}/SKILL.md", GOOD, "loose-file", None),
    (f"{SKILLS}/linked", {"symlink": "gone"}, "dead-link", None),
    (f"{SKILLS}/linked-file/SKILL.md", {"symlink": "gone"}, "dead-link", None),
    (".claude/commands/a.md", {"symlink": "gone"}, "dead-link", None),
    (f"{SKILLS}/synced/SKILL.md", GOOD, "reserved-name", None),
    (f"{SKILLS}/a  b/SKILL.md", GOOD, "bad-name", None),
    (".agents/skills/a/SKILL.md", GOOD, "other-agents-folder", ".agents/skills"),
    (f"{SKILLS}/late/SKILL.md", "\n" + GOOD, "misplaced-frontmatter", None),
    (f"{SKILLS}/open/SKILL.md", "---\ndescription: Text\nBody.\n", "unclosed-frontmatter", None),
    (f"{SKILLS}/quotes/SKILL.md", GOOD.replace("Text", '"a" "b"'), "broken-frontmatter", None),
    (f"{SKILLS}/rule/SKILL.md", GOOD.replace("Text", "a --- b"), "dashes-in-frontmatter", None),
    (f"{SKILLS}/hash/SKILL.md", GOOD.replace("Text", "Fix #12"), "misread-description", None),
    (f"{SKILLS}/bold/SKILL.md", GOOD.replace("Text", "\x1b[1mText"), "colour-codes", None),
    (f"{SKILLS}/wide/SKILL.md", {"b64": "//5hAA=="}, "encoding", None),
    (f"{SKILLS}/bare/SKILL.md", "Body.\n", "no-description", None),
    (f"{SKILLS}/empty/SKILL.md", GOOD.replace("Body.", " "), "empty-body", None),
    ("shop/kit/skills/a/SKILL.md", "Body.\n", "no-description", None),
    ("shop/kit/skills/docs/a/SKILL.md", GOOD, "category-folder", "shop/kit/skills/docs"),
    ("shop/out/skills", {"symlink": "{HOME}/proj"}, "link-leaves-plugin", None),
]


def test_each_mistake_is_named_once_with_its_file(home):
    home.plugin("kit")
    home.plugin("out")
    home.write_tree({path: content for path, content, _, _ in MISTAKES})
    expected = [(code, subject or path) for path, _, code, subject in MISTAKES]
    assert located(home, doctor(home)) == sorted(expected)


def test_a_lower_case_file_name_is_named(home):
    path = home.write(f"{SKILLS}/a/skill.md", GOOD)
    if (home.path / FILE).exists():
        pytest.skip("needs a case-sensitive file system")
    assert [(f.code, f.subject) for f in doctor(home)] == [("wrong-file-name", str(path))]


def test_a_tidy_home_has_no_finding(home):
    home.write_tree(
        {
            FILE: GOOD,
            f"{SKILLS}/a/examples/b/SKILL.md": GOOD,
            f"{SKILLS}/README.md": "About my skills.",
            f"{SKILLS}/shared/notes.txt": "Not a skill.",
            f"{SKILLS}/library/c/SKILL.md": GOOD,
            f"{SKILLS}/c": {"symlink": "library/c"},
            ".agents/skills/d/SKILL.md": GOOD,
            f"{SKILLS}/d": {"symlink": "../../.agents/skills/d"},
        }
    )
    home.skill("s", "Text", under=home.plugin("kit"))
    assert doctor(home) == []


def test_a_plugin_that_does_not_load_comes_with_the_cause(home):
    home.plugin("kit")
    path = home.write("shop/kit/.claude-plugin/plugin.json", {"name": "kit", "skills": "extra"})
    [finding] = doctor(home)
    assert (finding.code, finding.subject) == ("plugin-not-loaded", "kit@shop")
    assert all(part in finding.message for part in (str(path), "`skills`"))


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="needs file permissions to bind")
@pytest.mark.parametrize("locked", [FILE, f"{SKILLS}/a", SKILLS, ".claude/commands"])
def test_what_cannot_be_read_is_named_and_stops_nothing(home, locked):
    home.write_tree({FILE: GOOD, ".claude/commands/b.md": GOOD, f"proj/{SKILLS}/c/SKILL.md": GOOD})
    (home.path / locked).chmod(0)
    try:
        named = [(finding.code, finding.subject) for finding in doctor(home)]
        assert "c" in home.names("c")
    finally:
        (home.path / locked).chmod(0o700)
    assert named == [("unreadable", str(home.path / locked))]


def test_a_code_page_is_named_as_the_cause_wherever_its_letters_are(home):
    home.write(FILE, GOOD.replace("Text", "Проверка кода").encode("cp1251"))
    home.write(f"{SKILLS}/b/SKILL.md", GOOD.replace("Body.", "Café.").encode("cp1252"))
    home.write(f"{SKILLS}/c/SKILL.md", GOOD.replace("Text", "Проверка").encode("utf-8-sig"))
    assert [(f.code, "cp1251" in f.message) for f in doctor(home)] == [("encoding", True)] * 2
