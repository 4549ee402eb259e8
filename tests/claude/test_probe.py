import json
import os
import select
import socket

import pytest

from tests.support.claude import UNCAPPED, binary, claude, older_binary
from tests.support.transcripts import append, listing_record
from tss.agents.claude.probe import ask_cli
from tss.common.errors import TssError
from tss.store import cache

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
    assert set(offered) == set(listed["names"])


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


def test_a_cli_that_hangs_is_stopped(home):
    with pytest.raises(TssError, match="no answer"):
        ask_cli(stand_in(home, "sleep 600"), time_limit_s=0.2)


@pytest.mark.parametrize(
    ("script", "note"), [(None, "not on PATH"), ("exit 1", "no list of commands")]
)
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
        assert not cache.rebuild_is_due(home.place)
        return len((home.root / "runs").read_text())

    stand_in(home, script)
    assert [runs_after_a_rebuild(), runs_after_a_rebuild()] == [1, 1]
    stand_in(home, script + " # upgraded")
    assert cache.rebuild_is_due(home.place)
    assert runs_after_a_rebuild() == 2
    append(home, "s", listing_record(home, {"init": "…"}, version="9.0.0"))  # Behind a shim.
    assert [runs_after_a_rebuild(), runs_after_a_rebuild()] == [3, 3]
