import json
import os
import select
import socket

import pytest

from tests.support.claude import UNCAPPED, binary, claude, older_binary
from tss.agents.claude.scan import fileless
from tss.agents.claude.stock import MODEL_ONLY_BUILTINS
from tss.store.index_file import Index

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in CLIs are shell scripts")


def stand_in(home, script):
    path = home.programs / "claude"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def test_a_new_home_finds_a_builtin_with_its_full_description(home):
    home.add_program("claude", binary())
    best = home.results("configure hooks in settings.json")[0]
    assert (best["name"], best["source"], best["path"]) == ("update-config", "builtin", None)
    offered = home.names("--list")
    listed = claude(home, args=["--settings", UNCAPPED]).listing_records[0]
    assert f"- update-config: {best['description']}\n" in listed["content"]
    assert set(offered) == set(listed["names"]) - MODEL_ONLY_BUILTINS  # Only a listing has those.


def test_it_gets_no_prompt_and_none_of_the_users_settings_or_variables(home):
    hook = {"type": "command", "command": f"touch '{home.path}/fired'"}
    home.write(".claude/settings.json", {"hooks": {"SessionStart": [{"hooks": [hook]}]}})
    stand_in(home, f"env > '{home.root}/seen'; exec '{binary()}' \"$@\"")
    home.tss("index", env={"ANTHROPIC_AUTH_TOKEN": "users-token", "CLAUDE_CODE_USE_BEDROCK": "1"})
    assert "update-config" in home.names("--list")
    assert not (home.path / "fired").exists()
    seen = (home.root / "seen").read_text()
    assert not any(text in seen for text in ("users-token", "BEDROCK", str(home.path)))


@pytest.mark.parametrize("cli", [binary, older_binary])
def test_a_gateway_that_tss_cannot_see_gets_no_connection(home, cli):
    with socket.create_server(("127.0.0.1", 0)) as gateway:
        url = f"http://127.0.0.1:{gateway.getsockname()[1]}"
        stand_in(home, f"ANTHROPIC_BASE_URL={url} ANTHROPIC_API_KEY=dummy exec '{cli()}' \"$@\"")
        assert "update-config" in home.names("--list")
        assert not select.select([gateway], [], [], 0)[0]


def test_a_cli_that_hangs_is_stopped(home, monkeypatch):
    monkeypatch.setattr(fileless, "TIME_LIMIT_S", 0.2)
    stand_in(home, "sleep 600")
    [note] = fileless.recall(home.place, Index())
    assert "did not list" in note


@pytest.mark.parametrize(("script", "note"), [(None, "not on PATH"), ("exit 1", "did not list")])
def test_without_an_answer_the_rebuild_carries_on_and_says_so(home, script, note):
    home.skill("mine", "The user's own.")
    if script:
        stand_in(home, script)
    built = json.loads(home.tss("index", "--json").stdout)
    assert built["skills"] == 1
    assert note in built["notes"][0]


def test_the_cli_is_asked_again_only_when_it_has_changed(home):
    script = f"echo >> '{home.root}/runs'; exec '{binary()}' \"$@\""

    def runs_after_a_rebuild():
        home.tss("index")
        return len((home.root / "runs").read_text())

    stand_in(home, script)
    assert [runs_after_a_rebuild(), runs_after_a_rebuild()] == [1, 1]
    stand_in(home, script + " # upgraded")
    assert runs_after_a_rebuild() == 2
