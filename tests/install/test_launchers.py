import json
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from tests.support.installed import break_install, install, run_hook, snapshot
from tss.common import locking
from tss.install import hook_entry, launchers, library
from tss.install.launchers import Runtime

posix = pytest.mark.skipif(os.name == "nt", reason="runs the shell launchers")
FAULTS = ["library deleted", "library damaged", "python gone", "python exits 2", "python crashes"]


@posix
@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_install_never_blocks_and_says_so_at_session_start(home, fault):
    install(home)
    break_install(home, fault)

    start = run_hook(home)
    assert start.returncode == 0
    assert "python3 install.py" in json.loads(start.stdout)["systemMessage"]
    assert run_hook(home, source="compact").stdout == ""
    for event in hook_entry.events().keys() - {"SessionStart"}:
        done = run_hook(home, event, prompt='"hook_event_name":"SessionStart"')
        assert (done.returncode, done.stdout) == (0, "")
    for stdin in ("", "\0\xff{", "x" * 20_000_000):
        assert run_hook(home, "UserPromptSubmit", stdin=stdin).returncode == 0


@posix
@pytest.mark.parametrize("fault", ["library deleted", "python gone"])
def test_a_broken_search_names_the_remedy(home, fault):
    install(home)
    break_install(home, fault)
    done = home.run(home.tools / "bin/tss-search", "pdf")
    assert done.returncode == 1
    assert "python3 install.py" in done.stderr


@posix
def test_launchers_work_however_they_are_reached_and_pass_everything_on(home, pdf):
    install(home)
    links = home.path / ".local/bin"
    home.write("proj/tss/__init__.py", "raise SystemExit('the working folder was imported')")
    hostile = {"PATH": "", "PYTHONPATH": str(home.cwd), "PYTHONHOME": "/nowhere"}

    for program in (
        home.tools / "bin/tss-search",
        links / "tss-search",
        "../.local/bin/tss-search",
    ):
        assert "pdf-forms" in home.run(program, "--", "-zzz", "pdf * $x", env=hostile).stdout
    assert "pdf-forms" in home.run("./tss-search", "pdf", cwd=home.tools / "bin").stdout
    assert home.run(links / "tss-search", "--show", "nothing").returncode == 1
    assert home.run(links / "tss-search", "--max", "x", "pdf").returncode == 2
    assert home.run(links / "tss", "no-such-command").returncode == 2


@posix
def test_a_launcher_finds_its_library_from_its_own_location(home, pdf):
    install(home)
    moved = home.config.rename(home.path / "moved")
    done = home.run(
        moved / "skill-tools/bin/tss-search", "pdf", env={"CLAUDE_CONFIG_DIR": str(moved)}
    )
    assert "pdf-forms" in done.stdout


def test_all_of_tss_is_compiled_at_install(home):
    install(home)
    (folder,) = library.installed(home.place)
    before = snapshot(folder)
    home.skill("new", "Arrives after the install.")
    for command in (["tss-search", "arrives"], ["tss", "doctor"], ["tss", "stats"]):
        assert home.run(home.tools / "bin" / command[0], *command[1:]).stdout
    assert snapshot(folder) == before


def test_the_recorded_python_is_no_virtual_environments(home):
    done = home.run(
        launchers.real_python(), "-c", "import sys; print(sys.prefix == sys.base_prefix)"
    )
    assert done.stdout.strip() == "True"


class TestWindows:
    PYTHON = "C:\\Users\\Zoë O'Neil\\100%\\python.exe"

    def test_each_shell_gets_the_path_in_its_own_quoting(self):
        files = launchers.render([Runtime(self.PYTHON, "tss-x"), Runtime("/usr/bin/py", "tss-y")])
        assert set(files) == set(launchers.NAMES)
        assert b'\\100%%\\python.exe" & set "TSS_LIBRARY=tss-x"\r\n' in files["tss.cmd"]
        assert "'C:\\Users\\Zoë O''Neil\\100%" in files["tss-search.ps1"].decode("utf-8-sig")
        assert "'/c/Users/Zoë O'\"'\"'Neil/100%" in files["tss-search"].decode()
        assert "/usr/bin/py tss-y" in files["tss-search"].decode()

    def test_the_mods_command_works_and_never_exits_2(self, home):
        install(home)
        (folder,) = library.installed(home.place)
        files = launchers.render([Runtime(self.PYTHON, folder.name)])
        script = home.write(home.tools / "bin/tss-hook.py", files["tss-hook.py"])
        ((_, *arguments),) = json.loads(files["tss-hook.json"])
        command = [launchers.real_python(), *arguments, script]
        event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(home.cwd)})

        assert "hookSpecificOutput" in json.loads(home.run(*command, stdin=event).stdout)
        shutil.rmtree(folder)
        done = home.run(*command, stdin=event)
        assert (done.returncode, [*json.loads(done.stdout)]) == (0, ["systemMessage"])
        script.unlink()
        assert home.run(*command, stdin=event).returncode == 1

    def test_a_lock_is_retried_until_the_system_grants_it(self, home, monkeypatch):
        refusals = [PermissionError(), PermissionError()]

        def lock_range(descriptor, mode, size):
            assert (mode, size) == ("no wait", 1)
            if refusals:
                raise refusals.pop()

        fake = SimpleNamespace(locking=lock_range, LK_NBLCK="no wait")
        monkeypatch.setitem(sys.modules, "msvcrt", fake)
        monkeypatch.setattr(locking, "sys", SimpleNamespace(platform="win32"))
        with locking.Lock(str(home.path / "lock"), wait_s=0) as held:
            assert not held
        with locking.Lock(str(home.path / "lock"), wait_s=60) as held:
            assert held


@posix
def test_no_launcher_takes_its_python_from_the_working_folder(home):
    install(home)
    break_install(home, "python gone")
    home.write("proj/python3", "#!/bin/sh\n: > ran\n").chmod(0o755)
    for path in (".", "", f":{home.programs}"):
        assert "systemMessage" in run_hook(home, env={"PATH": path}).stdout
        assert home.run(home.tools / "bin/tss-search", "pdf", env={"PATH": path}).returncode == 1
    assert not (home.cwd / "ran").exists()
