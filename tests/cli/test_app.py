import json
import os
import subprocess
import sys

import pytest

from scripts import command_reference
from tests.support.installed import install
from tests.support.terminal import TSS, on_terminal
from tss.version import VERSION

HOSTILE = "Clear \x1b[2J, title \x1b]0;x\x07, C1 \x9b31m, [bold]markup[/] :smile: 日本語 … \u202e."
READING = [["list"], ["show", "odd", "--body"], ["doctor", "--all"], ["stats"]]


@pytest.fixture
def odd(home):
    escaped = json.dumps(HOSTILE)
    fields = f"description: {escaped}\nargument-hint: {escaped}\nallowed-tools: {escaped}"
    home.write(".claude/skills/odd/SKILL.md", f"---\n{fields}\n---\n{HOSTILE}\n")
    home.skill("bad\x1b[2Jname", "Skipped by the host.")
    home.write(
        ".claude/agents/a.md", f"---\nname: a\ndescription: Help.\nskills: {escaped}\n---\nHelp."
    )


def test_version(home):
    assert home.tss("--version").stdout == f"tss {VERSION}\n"


@pytest.mark.parametrize(
    ("arguments", "code"), [([], 0), (["nope"], 2), (["show"], 2), (["show", "x"], 1)]
)
def test_exit_codes(home, arguments, code):
    done = home.tss(*arguments)
    assert done.returncode == code
    assert (bool(done.stdout), bool(done.stderr)) == (code == 0, code != 0)
    assert "Traceback" not in done.stderr


def test_the_command_reference_is_current_and_every_command_has_examples():
    page = command_reference.page()
    assert page == command_reference.PAGE.read_text("utf-8"), "run scripts/command_reference.py"
    assert page.count("Examples:") == page.count("```text")


def test_only_the_picker_imports_prompt_toolkit(home):
    probe = "import sys, tss.cli.app; print(*sys.modules)"
    loaded = set(home.run(sys.executable, "-c", probe).stdout.split())
    assert "typer" in loaded
    assert "prompt_toolkit" not in loaded


@pytest.mark.parametrize("arguments", READING, ids=lambda words: words[0])
def test_a_skills_text_stays_text_and_no_color_means_no_escapes(home, odd, arguments):
    session = on_terminal(home, *arguments, env={"NO_COLOR": "1"}, capture=["stderr"], columns=200)
    assert session.returncode == 0
    assert not set(session.screen) & set("\x1b\x07\x9b\u202e")
    if arguments != ["stats"]:
        assert "[bold]markup[/]" in session.screen


def test_colour_is_for_a_terminal_only(home, odd):
    assert "\x1b[36m" in on_terminal(home, "list").screen
    assert "\x1b" not in home.tss("list", env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout


@pytest.mark.parametrize("arguments", READING, ids=lambda words: words[0])
@pytest.mark.parametrize(
    "env",
    [
        pytest.param({"LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, id="C"),
        pytest.param({"PYTHONIOENCODING": "cp1252"}, id="cp1252"),
    ],
)
def test_output_survives_any_encoding(home, odd, arguments, env):
    done = home.tss(*arguments, env=env)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["list"], 0), (["list", "--json"], 0), (["doctor", "--strict"], 1)],
)
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code(home, odd, arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        done = subprocess.run(
            [*TSS, *arguments], stdout=closed, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    "line",
    [
        *("--help", "--version", "list", "list --json", "show odd", "pin odd", "stats", "doctor"),
        *("index", "search odd", "search --help", "uninstall --dry-run"),
    ],
)
def test_output_to_a_full_disk_is_an_error_with_a_remedy(home, odd, line):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [*TSS, *line.split()], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert done.stderr.endswith("Free some space, or send the output somewhere else.\n")


def test_ctrl_c_is_quiet(home):
    code = (
        "import signal, tss.cli.loading as loading, tss.cli.app as app;"
        # A shell starts a background job with SIGINT ignored, and Python keeps that.
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "loading.Here.__init__ = lambda *_, **__: signal.raise_signal(signal.SIGINT); app.main()"
    )
    done = home.run(sys.executable, "-c", code, "list")
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "")


@pytest.mark.parametrize(
    "arguments", [["pdf", "--max", "1", "--json"], ["--", "--help"], ["--show", "pdf"], ["-x"], []]
)
def test_search_is_tss_search(home, arguments):
    home.skill("pdf", "Read PDF files, and help with them.")
    ours, theirs = home.tss("search", *arguments), home.search(*arguments)
    assert (ours.returncode, ours.stdout, ours.stderr) == (
        theirs.returncode,
        theirs.stdout,
        theirs.stderr,
    )


def test_index_counts_by_source_and_says_what_it_lacks(home):
    home.skill("a", "One.")
    home.skill("b", "Two.", under=home.plugin("docs"))
    done = home.tss("index")
    assert "2 skills (1 user, 1 plugin)" in done.stdout
    assert "not on PATH" in done.stderr
    assert json.loads(home.tss("index", "--json").stdout)["sources"] == {"user": 1, "plugin": 1}


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_completion_works_through_the_installed_launcher(home):
    for name in ("pdf", "slides"):
        home.skill(name, "Text.", under=home.plugin("docs"))
    home.skill("deploy", "Text.", extra="disable-model-invocation: true")
    home.skill("d$(touch x)", "Text.")
    install(home)
    home.tss("pin", "slides")
    # Each command line as bash splits it, and what bash is to put in.
    expected = {
        "do": "doctor",
        "show d": "deploy docs:pdf docs:slides",
        "pin docs : p": "pdf",
        "doctor docs :": "pdf slides",
        "unpin ''": "docs:slides",
        "list --plugin ''": "docs",
        "search --show docs : s": "slides",
        "search --gr": "--group",
    }
    script = ['eval "$(_TSS_COMPLETE=source_bash tss)"']
    for line in expected:
        script.append(f"COMP_WORDS=(tss {line}); COMP_CWORD={len(line.split())}")
        script.append('_tss_completion tss; echo "${COMPREPLY[*]}"')
    path = f"{home.tools / 'bin'}{os.pathsep}{home.env['PATH']}"
    done = home.run("bash", "-c", "\n".join(script), env={"PATH": path})
    assert dict(zip(expected, done.stdout.splitlines())) == expected, done.stderr
