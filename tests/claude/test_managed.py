"""An organisation's settings. The expected values for files are those of the real CLI."""

import json
import plistlib
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from tss.agents.claude import managed, settings
from tss.agents.claude.discovery import discover
from tss.agents.claude.paths import here
from tss.agents.claude.restrictions import hook_bans

FILE = "managed/managed-settings.json"


@pytest.fixture(autouse=True)
def _policy_folders(home, monkeypatch):
    monkeypatch.setattr(settings, "managed_dir", lambda: str(home.path / "managed"))
    monkeypatch.setattr(managed, "PREFERENCES_FOLDER", str(home.path / "profiles"))


def set_registry(monkeypatch, **hives):
    def open_key(hive, key):
        if hive not in hives or key != r"SOFTWARE\Policies\ClaudeCode":
            raise FileNotFoundError
        return nullcontext({"Settings": json.dumps(hives[hive])})

    winreg = SimpleNamespace(HKEY_LOCAL_MACHINE="machine", HKEY_CURRENT_USER="user")
    winreg.OpenKey, winreg.QueryValueEx = open_key, lambda key, name: (key[name], 1)
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(managed, "sys", SimpleNamespace(platform="win32"))


def offered(home):
    return {skill.name for skill in discover(home.place).skills if skill.offered}


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ({"model": 3, "skillOverrides": {"mine": "off"}}, {"kit:s", "own:s"}),
        ({"skillOverrides": {"mine": "off", "x": "bad"}}, {"mine", "kit:s", "own:s"}),
        ({"permissions": {"deny": ["Skill"], "defaultMode": "bad"}}, set()),
        ({"enabledPlugins": {"kit@shop": False, "x@y": 3}}, {"mine", "own:s"}),
        ({"strictPluginOnlyCustomization": "skills"}, {"kit:s"}),
        ({"strictKnownMarketplaces": []}, {"mine"}),
        ({"strictKnownMarketplaces": [{"source": "skills-dir"}]}, {"mine", "own:s"}),
        ({"blockedMarketplaces": [{"source": "skills-dir"}]}, {"mine", "kit:s"}),
        (
            {"strictKnownMarketplaces": [{"source": "pathPattern", "pathPattern": "shop$"}]},
            {"mine", "kit:s"},
        ),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_policy_holds_apart_from_its_bad_values(home, policy, expected):
    home.skill("mine", "Text")
    home.skill("s", "Text", under=home.plugin("kit"))
    home.write(".claude/skills/own/.claude-plugin/plugin.json", {"name": "own"})
    home.skill("s", "Text", under=".claude/skills/own/skills")
    home.write(FILE, policy)
    assert offered(home) == expected


@pytest.mark.parametrize(
    ("policy", "banned"),
    [
        ({"allowManagedHooksOnly": True, "model": 3}, True),
        ({"allowManagedHooksOnly": "yes"}, True),
        ({"allowManagedHooksOnly": "false"}, False),
        ({"disableAllHooks": "true"}, False),
        ({"strictPluginOnlyCustomization": ["hooks", "unknown"]}, True),
        ({"strictPluginOnlyCustomization": ["skills"]}, False),
    ],
    ids=str,
)
def test_which_policies_ban_hooks(home, policy, banned):
    home.write(FILE, policy)
    assert bool(hook_bans(settings.read_layers(home.place))) == banned


def test_a_policy_can_void_the_users_deny_rules(home):
    home.skill("mine", "Text")
    home.write(home.settings, {"permissions": {"deny": ["Skill"]}})
    home.write(FILE, {"allowManagedPermissionRulesOnly": True})
    assert offered(home) == {"mine"}


def test_the_highest_source_that_sets_anything_is_the_only_one(home, monkeypatch):
    def models():
        return [layer.values["model"] for layer in settings.read_layers(here())]

    set_registry(monkeypatch, user={"model": "user's registry"})
    home.write(FILE, {})
    assert models() == ["user's registry"]
    home.write(FILE, {"model": "file"})
    home.write("managed/managed-settings.d/10.json", {"model": "drop-in"})
    assert models() == ["file", "drop-in"]
    set_registry(monkeypatch, machine={"model": "registry"}, user={"model": "user's registry"})
    assert models() == ["registry"]
    home.write(".claude/remote-settings.json", {"model": "server"})
    assert models() == ["server"]
    merging = {"model": "server", "managedSourcesBehavior": "merge"}
    home.write(".claude/remote-settings.json", merging)
    assert models() == ["file", "drop-in", "registry", "server"]
    monkeypatch.setenv("CLAUDE_CODE_USE_BEDROCK", "1")
    assert models() == ["registry"]


@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY])
def test_a_macos_profile_is_read_and_the_users_beats_the_devices(home, monkeypatch, form):
    monkeypatch.setenv("LOGNAME", "me")
    name = "com.anthropic.claudecode.plist"
    home.write(f"profiles/{name}", plistlib.dumps({"allowManagedHooksOnly": True}, fmt=form))
    assert hook_bans(settings.read_layers(home.place))
    home.write(f"profiles/me/{name}", plistlib.dumps({"model": "opus"}, fmt=form))
    assert not hook_bans(settings.read_layers(home.place))
    home.write(f"profiles/me/{name}", "<plist><dict>")
    [layer] = settings.read_layers(home.place)
    assert "not a property list" in layer.rejected
