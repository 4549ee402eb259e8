"""The installed copy is small, and still has everything that tss imports."""

import ast
import importlib.util
import os
import platform
import re
import sys

import pytest

from tests.support.home import REPO
from tests.support.installed import install
from tests.support.terminal import on_terminal
from tss import bundle
from tss.install import launchers, library

OTHER_PLATFORM = {"fcntl", "pwd", "termios"} if os.name == "nt" else {"msvcrt", "winreg"}
NO_WHEEL = {name for name in ("orjson", "Stemmer") if not importlib.util.find_spec(name)}


@pytest.fixture
def copy(home, pdf):
    install(home)
    (folder,) = library.installed(home.place)
    return folder


def run_in(home, copy, code, *arguments, **options):
    """Run `code` with only the standard library and the copy in sight, as a launcher does."""
    start = "import sys; sys.path.append(sys.argv.pop(1))\n"
    python = (launchers.real_python(), "-I", "-S", "-B")
    return home.run(*python, "-c", start + code, copy, *arguments, **options)


def library_imports(copy):
    """Every statement in tss that imports from a library, those inside functions included."""
    statements = set()
    for path in (copy / "tss").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                statement = ast.unparse(node)
                package = re.split(r"[ .,]", statement)[1]
                if package not in {"tss", "__future__", "_typeshed", *OTHER_PLATFORM, *NO_WHEEL}:
                    statements.add(statement)
    return sorted(statements)


def test_it_is_under_20_mb_on_disk_and_keeps_the_licences(copy):
    paths = list(copy.rglob("*"))
    assert sum(-(-path.stat().st_size // 4096) * 4096 for path in paths) < 20_000_000
    assert sum(path.is_file() for path in paths) < 1200
    assert list(copy.glob("rich-*.dist-info/**/LICENSE*"))


def test_it_has_every_template_hidden_folders_included(copy):
    def templates(folder):
        return {path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file()}

    assert templates(copy / "tss/install/hooks") == templates(REPO / "hooks")


def test_every_import_of_tss_works_in_it(home, copy):
    statements = library_imports(copy)
    assert "from snowballstemmer.english_stemmer import EnglishStemmer" in statements
    done = run_in(home, copy, "\n".join(statements))
    assert (done.returncode, done.stderr) == (0, "")


def test_every_command_can_explain_itself_and_refuse_a_wrong_flag(home, copy):
    """typer and rich import much of themselves only when they first need it."""
    code = """
import typer.main
from tss.cli import app
for command in ["", *typer.main.get_command(app.app).commands]:
    for flag, expected in (("--help", 0), ("--no-such-flag", 2)):
        sys.argv = ["tss", *command.split(), flag]
        try:
            code = app.main()
        except SystemExit as stop:
            code = stop.code
        assert (code or 0) == expected, sys.argv
"""
    done = run_in(home, copy, code)
    assert done.returncode == 0, done.stderr
    assert "tss doctor [OPTIONS]" in done.stdout


def test_zsh_completes_every_command_and_flag(home, copy):
    code = """
import contextlib, os, typer.main
from tss.cli import app
for words in ["", *(f"{name} --" for name in typer.main.get_command(app.app).commands)]:
    os.environ.update(_TSS_COMPLETE="complete_zsh", _TYPER_COMPLETE_ARGS=f"tss {words}")
    sys.argv = ["tss"]
    with contextlib.suppress(SystemExit):
        app.main()
"""
    done = run_in(home, copy, code)
    assert (done.returncode, done.stderr) == (0, "")
    assert '"--dry-run":"' in done.stdout


def test_commands_and_the_picker_draw_on_a_terminal(home, copy):
    launcher = [home.tools / "bin/tss"]
    for command in ("list", "show pdf-forms", "stats", "index", "doctor"):
        session = on_terminal(home, *command.split(), program=launcher)
        assert session.returncode == 0, session.screen
    keys = [("pdf-forms", "\r"), ("leave", "\r")]
    session = on_terminal(home, "pick", program=launcher, keys=keys, capture=["stdout"])
    assert session.stdout.split() == ["/pdf-forms"]


def test_a_library_for_another_c_library_is_not_taken_for_ours(home, copy, monkeypatch):
    """As when an Alpine container mounts the config folder of a Debian host."""
    assert not library.is_for_another_python(copy)
    musl = f".{sys.implementation.cache_tag}-{platform.machine()}-linux-musl.so"
    monkeypatch.setattr(library, "EXTENSION_SUFFIXES", [musl])
    assert library.is_for_another_python(copy)


def test_a_search_imports_from_the_bundle_and_does_without_one(home, copy):
    [packed] = copy.glob("tss/__pycache__/*.bundle")
    source = copy / "tss/search/rank.py"
    moved = source.rename(source.with_suffix(".away"))
    search = (home.tools / "bin/tss-search", "pdf")
    from_bundle = home.run(*search)
    assert (from_bundle.returncode, "- pdf" in from_bundle.stdout) == (0, True)
    packed.unlink()
    assert home.run(*search).returncode != 0
    moved.rename(source)
    assert home.run(*search).stdout == from_bundle.stdout


def test_install_repairs_a_damaged_bundle(home, copy):
    [packed] = copy.glob("tss/__pycache__/*.bundle")
    content = packed.read_bytes()
    packed.write_bytes(content[: len(content) // 2])
    install(home)
    assert bundle.is_whole(packed.read_bytes())
    assert not bundle.is_whole(content[:-1])
