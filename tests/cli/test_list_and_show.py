import json

import pytest

from tests.support.terminal import on_terminal

LONG_NAME = "a-name-that-is-far-too-long-for-the-first-column-of-the-table"


@pytest.fixture(autouse=True)
def _skills(home):
    home.skill(
        "pdf",
        "Read PDF files.",
        "Open it.",
        under=home.plugin("docs"),
        extra="argument-hint: <file>",
    )
    home.skill("deploy", "Ship it.", extra="disable-model-invocation: true")
    home.skill("notes", "The user's.")
    home.skill("notes", "The project's.", under="proj/.claude/skills")
    home.skill(LONG_NAME, "Long. " * 60, extra="user-invocable: false")


def results(home, *options):
    return json.loads(home.tss("list", "--json", *options).stdout)["results"]


def test_list_offers_a_command_only_where_it_reaches_that_skill(home):
    assert [
        (r["name"], r["command"], r["model_invocable"], r["labels"]) for r in results(home)
    ] == [
        (LONG_NAME, None, True, []),
        ("deploy", "/deploy", False, ["manual-only"]),
        ("docs:pdf", "/docs:pdf", True, []),
        ("notes", "/notes", True, []),
        ("notes", None, False, ["shadowed"]),
    ]


@pytest.mark.parametrize(
    ("options", "descriptions"),
    [
        (["--source", "project"], ["The project's."]),
        (["--plugin", "Docs@shop"], ["Read PDF files."]),
        (["--plugin", "docs", "--source", "user"], []),
    ],
)
def test_list_filters(home, options, descriptions):
    assert [result["description"] for result in results(home, *options)] == descriptions


def test_an_unknown_plugin_names_the_known_ones(home):
    done = home.tss("list", "--plugin", "nope")
    assert done.returncode == 1
    assert "docs" in done.stderr


def test_list_fits_a_narrow_terminal_and_cuts_no_name_or_label(home):
    screen = on_terminal(home, "list", env={"NO_COLOR": "1"}, capture=["stderr"]).screen
    lines = screen.splitlines()
    assert max(map(len, lines)) <= 80
    start = lines[0].index("SOURCE")
    assert LONG_NAME in "".join(line[:start].strip() for line in lines)
    descriptions = " ".join(line[lines[0].index("DESCRIPTION") :].strip() for line in lines)
    assert "shadowed by ~/.claude/skills/notes/SKILL.md" in descriptions
    assert "[only you; manual-only]" in descriptions


def test_in_a_pipe_each_skill_is_one_whole_line(home):
    lines = home.tss("list").stdout.splitlines()
    assert len(lines) == 1 + 5
    assert lines[1].count("Long.") == 60
    assert lines[2].split() == ["deploy", "/name", "user", "[manual-only]", "Ship", "it."]
    assert not lines[2].endswith(" ")


def test_show_takes_any_form_of_a_name(home):
    text = home.tss("show", "@Docs.pdf", "--body").stdout
    assert text.startswith("docs:pdf\nRead PDF files.\n")
    assert "/docs:pdf <file>" in text
    assert text.endswith("\nOpen it.\n")


def test_show_never_advertises_a_name_that_cannot_be_typed(home):
    assert f" /{LONG_NAME}" not in home.tss("show", LONG_NAME).stdout


def test_show_names_the_shadowed_namesakes(home):
    shown = json.loads(home.tss("show", "notes", "--json").stdout)
    assert [other["shadowed_by"] for other in shown["namesakes"]] == [shown["path"]]
