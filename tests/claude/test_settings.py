import plistlib
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from tests.claude.oracle import discover
from tss.agents.claude.scan import settings
from tss.agents.claude.scan.restrictions import hook_bans

POLICY = "managed/managed-settings.json"


@pytest.fixture(autouse=True)
def _managed_folder(home, monkeypatch):
    monkeypatch.setattr(settings, "managed_dir", lambda: str(home.path / "managed"))


def offered(home):
    return {skill.name for skill in discover(home.place).skills if skill.offered}


def test_a_value_that_a_newer_claude_code_accepts_changes_nothing(home):
    home.skill("s", "Text", under=home.plugin("kit"))
    home.merge_json(home.settings, lambda values: values.update(tui="a-future-value", new=[1]))
    assert home.names("--list") == ["kit:s"]


@pytest.mark.parametrize("junk", [None, 1, "Skill", [[]], {"deny": "Skill", "mine": []}], ids=repr)
def test_a_value_of_the_wrong_type_counts_as_absent(home, junk):
    home.skill("mine", "Text")
    keys = "enabledPlugins skillOverrides permissions env agent extraKnownMarketplaces"
    keys += " strictPluginOnlyCustomization strictKnownMarketplaces disableBundledSkills"
    home.write(POLICY, dict.fromkeys(keys.split(), junk))
    assert offered(home) == {"mine"}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", ""),
        (b'\xef\xbb\xbf{"a": 1}', ""),
        (b"\xff\xfe" + "{}".encode("utf-16-le"), ""),
        (b'{"a": "caf\xe9"}', ""),
        (b"\xfe\xff" + "{}".encode("utf-16-be"), "big-endian"),
        ("{}".encode("utf-16-le"), "without a byte order mark"),
        ("{}".encode("utf-32"), "UTF-32"),
        (b'{\n"a": 1 // why\n}', "line 2"),
        (b"[]", "not a JSON object"),
        (b'{"skillListingBudgetFraction": 0}', "above 0"),
    ],
)
def test_which_files_claude_code_can_read(home, content, reason):
    home.write(home.settings, content)
    [layer] = settings.read_layers(home.place)
    assert reason in layer.rejected
    assert bool(reason) == bool(layer.rejected)


def test_layers_come_lowest_first_and_the_managed_ones_are_named(home):
    home.write("proj/.git/HEAD", "")
    own = [".claude/settings.json", "proj/sub/.claude/settings.json"]
    own += ["proj/sub/.claude/settings.local.json", "proj/.claude/settings.local.json"]
    managed = [POLICY, "managed/managed-settings.d/10.json", ".claude/remote-settings.json"]
    paths = [str(home.write(file, {"model": file})) for file in own + managed]
    home.write("proj/.claude/settings.json", {"model": "a parent's"})
    layers = settings.read_layers(home.place.moved(cwd=str(home.cwd / "sub")))
    assert [layer.path for layer in layers] == paths
    assert [layer.path for layer in settings.policies(layers)] == paths[len(own) :]


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ({"skillListingMaxDescChars": 0, "skillOverrides": {"mine": "off"}}, {"kit:s", "own:s"}),
        ({"permissions": {"deny": ["Skill"]}}, set()),
        ({"enabledPlugins": {"kit@shop": False}}, {"mine", "own:s"}),
        ({"strictPluginOnlyCustomization": ["skills"]}, {"kit:s"}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_policy_decides_what_loads(home, policy, expected):
    home.skill("mine", "Text")
    home.skill("s", "Text", under=home.plugin("kit"))
    home.write(".claude/skills/own/.claude-plugin/plugin.json", {"name": "own"})
    home.skill("s", "Text", under=".claude/skills/own/skills")
    home.write(POLICY, policy)
    assert offered(home) == expected


@pytest.mark.parametrize(
    ("policy", "banned"),
    [
        ({"allowManagedHooksOnly": True}, True),
        ({"disableAllHooks": False}, False),
        ({"strictPluginOnlyCustomization": ["hooks", "unknown"]}, True),
        ({"strictPluginOnlyCustomization": ["skills"]}, False),
    ],
    ids=str,
)
def test_which_policies_ban_hooks(home, policy, banned):
    home.write(POLICY, policy)
    assert bool(hook_bans(settings.read_layers(home.place))) == banned


def test_a_policy_can_void_the_users_deny_rules(home):
    home.skill("mine", "Text")
    home.write(home.settings, {"permissions": {"deny": ["Skill"]}})
    home.write(POLICY, {"allowManagedPermissionRulesOnly": True})
    assert offered(home) == {"mine"}


def test_the_windows_registry_is_read(home, monkeypatch):
    def open_key(hive, key):
        if (hive, key) != ("machine", r"SOFTWARE\Policies\ClaudeCode"):
            raise FileNotFoundError
        return nullcontext({"Settings": '{"allowManagedHooksOnly": true}'})

    winreg = SimpleNamespace(HKEY_LOCAL_MACHINE="machine", HKEY_CURRENT_USER="user")
    winreg.OpenKey, winreg.QueryValueEx = open_key, lambda key, name: (key[name], 1)
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform="win32"))
    assert hook_bans(settings.read_layers(home.place))


def test_a_macos_profile_is_read(home, monkeypatch):
    profile = home.write("profile", plistlib.dumps({"allowManagedHooksOnly": True}))
    monkeypatch.setattr(settings, "MACOS_PROFILE", str(profile))
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform="darwin"))
    assert hook_bans(settings.read_layers(home.place))
    profile.write_text("<plist><dict>")
    [layer] = settings.read_layers(home.place)
    assert "property list" in layer.rejected
