"""What install and uninstall do to config.toml and hooks.json."""

import json
import shutil

import pytest
import tomlkit

from tests.support import codex
from tests.support.installed import run_install, snapshot, uninstall
from tss.agents.codex import Codex, hooks_file
from tss.agents.codex.config_file import ConfigFile
from tss.agents.codex.lists import FALLBACK
from tss.install import user_file

THEIRS = {"hooks": [{"type": "command", "command": "true"}]}


def _edit(home, monkeypatch, text, meanwhile=lambda text: text):
    """The text once the hooks are trusted, and after uninstall."""
    monkeypatch.setattr(hooks_file, "skipped_events", lambda place: [])
    job = type("Job", (), {"place": Codex().place()})
    undo = {"original": str(home.write("backup.toml", text))}
    path = str(home.write(".codex/config.toml", text))
    edit = ConfigFile().add(job, user_file.read(job.place, path), undo)
    home.write(".codex/config.toml", edit.text)
    assert ConfigFile().add(job, user_file.read(job.place, path), edit.undo) == edit
    home.write(".codex/config.toml", meanwhile(edit.text))
    return edit.text, ConfigFile().remove(job, user_file.read(job.place, path), edit.undo)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a = 1",
        "# Only a comment",
        "a = 1\r\n[b]\r\nc = 1\r\n",
        "skills = { bundled = { enabled = true } } # Inline\n",
        "skills = {}\n",
        "skills.bundled.enabled = true\n[b]\n",
        "[skills]",
        "[skills]\n# Nothing yet\n\n[b]\n",
        "[skills]\ninclude_instructions   = true # Mine\n",
        "[skills]\ninclude_instructions = false\n",
        "skills.include_instructions = true\n",
        '[[skills.config]]\nname = "a"\n[b]\n# Split\n[[skills.config]]\nname = "b"\n',
        'developer_instructions = "Be \\"brief\\"." # Mine\n',
        "developer_instructions = '''\nIt's\n[skills]\n'''\n",
        'developer_instructions = ""\n',
    ],
)
def test_any_config_is_edited_and_given_back(home, monkeypatch, text):
    hidden, restored = _edit(home, monkeypatch, text)
    values, before = tomlkit.parse(hidden).unwrap(), tomlkit.parse(text).unwrap()
    assert values["skills"]["include_instructions"] is False
    assert values["developer_instructions"] == before.get("developer_instructions", "") + FALLBACK
    assert hidden.count("#") == text.count("#")
    assert restored == text


def test_uninstall_keeps_what_was_added_since(home, monkeypatch):
    text, added = 'model = "a"\n\n[tui]\nx = 1\n', "\n# Mine\n[projects.p]\ny = 1\n"
    assert _edit(home, monkeypatch, text, lambda text: text + added)[1] == text + added


@pytest.mark.parametrize(
    ("name", "text"), [("config.toml", "a = 1\nb = = 2\n"), ("hooks.json", '{\n"hooks": {,}}')]
)
def test_a_broken_file_is_refused_with_its_line(home, name, text):
    codex.seed_library(home, home.path / ".codex/skill-tools")
    home.write(f".codex/{name}", text)
    before = snapshot(home.path)
    done = run_install(home, "--for", "codex")
    assert done.returncode == 1
    assert name in done.stderr
    assert "line 2" in done.stderr
    assert snapshot(home.path) == before


@pytest.mark.parametrize(
    ("name", "codec"),
    [("hooks.json", "utf-8-sig"), ("hooks.json", "utf-16"), ("config.toml", "latin-1")],
)
def test_a_file_in_an_encoding_that_codex_cannot_read_is_refused(home, name, codec):
    codex.seed_library(home, home.path / ".codex/skill-tools")
    hooks = home.write(".codex/hooks.json", {"hooks": {"SessionStart": [THEIRS]}})
    assert codex.hooks(home)
    text = hooks.read_text() if name == "hooks.json" else "# Caf\xe9\n"
    home.write(f".codex/{name}", text.encode(codec))
    assert not codex.hooks(home)

    done = run_install(home, "--for", "codex")
    assert done.returncode == 1
    assert name in done.stderr
    assert "Save it as UTF-8" in done.stderr


def test_linked_files_and_other_hooks_keep_their_bytes_and_their_trust(home):
    config = home.write("dotfiles/config.toml", "# Mine\n")
    hooks = home.write("dotfiles/hooks.json", json.dumps({"hooks": {"SessionStart": [THEIRS]}}))
    for path in (config, hooks):
        (home.path / ".codex" / path.name).symlink_to(path)
    codex.trust(home)
    config.write_text(config.read_text() + "# The end\n")
    originals = config.read_bytes(), hooks.read_bytes()

    codex.install(home)
    # Any change to these definitions would make every user trust the hooks again.
    hashes = " ".join(hook["currentHash"][7:15] for hook in codex.hooks(home))
    assert hashes == "e48155ac 696abd07 a1599f60 3d2a65a3 32d401de"
    codex.trust(home, "sessionStart", "userPromptSubmit", "postToolUse")
    assert "/hooks" in codex.install(home).stdout
    assert "include_instructions" not in config.read_text()
    codex.trust(home)
    assert "+include_instructions = false" in codex.install(home, "--dry-run").stdout
    assert "include_instructions" not in config.read_text()
    uninstall(home, "--for", "codex")
    assert (config.read_bytes(), hooks.read_bytes()) == originals
    assert (home.path / ".codex/config.toml").is_symlink()


def test_uninstall_with_no_receipt_keeps_a_later_hook_trusted(home):
    codex.install_fully(home)
    home.merge_json(".codex/hooks.json", lambda file: file["hooks"]["SessionStart"].append(THEIRS))
    codex.trust(home)
    (home.path / ".codex/skill-tools/receipt.json").unlink()
    shutil.rmtree(home.path / ".local/state")
    uninstall(home, "--for", "codex")
    assert [(hook["command"], hook["trustStatus"]) for hook in codex.hooks(home)] == [
        ("true", "trusted")
    ]
    text = (home.path / ".codex/config.toml").read_text()
    assert (text.count("trusted_hash"), "instructions" in text) == (1, False)
