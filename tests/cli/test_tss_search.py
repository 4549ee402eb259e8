import json
import os
import subprocess
import sys

import pytest

from tests.support.shelf import SKILLS, stock
from tests.support.terminal import on_terminal
from tests.support.transcripts import inside
from tss.cli.tss_search import main


@pytest.fixture
def run(home, capfd):
    stock(home)

    def run(*arguments):
        return main(list(arguments)), *capfd.readouterr()

    return run


@pytest.fixture
def names(run):
    return lambda *words: [r["name"] for r in json.loads(run("--json", *words)[1])["results"]]


def test_text_has_exact_names_full_descriptions_and_how_to_invoke(run, home):
    code, out, err = run("fill out a pdf form")
    assert (code, err) == (0, "")
    assert out.split("\n")[1] == f"- pdf-forms: {SKILLS['pdf-forms']}"
    assert "Skill tool" in out.split("\n")[-2]
    assert not home.settings.exists()


def test_the_model_gets_the_short_answer_and_everyone_else_the_full_text(home):
    text = "Tame zebras. " + "It takes patience and hay. " * 20 + "The end."
    for number in range(6):
        home.skill(f"zebra-{number}-{'x' * 50}", text, str(number))
    model = {"env": inside("s1")}
    short = home.search("zebras", **model).stdout
    assert (short.count("\n- "), "The end." in short) == (5, False)
    assert len(short) + len("tss-search 'zebras'") <= 1500  # The call and its frames take the rest.
    assert text in home.search("zebras").stdout
    assert text in home.search("zebras", "--max", "5", **model).stdout
    assert text in home.search("zebras", "--json", **model).stdout
    assert text in on_terminal(home, "search", "zebras", **model).screen


def test_json_has_the_public_fields(run, home):
    best = json.loads(run("pdf", "--json")[1])["results"][0]
    assert best.pop("score") > 0
    assert best == {
        "name": "pdf-forms",
        "description": SKILLS["pdf-forms"],
        "listed": SKILLS["pdf-forms"],
        "source": "user",
        "path": str(home.config / "skills/pdf-forms/SKILL.md"),
        "weak": False,
        "state": "live",
        "how": "",
        "muted": False,
    }


def test_list_is_by_name_with_no_score(run):
    results = json.loads(run("--list", "--json")[1])["results"]
    assert [result["name"] for result in results] == sorted(SKILLS)
    assert "score" not in results[0]


@pytest.mark.parametrize(
    ("arguments", "count"),
    [((), 5), (("--max", "2"), 2), (("--max=7",), 7), (("--max", "99"), 8)],
)
def test_max(names, arguments, count):
    assert len(names("pdf helm sql release image cron invoice terraform", *arguments)) == count


@pytest.mark.parametrize(
    "words", [("pdf helm -charts",), ("-charts pdf helm",), ("--", "pdf", "-helm"), ("+pdf helm",)]
)
def test_operators(names, words):
    assert names(*words) == ["pdf-forms"]


@pytest.mark.parametrize(
    ("query", "advice"), [("xylophone", "other words"), ("", "keywords"), ("of the", "keywords")]
)
def test_no_match_is_advice_not_an_error(run, names, query, advice):
    code, out, _ = run(query)
    assert (code, advice in out, names(query)) == (0, True, [])


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("--max",),
        ("a", "--max", "0"),
        ("a", "--max", "x"),
        ("a", "-b"),
        ("--list", "a"),
        ("--show",),
    ],
)
def test_wrong_usage_exits_2_with_a_remedy(run, arguments):
    code, out, err = run(*arguments)
    assert (code, out, len(err.splitlines())) == (2, "", 2)


@pytest.mark.parametrize(
    "form", ["kit:it", "/kit:it", "@kit.it", "kit__it", "it", "KIT.IT", "forms"]
)
def test_a_query_that_is_a_name_ranks_it_first(home, names, form):
    home.skill("it", "Unrelated words.", under=home.plugin("kit"), extra="name: forms")
    assert names(form)[0] == "kit:it"


def test_group_changes_the_presentation_only(home, run):
    home.skill(
        "pdf-fields",
        "List the fields of PDF forms before you fill out the forms. Do not use for scanned pages.",
        "Fill out PDF forms, and flatten the filled fields.",
        extra="allowed-tools: Bash(pdftk *)",
    )
    flat = json.loads(run("--json", "flatten pdf forms invoice")[1])
    grouped = json.loads(run("--json", "--group", "flatten pdf forms invoice")[1])
    assert grouped.pop("group") == {
        "entry": "pdf-forms",
        "support": ["pdf-fields"],
        "needs": {"pdf-fields": {"allowed-tools": "Bash(pdftk *)"}},
        "avoid": {"pdf-fields": ["Do not use for scanned pages."]},
    }
    assert grouped == flat
    text = run("--group", "flatten pdf forms invoice")[1]
    marks = ["- pdf-forms", "Supported by", "- pdf-fields", "pdftk", "Avoid", "Other", "- invoice"]
    assert sorted(marks, key=text.index) == marks


def test_unrelated_hits_give_the_flat_list(run):
    assert run("--group", "helm invoice") == run("helm invoice")


def test_show_prints_the_folder_and_the_instructions(home, run):
    path = home.skill("it", "Text.", "# Steps\n\nRun ${CLAUDE_SKILL_DIR}/go <now>\x1b[2J")
    code, out, _ = run("--show", "/IT")
    assert code == 0
    assert (
        out
        == f"Skill: it\nBase folder: {path.parent}\n\n# Steps\n\nRun {path.parent}/go <now>[2J\n"
    )


@pytest.mark.parametrize("line", ["step {} of many", "😀 {} 😀😀😀😀"])
def test_show_says_where_the_rest_is(home, run, line):
    path = home.skill("long", "Text.", "\n".join(map(line.format, range(9000))))
    out = run("--show", "long")[1]
    assert 25_000 < len(out.encode("utf-16-le")) // 2 < 30_000
    *shown, _, note = out.splitlines()
    number = int(note.removesuffix(".").rpartition(" ")[2])
    assert str(path) in note
    assert path.read_text(encoding="utf-8").splitlines()[number - 2] == shown[-1]


def test_show_keeps_the_spaces_in_a_folders_name(home, run, monkeypatch):
    path = home.skill("it", "Text.", under="two  spaces/.claude/skills")
    monkeypatch.chdir(home.path / "two  spaces")
    assert f"Base folder: {path.parent}\n" in run("--show", "it")[1]


def test_show_explains_an_empty_body(home, run):
    home.skill("hollow", "Text.", "")
    assert "no instructions" in run("--show", "hollow")[1]


@pytest.mark.parametrize("name", ["manual", "denied", "../settings.json", "/etc/hostname"])
def test_show_prints_nothing_but_what_the_model_may_invoke(home, run, name):
    home.skill("manual", "Text.", extra="disable-model-invocation: true")
    home.skill("denied", "Text.")
    home.write(".claude/settings.json", {"permissions": {"deny": ["Skill(denied)"]}})
    code, out, err = run("--show", name)
    assert (code, out, name in err) == (1, "", True)


@pytest.mark.parametrize("env", [{"LANG": "C", "LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_a_program_gets_utf_8_in_any_locale(home, env):
    home.skill("report", "写报告 — report.")
    assert "写报告 — report." in home.search("report", env=env).stdout


def test_a_closed_pipe_is_a_quiet_exit(home):
    reader, writer = os.pipe()
    os.close(reader)
    code = "import sys; from tss.cli.tss_search import main; sys.exit(main(['--list']))"
    done = subprocess.run(
        [sys.executable, "-c", code], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
