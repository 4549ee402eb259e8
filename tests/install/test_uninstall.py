import json
import os
import shutil
import sys

import pytest

from tests.support.home import REPO
from tests.support.installed import install, run_uninstall, snapshot, uninstall
from tss.agents.claude.entries import CAP
from tss.cli import bare

pytestmark = pytest.mark.usefixtures("pdf")
ORIGINAL = b'\xef\xbb\xbf{"skillListingMaxDescChars":2e2,"hooks":{ },"permissions":{"allow":[ ]}}'


def run_on_a_bare_python(home):
    done = home.run(sys.executable, "-I", "-S", REPO / "uninstall.py")
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("original", [None, b"", ORIGINAL], ids=["absent", "empty", "odd"])
def test_everything_is_as_it_was_but_for_the_backups(home, original):
    if original is not None:
        home.write(".claude/settings.json", original)
    before = snapshot(home.config).keys()
    install(home, "--no-listing")

    assert run_on_a_bare_python(home).stderr == ""

    assert snapshot(home.config).keys() == before
    assert (home.settings.read_bytes() if home.settings.exists() else None) == original
    left = [path for path in home.path.rglob("*") if path.is_file() or path.is_symlink()]
    assert {path.parent.name for path in left if home.config not in path.parents} == {"backups"}
    assert "not installed" in uninstall(home).stdout


def test_a_dry_run_changes_nothing(home):
    install(home)
    before = snapshot(home.root)
    assert f'-  "{CAP}": 1' in uninstall(home, "--dry-run").stdout
    assert snapshot(home.root) == before


def test_keep_cap_warns_that_descriptions_stay_hidden(home):
    install(home)
    assert "stay hidden, with no search" in uninstall(home, "--keep-cap").stderr
    assert json.loads(home.settings.read_bytes()) == {CAP: 1}


def test_what_is_not_ours_stays(home):
    install(home)
    names = ["notes.txt", "bin/mine", "lib/mine.mjs", "skill-index.set-aside-1.json"]
    theirs = [home.write(f".claude/skill-tools/{name}", "mine") for name in names]
    theirs.append(home.write(".claude/skills/tss/notes.md", "mine"))
    assert "left the other files" in uninstall(home).stdout
    assert [path.read_text() for path in theirs] == ["mine"] * 5
    assert sum(path.is_file() for path in home.tools.rglob("*")) == len(names)


def test_another_tools_install_is_not_touched(home):
    hook = {"type": "command", "command": f"node {home.tools}/hook.mjs"}
    home.write(".claude/settings.json", {CAP: 1, "hooks": {"SessionStart": [{"hooks": [hook]}]}})
    home.write(".claude/skill-tools/skill-index.json", {"skills": []})
    before = snapshot(home.root)
    uninstall(home)
    assert snapshot(home.root) == before


@pytest.mark.parametrize("damage", ["receipt deleted", "receipt cut short"])
def test_the_earlier_cap_comes_back_without_the_main_receipt(home, damage):
    home.write(".claude/settings.json", ORIGINAL)
    install(home)
    receipt = home.tools / "receipt.json"
    if damage == "receipt deleted":
        receipt.unlink()
    else:
        receipt.write_text(receipt.read_text()[:50])
    uninstall(home)
    assert home.settings.read_bytes() == ORIGINAL


def test_a_copy_of_the_receipt_says_nothing_of_a_config_folder_that_was_made_anew(home):
    install(home)
    shutil.rmtree(home.config)
    home.write(".claude/settings.json", {CAP: 1})
    install(home)
    uninstall(home)
    assert json.loads(home.settings.read_bytes()) == {CAP: 1}


@pytest.mark.parametrize("fault", ["malformed", "read-only"])
def test_the_hook_stays_as_long_as_the_cap_cannot_be_removed(home, fault):
    install(home)
    if fault == "malformed":
        home.settings.write_text(home.settings.read_text() + "// mine")
    else:
        os.chmod(home.settings, 0o444)
    before = snapshot(home.root)
    assert run_uninstall(home).returncode == 1
    assert snapshot(home.root) == before


