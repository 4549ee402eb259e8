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
    assert max(map(len, screen.splitlines())) == 80
    assert LONG_NAME in screen
    assert "shadowed by ~/.claude/skills/notes/SKILL.md" in screen


def test_in_a_pipe_each_skill_is_one_whole_line(home):
    lines = home.tss("list").stdout.splitlines()
    assert len(lines) == 1 + 5
    assert lines[1].count("Long.") == 60


@pytest.mark.parametrize("columns", [80, 200])
def test_list_shows_where_descriptions_that_start_alike_differ(home, columns):
    opening = "Use this skill whenever the user wants help with anything that concerns " * 2
    for subject in ("zebras", "yaks"):
        home.skill(subject[0], f"{opening}{subject}.")
    options = {"env": {"NO_COLOR": "1"}, "capture": ["stderr"], "columns": columns}
    screen = on_terminal(home, "list", **options).screen
    assert max(map(len, screen.splitlines())) <= columns
    assert all(text in screen for text in ("zebras.", "yaks.", "[only you; manual-only]"))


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


def test_show_gives_an_inline_commands_own_content(home):
    home.plugin("kit")
    commands = {"feed": {"content": "Give the zebra hay.", "description": "Feed."}}
    home.write("shop/kit/.claude-plugin/plugin.json", {"name": "kit", "commands": commands})
    shown = home.tss("show", "kit:feed", "--body").stdout
    assert "Give the zebra hay." in shown
    assert '"commands"' not in shown
