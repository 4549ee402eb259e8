import json
import os
import shlex
import shutil
import time

import pytest

from tests.support.claude import MODEL_1M, binary, claude
from tests.support.installed import install, snapshot
from tests.support.scripted_api import ScriptedApi, call
from tests.support.shelf import fill
from tests.support.terminal import on_terminal

MV = shutil.which("mv")  # Before the tests' own PATH is in force.


def report(home):
    return json.loads(home.tss("stats", "--unused", "--json").stdout)


def names(rows):
    return [row["name"] for row in rows]


def days_ago(days):
    return {"usageCount": 2, "lastUsedAt": int(time.time() - days * 86400) * 1000}


def agent(home, path, name, extra=""):
    home.write(path, f"---\nname: {name}\ndescription: {'Reviews. ' * 50}\n{extra}---\nReview.")


@pytest.fixture
def _collection(home):
    for plugin, words in (("big", 30), ("small", 1), ("stale", 20), ("daily", 40)):
        home.skill("work", "Word. " * words, under=home.plugin(plugin))
    agent(home, "shop/small/agents/reviewer.md", "reviewer")
    home.write("shop/big/.mcp.json", {"mcpServers": {}})
    home.skill("a-skill-of-my-own-whose-name-is-too-long-for-any-column-here", "Mine.")
    home.skill("costs-nothing", "Text.", extra="disable-model-invocation: true")
    usage = {"stale:work": days_ago(45), "daily:work": days_ago(1)}
    home.write(".claude.json", {"skillUsage": usage, "firstStartTime": "2026-01-05T10:00:00.000Z"})


@pytest.mark.usefixtures("_collection")
def test_the_unused_come_by_cost_with_their_subagents_counted_in_and_nothing_changes(home):
    before = snapshot(home.path)
    found = report(home)
    small, big, stale, own = found["unused"]
    assert names([small, big, stale]) + names(found["in_use"]) == ["small", "big", "stale", "daily"]
    assert (small["subagents"], small["skill_chars"]) == (1, len("- small:work: Word.\n"))
    assert small["chars"] == small["skill_chars"] + small["subagent_chars"]
    assert (big["last_used"], big["other_parts"]) == (None, ["MCP servers"])
    assert stale["last_used"] == time.strftime("%F", time.gmtime(time.time() - 45 * 86400))
    assert (own["kind"], found["evidence"]["counts_since"]) == ("skill", "2026-01-05")
    after = snapshot(home.path)
    assert {k: v for k, v in after.items() if not k.startswith(str(home.tools))} == before


@pytest.mark.usefixtures("_collection")
def test_the_screen_fits_80_columns_but_for_commands_and_says_how_good_the_evidence_is(home):
    options = {"env": {"NO_COLOR": "1"}, "capture": ["stderr"]}
    lines = on_terminal(home, "stats", "--unused", **options).screen.splitlines()
    assert max(len(line) for line in lines if not line.startswith(("  mkdir", "  tss"))) <= 80
    assert "  claude plugin disable --scope user big@shop" in lines
    assert "0 conversations" in " ".join(lines)
    assert "2026-01-05" in " ".join(lines)


def test_two_mutes_leave_only_what_is_used_in_view_and_a_search_finds_the_rest(home):
    def listed():
        return claude(home, args=("--model", MODEL_1M)).requests[0].listings[0]

    used, *rest = fill(home, 270, plugins=6)
    for name in ("mine", "helper", "it's [odd]"):
        home.skill(name, f"Text of {name}.")
    home.skill("ours", "The team's.", under="proj/.claude/skills")
    install(home)
    read = call("Read", file_path=str(home.config / "skills/helper/SKILL.md"))
    claude(home, "Go.", call("Skill", skill=used), read)

    text = home.tss("stats", "--unused").stdout
    commands = [line for line in text.splitlines() if line.startswith("  ")]
    assert shlex.split(commands[0]) == ["tss", "mute", *sorted(n for n in rest if "pack-0:" in n)]
    assert not any(word in line for line in commands[2:] for word in ("ours", "helper"))
    path = f"{home.tools / 'bin'}{os.pathsep}{home.env['PATH']}"
    assert home.run("sh", "-ec", "\n".join(commands[:2]), env={"PATH": path}).returncode == 0
    assert "tss mute" not in home.tss("stats", "--unused").stdout

    listing = listed()
    assert all(f"- {name}: " in listing for name in (used, "helper"))
    assert listing.count("pack-") == 1
    assert not any(f"- {name}" in listing for name in ("mine", "ours", "it's"))
    best = home.results("terraform audit")[0]
    assert (best["name"].startswith("pack-1:terraform-audit"), best["muted"]) == (True, True)
    home.tss("unmute", "pack-1:terraform-audit")
    assert "terraform-audit" in listed()