@pytest.mark.parametrize(
    ("original", "install_again"), [(None, False), (ORIGINAL, False), (ORIGINAL, True)]
)
def test_a_kept_cap_is_still_undone_by_a_later_uninstall(home, original, install_again):
    if original:
        home.write(".claude/settings.json", original)
    install(home, "--cap", "7")
    uninstall(home, "--keep-cap")
    assert not home.tools.exists()
    assert "not installed" in uninstall(home, "--keep-cap").stdout
    if install_again:
        install(home)
    run_on_a_bare_python(home)
    assert (home.settings.read_bytes() if home.settings.exists() else None) == original
    assert not list(home.path.rglob("receipt*"))


def test_a_kept_cap_that_was_edited_since_is_the_users(home):
    install(home)
    uninstall(home, "--keep-cap")
    home.write(".claude/settings.json", {CAP: 80})
    assert "Your own cap of 80 gives way" in install(home).stderr
    assert "your own cap of 80" in uninstall(home).stdout
    assert json.loads(home.settings.read_bytes()) == {CAP: 80}


@pytest.mark.parametrize("state", ["", "other state"])
def test_a_bare_python_finds_the_copy_of_the_receipt(home, state):
    if state:
        home.env["XDG_STATE_HOME"] = str(home.path / state)
    home.write(".claude/settings.json", ORIGINAL)
    install(home)
    shutil.rmtree(home.tools)
    run_on_a_bare_python(home)
    assert home.settings.read_bytes() == ORIGINAL
    assert sorted(os.listdir(home.config)) == ["settings.json", "skills"]


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_on_a_disk_with_no_room_for_a_byte_it_still_restores_the_settings(home):
    home.write(".claude/settings.json", ORIGINAL)
    install(home)
    no_new_files = (
        "import errno, os, runpy, sys\n"
        "def audit(event, a):\n"
        "    makes = event == 'os.mkdir' or (event == 'open' and a[2] & os.O_CREAT)\n"
        "    if makes and not os.path.exists(a[0]):\n"
        "        raise OSError(errno.ENOSPC, 'No space left on device')\n"
        "sys.addaudithook(audit)\n"
        "runpy.run_path(sys.argv.pop(), run_name='__main__')"
    )

    done = home.run(sys.executable, "-c", no_new_files, REPO / "uninstall.py")

    assert done.returncode == 0, done.stderr
    assert home.settings.read_bytes() == ORIGINAL
    assert sorted(os.listdir(home.config)) == ["settings.json", "skills"]


def test_what_cannot_be_deleted_is_not_reported_as_removed(home, monkeypatch, capsys):
    def unlink(path, **options):
        if os.path.basename(path) == "version.py":
            raise PermissionError(13, "Access is denied")
        real_unlink(path, **options)

    install(home)
    real_unlink = os.unlink
    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", unlink)
        bare.main("uninstall", [], program="uninstall.py")

    printed = capsys.readouterr()
    assert "libraries" not in printed.out
    assert "Could not remove tss and its libraries" in printed.err
    assert {path.name for path in home.tools.rglob("*") if path.is_file()} == {"version.py"}
    uninstall(home)
    assert not home.tools.exists()


def test_tss_uninstall_loads_no_compiled_library_which_windows_could_not_delete(home):
    code = (
        "import atexit, runpy, sys; del sys.argv[0]; "
        "atexit.register(lambda: print({'orjson', 'Stemmer', 'yaml'} & set(sys.modules))); "
        "runpy.run_path(sys.argv[0])"
    )
    install(home)
    done = home.run(sys.executable, "-c", code, home.tools / "bin/start.py", "tss", "uninstall")
    assert (done.stdout.endswith("set()\n"), home.tools.exists()) == (True, False)
