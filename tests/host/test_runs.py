"""Flags, variables and trust change which skills and subagents load. The real CLI is the judge."""

import json

import pytest

from tests.host.oracle import pinned_only
from tests.support.claude import claude
from tests.support.scripted_api import call
from tss.host.discovery import discover
from tss.host.launch import Launch
from tss.host.place import Place

pytestmark = pinned_only

BUILTIN_AGENTS = {"claude", "Explore", "general-purpose", "Plan", "statusline-setup"}


def write_agent(home, path, name, extra=""):
    home.write(path, f"---\nname: {name}\ndescription: From {path}\n{extra}\n---\nHelp.\n")


def write_plugin(home, root, name, **manifest):
    home.write(f"{root}/.claude-plugin/plugin.json", {"name": name, **manifest})
    home.skill("t-" + root.replace("/", "-").strip("."), "Text", under=f"{root}/skills")


@pytest.fixture
def furnished(home):
    """One of everything. Every name has `t-` in it, which no built-in's starts with."""
    for folder, who in ((".claude", "user"), ("proj/.claude", "proj"), ("extra/.claude", "added")):
        home.skill(f"t-{who}", "Text", under=f"{folder}/skills")
        home.write(f"{folder}/commands/t-{who}-command.md", "Text")
        write_agent(home, f"{folder}/agents/own.md", who, "tools: Read")
        write_agent(home, f"{folder}/agents/deep/shared.md", "shared")
    home.skill("t-installed", "Text", under=home.plugin("kit"))
    write_agent(home, "shop/kit/agents/sub/file.md", "named", "disallowedTools: Skill(x)")
    home.write("shop/kit/agents/bare.md", "No frontmatter.")
    home.write(".claude/agents/nameless.md", "---\ndescription: Text\n---\n")
    write_plugin(home, ".claude/skills/mine", "mine")
    write_plugin(home, "proj/.claude/skills/ours", "ours")
    write_plugin(home, "dev/one", "one", dependencies=["kit"])
    write_plugin(home, "dev/off", "off", defaultEnabled=False)
    write_plugin(home, "fork", "kit")
    home.skill("t-plain", "Text", under="no-manifest/skills")
    return home


def compare(home, monkeypatch, arguments=(), variables=None):
    """The skills that the CLI lists, once discovery has been held to its answer."""
    variables = {k: v.replace("{HOME}", str(home.path)) for k, v in (variables or {}).items()}
    run = claude(home, args=arguments, env=variables)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    found = discover(Place.here().moved(launch=Launch(arguments, str(home.cwd))))

    names = [name for record in run.listing_records for name in record["names"]]
    listed = {name for name in names if name.rpartition(":")[2].startswith("t-")}
    assert {skill.name for skill in found.skills if skill.offered} == listed
    tools = [tool["name"] for tool in run.requests[0]["tools"]]
    assert bool(found.skills_off) == ("Skill" not in tools)
    if "Agent" in tools:
        records = map(json.loads, run.transcript.read_bytes().splitlines())
        lines = [line for r in records for line in r.get("attachment", {}).get("addedLines", [])]
        theirs = {line for line in lines if "(Tools: " in line}
        theirs = {line for line in theirs if line[2:].partition(": ")[0] not in BUILTIN_AGENTS}
        assert {agent.line for agent in found.agents if agent.source != "builtin"} == theirs
    return listed


MORE = ("--add-dir", "../extra", "--plugin-dir", "../no-manifest")
AGENTS = '{"shared": {"description": "Flag", "prompt": "Go.", "disallowedTools": ["Skill"]}}'
RUNS = [
    MORE,
    (*MORE, "--setting-sources", "user"),
    (*MORE, "--setting-sources", "project,local"),
    (*MORE, "--restricted"),
    (*MORE, "--safe-mode"),
    ("--disable-slash-commands",),
    ("--tools", "Bash"),
    ("--disallowedTools", "Edit,Sk*"),
    ("--settings", '{"permissions": {"deny": ["Skill(*)"]}}'),
    ("--settings", '{"agent": "user"}'),
    ("--agents", AGENTS, "--agent", "shared"),
    ("--plugin-dir", "../dev", "--plugin-dir", "../no-manifest"),
    ("--plugin-dir", "../fork"),
    ("--plugin-dir", "../fork", "--settings", '{"enabledPlugins": {"kit@inline": false}}'),
    ("--project-config-root", "../extra"),
    ("--managed-settings", '{"strictPluginOnlyCustomization": true}', *MORE),
]