def test_with_nothing_installed_there_is_nothing_to_switch_off(home):
    assert "no plugins or skills" in home.tss("stats", "--unused").stdout


def test_running_a_subagent_is_a_use_of_its_plugin_and_of_the_skills_it_preloads(home):
    for plugin in ("used", "idle"):
        home.plugin(plugin)
        agent(home, f"shop/{plugin}/agents/reviewer.md", "reviewer", "skills: style\n")
    home.skill("style", "Our style.")
    turn = call("Agent", subagent_type="used:reviewer", description="Review", prompt="Go.")
    request = claude(home, "Review this.", turn).requests[0].text
    line = next(line for line in request.splitlines() if line.startswith("- idle:reviewer"))
    found = report(home)
    assert (names(found["unused"]), names(found["in_use"])) == (["idle"], ["used", "style"])
    assert found["unused"][0]["subagent_chars"] == len(line) + 1
    (home.path / ".claude.json").unlink()
    assert names(report(home)["in_use"]) == ["used", "style"]


@pytest.mark.skipif(os.name == "nt", reason="the commands for skills are POSIX")
def test_each_command_switches_off_its_own_row_in_the_real_cli(home):
    for plugin in ("plain", "team", "base", "needy", "kept"):
        home.skill("work", "Text.", under=home.plugin(plugin))
    home.write("shop/needy/.claude-plugin/plugin.json", {"name": "needy", "dependencies": ["base"]})
    home.merge_json(".claude/settings.json", lambda all_: all_["enabledPlugins"].pop("team@shop"))
    shared = home.write("proj/.claude/settings.json", {"enabledPlugins": {"team@shop": True}})
    home.skill("bundle", "Text.")
    home.write(".claude/skills/bundle/.claude-plugin/plugin.json", {"name": "bundle"})
    for name in ("mine", "it's $(touch x) *", "-rf"):
        home.skill(name, "Text.")
    home.skill("ours", "Text.", under="proj/.claude/skills")
    home.write(".claude/commands/git/tidy.md", "Tidy up.")
    linked = home.skill("linked", "Text.", under=".agents/skills")
    (home.config / "skills" / "linked").symlink_to("../../.agents/skills/linked")
    home.write(".claude.json", {"skillUsage": {"kept:work": days_ago(1)}})
    home.add_program("claude", binary())
    home.add_program("mv", MV)
    before = set(claude(home).listing_records[0]["names"])

    unused = sorted(report(home)["unused"], key=lambda row: len(row["needed_by"]))
    assert (unused[-1]["name"], unused[-1]["needed_by"]) == ("base", ["needy"])
    assert [row["name"] for row in unused if not row["command"]] == ["ours"]  # It is the team's.
    script = "\n".join(["set -e", *(row["command"] for row in unused if row["command"])])
    with ScriptedApi(()) as api:
        env = {"ANTHROPIC_BASE_URL": api.url, "ANTHROPIC_API_KEY": "dummy"}
        env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        done = home.run("sh", "-c", script, env=env)
    assert done.returncode == 0, done.stdout + done.stderr

    assert before - set(claude(home).listing_records[0]["names"]) == {
        *("plain:work", "team:work", "base:work", "needy:work", "bundle"),
        *("mine", "it's $(touch x) *", "-rf", "git:tidy", "linked"),
    }
    assert names(report(home)["unused"]) == ["ours"]
    assert json.loads(shared.read_text()) == {"enabledPlugins": {"team@shop": True}}
    assert linked.exists()
    assert not (home.cwd / "x").exists()


def test_the_setting_switches_a_skill_off_in_the_real_cli(home):
    home.skill("café", "Text.")
    home.write(".claude/settings.json", f"{{{report(home)['unused'][0]['setting']}}}")
    assert "café" not in claude(home).listing_records[0]["names"]


def test_the_plugins_own_stub_is_nothing_to_put_away(home):
    home.skill("tss", "Search the skills.", under=home.plugin("tss"))
    found = report(home)
    assert (found["unused"], found["mute_unused_command"]) == ([], None)
