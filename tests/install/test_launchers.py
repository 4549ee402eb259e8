import json
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from tests.support.installed import break_install, install, run_hook
from tss.common import locking
from tss.install import entries, launchers, library
from tss.install.planning import wanted_entries
from tss.store.preferences import Preferences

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
    for event in launchers.events().keys() - {"SessionStart"}:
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
    assert len([*(folder / "tss").rglob("*.pyc")]) == len([*(folder / "tss").rglob("*.py")]) > 0


def test_the_recorded_python_is_no_virtual_environments(home):
    done = home.run(
        launchers.real_python(), "-c", "import sys; print(sys.prefix == sys.base_prefix)"
    )
    assert done.stdout.strip() == "True"


class TestWindows:
    PYTHON = "C:\\Users\\Zoë O'Neil\\100%\\python.exe"
    LIBRARY = "C:\\Users\\Zoë O'Neil\\.claude\\skill-tools\\lib\\tss-x-0123456789ab"

    def test_entries_name_a_real_program_and_are_recognised_again(self, home):
        wanted = wanted_entries(home.place, Preferences(), self.PYTHON, windows=True)
        text, claims = entries.add(None, entries.Claims(), wanted)
        values = json.loads(text)
        assert {hook["command"] for hook in entries.our_hooks(values).values()} == {self.PYTHON}
        assert values["permissions"]["allow"] == ["Bash(tss-search *)", "PowerShell(tss-search *)"]
        assert entries.remove(text, claims) is None

    def test_each_shell_gets_the_path_in_its_own_quoting(self):
        files = launchers.render(self.PYTHON, self.LIBRARY, windows=True)
        assert set(files) <= set(launchers.NAMES)
        assert b'\\100%%\\python.exe"\r\n' in files["tss.cmd"]
        assert "'C:\\Users\\Zoë O''Neil\\100%" in files["tss-search.ps1"].decode("utf-8-sig")
        assert "'C:/Users/Zoë O'\"'\"'Neil/100%" in files["tss-search"].decode()

    def test_the_hook_entry_works_and_never_exits_2(self, home):
        install(home)
        (folder,) = library.installed(home.place)
        script = home.tools / "bin/tss-hook.py"
        script.write_bytes(launchers.render("", str(folder), windows=True)[script.name])
        command = launchers.hook_command(home.place.bin, launchers.real_python(), windows=True)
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
