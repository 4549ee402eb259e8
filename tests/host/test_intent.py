import pytest

from tss.host.frontmatter import facts_of, read_body

MEANT = "Order a café's pastries"
FILE = f"---\nname: order\ndescription: {MEANT}\n---\nBody.\n"

SAVED = {
    "as it is": (FILE.encode(), ""),
    "with a BOM": (FILE.encode("utf-8-sig"), ""),
    "with CRLF": (FILE.replace("\n", "\r\n").encode(), ""),
    "with CR": (FILE.replace("\n", "\r").encode(), "misplaced-frontmatter"),
    "with two BOMs": (("\ufeff" + FILE).encode("utf-8-sig"), "misplaced-frontmatter"),
    "UTF-16": (FILE.encode("utf-16"), "encoding"),
    "UTF-16 without a BOM": (FILE.encode("utf-16-le"), "encoding"),
    "big-endian UTF-16": (FILE.encode("utf-16-be"), "encoding"),
    "UTF-32": (FILE.encode("utf-32"), "encoding"),
    "Latin-1": (FILE.encode("latin-1"), "encoding"),
    "after a blank line": (b"\n" + FILE.encode(), "misplaced-frontmatter"),
    "after a space": (b" " + FILE.encode(), "misplaced-frontmatter"),
    "under a comment": (b"<!-- MIT -->\n\n" + FILE.encode(), "misplaced-frontmatter"),
    "with no opening fence": (FILE[4:].encode(), "misplaced-frontmatter"),
    "with no closing fence": (FILE.replace("\n---", "").encode(), "unclosed-frontmatter"),
    "with colour codes": (FILE.replace(MEANT, f"\x1b[1m{MEANT}\x1b[0m").encode(), "colour-codes"),
}


@pytest.mark.parametrize(("content", "problem"), SAVED.values(), ids=SAVED)
def test_the_description_and_body_survive_however_the_file_was_saved(home, content, problem):
    facts = facts_of(content)
    assert (facts["description"], facts["problem"]) == (MEANT, problem)
    assert read_body(str(home.write("SKILL.md", content))) == "Body.\n"


@pytest.mark.parametrize(
    ("block", "meant", "problem"),
    [
        ("description: Use when: it\n  wraps", "Use when: it wraps", "broken-frontmatter"),
        (
            "description: It wraps\nNote: here\nand here",
            "It wraps Note: here and here",
            "broken-frontmatter",
        ),
        ('description: "Say "hi" twice"', 'Say "hi" twice', "broken-frontmatter"),
        ("description: 'It's fine'", "It's fine", "broken-frontmatter"),
        ('description: "Open C:\\Users"', "Open C:\\Users", "broken-frontmatter"),
        ("description: Fine\nmetadata:\n  a: b: c", "Fine", "broken-frontmatter"),
        ("description: >\n  Two\n  lines\nhint: a: b", "Two lines", "broken-frontmatter"),
        ("description: Kept --- lost", "Kept --- lost", "dashes-in-frontmatter"),
        ("description: |\n  Above\n  ---\n  below", "Above --- below", "dashes-in-frontmatter"),
        ("description: Fix issue #12 now", "Fix issue #12 now", "misread-description"),
        ("description: !important thing", "!important thing", "misread-description"),
        ("description:\n  - one\n  - two", "one; two", "misread-description"),
        ("description:\n  Use when: asked", "Use when: asked", "misread-description"),
        ("description:No space", "No space", "misread-description"),
        ("Description: Capital", "Capital", "misread-description"),
        ("description: Done # a real comment", "Done", ""),
        ("description: Use when: asked", "Use when: asked", ""),
        ("description: 1.50", "1.50", ""),
        ("description: A\nwhen_to_use: B", "A - B", ""),
        ("description: A\nwhen-to-use: B", "A - B", ""),
        ("description: <b> stays", "<b> stays", ""),
        ("description: null", "Body.", ""),
        ("metadata:\n  description: Another's", "Body.", ""),
    ],
)
def test_the_description_is_what_the_author_typed(block, meant, problem):
    facts = facts_of(f"---\n{block}\n---\nBody.\n".encode())
    assert (facts["description"], facts["problem"]) == (meant, problem)


def test_windows_punctuation_is_recovered():
    content = "---\ndescription: “Smart” – €5\n---\n".encode("cp1252")
    assert facts_of(content)["description"] == "“Smart” – €5"


def test_horizontal_rules_are_not_frontmatter(home):
    text = "# Title\n\n---\n\nText.\n\n---\n\nMore.\n"
    assert read_body(str(home.write("SKILL.md", text))) == text


def test_search_finds_a_skill_by_words_that_the_host_lost(home):
    home.write(".claude/skills/order/SKILL.md", FILE.encode("utf-16"))
    home.skill("other", "Draw charts")
    [found] = home.results("pastries")
    assert (found["name"], found["description"]) == ("order", MEANT)
    assert "pastries" not in found["listed"]
