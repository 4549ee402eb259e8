import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.claude.oracle import entries, pinned_only, run_uncapped
from tss.agents.claude import settings as host
from tss.agents.claude.managed import Document
from tss.agents.claude.settings_schema import RULES, faults

VOID = [
    {"skillListingMaxDescChars": 1.5},
    {"skillListingBudgetFraction": 2},
    {"model": None},
    {"cleanupPeriodDays": 0},
    {"skillOverrides": {"pdf": "hidden"}},
    {"enabledPlugins": {"kit@shop": "true"}},
    {"permissions": {"deny": "Skill"}},
    {"permissions": {"defaultMode": "always"}},
    {"statusLine": {"type": "command"}},
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}},
    {"hooks": {"PermissionRequest": {}}},
]
FORGIVEN = {
    "theme": 1,
    "effortLevel": [],
    "unknown": None,
    "skillListingBudgetFraction": 1,
    "cleanupPeriodDays": 30.0,
    "attribution": False,
    "env": {"NUMBER": 1},
    "permissions": {"allow": [1, None]},
    "hooks": {"Stop": 1, "SessionStart": [{"hooks": 1}], "PreToolUse": None},
}


def host_obeys(home, values):
    """Whether the real CLI acts on a settings file that also holds `values`."""
    home.skill("probe", "Hidden if the file counts")
    overrides = {"probe": "off", **values.get("skillOverrides", {})}
    home.write(home.settings, {**values, "skillOverrides": overrides})
    return "probe" not in entries(run_uncapped(home))


@pytest.mark.parametrize("values", VOID, ids=json.dumps)
def test_a_wrong_value_voids_the_file_and_is_named(values):
    assert f"`{next(iter(values))}" in str(faults(values)[0])


def test_other_wrong_values_are_forgiven():
    assert faults(FORGIVEN) == []


@pinned_only
@pytest.mark.parametrize("values", [*VOID, FORGIVEN], ids=json.dumps)
def test_the_real_cli_voids_the_same_files(home, values):
    assert host_obeys(home, values) == (not faults(values))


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
        (b'{"a": NaN}', "not valid JSON"),
        (b"[]", "not a JSON object"),
    ],
)
def test_which_files_the_host_can_read(home, content, reason):
    home.write(home.settings, content)
    [layer] = host.read_layers(home.place)
    assert reason in layer.rejected
    assert bool(reason) == bool(layer.rejected)


def test_layers_come_lowest_first_and_a_void_one_sets_nothing(home, monkeypatch):
    monkeypatch.setattr(host, "managed_dir", lambda: str(home.path / "managed"))
    home.write("proj/.git/HEAD", "")
    files = [
        ".claude/settings.json",
        "proj/sub/.claude/settings.json",
        "proj/sub/.claude/settings.local.json",
        "proj/.claude/settings.local.json",
        "managed/managed-settings.json",
        "managed/managed-settings.d/10-team.json",
    ]
    for file in [*files, "proj/.claude/settings.json"]:
        home.write(file, {"model": file})
    home.write(files[1], {"language": "French", "env": 1})
    layers = host.read_layers(home.place.moved(cwd=str(home.cwd / "sub")))
    assert [layer.path for layer in layers] == [str(home.path / file) for file in files]
    assert host.effective(layers, "model") == (files[-1], layers[-1])
    assert host.effective(layers, "language") == (None, None)


def test_the_home_folder_is_not_a_project_as_well(home):
    home.write(home.settings, {})
    assert [layer.scope for layer in host.read_layers(home.place.moved(cwd=str(home.path)))] == [
        "user"
    ]


MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
keys = st.sampled_from([*RULES, *["hooks", "permissions", "PreToolUse", "type", "deny"] * 20])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
    max_leaves=6,
)
documents = st.dictionaries(keys, values, max_size=2).map(lambda value: json.dumps(value).encode())


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([b"", *MARKS]), st.binary() | documents)
def test_any_bytes_are_taken_whole_or_not_at_all_unless_they_are_managed(mark, rest):
    content = mark + rest
    layer = host.layer_of("user", Document("", content))
    text = content.decode(json.detect_encoding(content), "replace")
    assert layer.values == ({} if layer.rejected or not text.strip() else json.loads(text))
    assert faults(host.layer_of("managed", Document("", content)).values) == []


def test_a_stray_byte_does_not_change_the_names_around_it(home):
    home.skill("café", "Text")
    home.skill("other", "Text")
    home.write(home.settings, b'{"note": "\xe9", "skillOverrides": {"caf\xc3\xa9": "off"}}')
    assert home.names("--list") == ["other"]


@pytest.mark.parametrize(
    ("key", "name"), [("skillOverrides", "my-skill"), ("enabledPlugins", "a.b@c")]
)
def test_install_gives_the_line_and_column_of_a_bad_value(home, key, name):
    home.write(home.settings, f'{{\n"{key}": {{\n  "{name}":\n    3\n}}}}')
    done = home.tss("install")
    assert done.returncode == 1
    assert f"line 4, column 5: `{key}.{name}` must be" in " ".join(done.stderr.split())