@pytest.mark.parametrize("arguments", RUNS, ids=" ".join)
def test_flags(furnished, monkeypatch, arguments):
    arguments = [word.replace("..", str(furnished.path)) for word in arguments]
    compare(furnished, monkeypatch, arguments)


@pytest.mark.parametrize(
    "variables",
    [
        {"CLAUDE_CODE_PLUGIN_DIRS": "{HOME}/dev/one:~/no-manifest:../fork"},
        {"CLAUDE_CODE_SAFE_MODE": "1"},
        {"CLAUDE_CODE_SIMPLE": "true"},
        {"CLAUDE_CODE_RESTRICTED": "1"},
        {"CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG": "1"},
    ],
    ids=str,
)
def test_variables(furnished, monkeypatch, variables):
    compare(furnished, monkeypatch, variables=variables)


def test_the_users_settings_may_set_a_variable_and_a_projects_may_not(furnished, monkeypatch):
    for file, folder in ((".claude", "no-manifest"), ("proj/.claude", "fork")):
        env = {"CLAUDE_CODE_PLUGIN_DIRS": f"~/{folder}"}
        furnished.merge_json(
            f"{file}/settings.json", lambda values, env=env: values.update(env=env)
        )
    assert {"no-manifest:t-plain", "kit:t-installed"} <= compare(furnished, monkeypatch)


def test_a_plugin_among_a_projects_skills_loads_once_it_is_trusted(furnished, monkeypatch):
    trust = {"projects": {furnished.cwd.as_posix(): {"hasTrustDialogAccepted": True}}}
    furnished.write(".claude.json", trust)
    assert any(name.startswith("ours:") for name in compare(furnished, monkeypatch))


def test_plugins_load_from_a_seed_and_doctor_agrees(home, monkeypatch):
    source = {"source": "github", "repo": "team/tools"}
    record = {"source": source, "installLocation": "/built/elsewhere", "lastUpdated": "2026-01-01"}
    home.write("seed/known_marketplaces.json", {"team": record})
    entries = [{"name": "a", "source": "./a", "version": "2.0.0"}, {"name": "b", "source": "./b"}]
    catalogue = {"name": "team", "owner": {"name": "Team"}, "plugins": entries}
    home.write("seed/marketplaces/team/.claude-plugin/marketplace.json", catalogue)
    for copy in ("a/1.0.0", "a/2.0.0", "b/f00d"):
        home.skill("t-" + copy[2], "Seeded text", under=f"seed/cache/team/{copy}/skills")
    home.write(home.settings, {"enabledPlugins": {"a@team": True, "b@team": True}})
    variables = {"CLAUDE_CODE_PLUGIN_SEED_DIR": f"{home.path}/none:{home.path}/seed"}

    assert sorted(home.names("seeded", env=variables)) == ["a:t-2", "b:t-f"]
    assert "plugin-not-loaded" not in home.tss("doctor", "--json", env=variables).stdout
    claude(home, env=variables)  # Its first run only registers the seed's marketplaces.
    assert compare(home, monkeypatch, variables=variables) == {"a:t-2", "b:t-f"}


def test_a_subagent_has_the_skill_tool_where_tss_expects_it(home):
    lines = ['tools: "*"', "tools: Read", 'tools: [Read, "Skill(x)"]', "disallowedTools: Skill(x)"]
    names = [f"agent-{number}" for number in range(len(lines))]
    for name, line in zip(names, lines):
        write_agent(home, f".claude/agents/{name}.md", name, line)
    names += sorted(BUILTIN_AGENTS)
    task = {"description": "Help", "prompt": "Go.", "run_in_background": False}
    turns = [
        turn for name in names for turn in (call("Agent", subagent_type=name, **task), "Done.")
    ]
    of_subagents = claude(home, "Go.", *turns).requests[1::2]
    expected = {agent.name: agent.has_skill_tool for agent in discover(home.place).agents}
    assert [expected[name] for name in names] == [
        "Skill" in [tool["name"] for tool in request["tools"]] for request in of_subagents
    ]
