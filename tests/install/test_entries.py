import json
from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tss.agents.claude import entries, hook_entry
from tss.agents.claude.entries import ALLOW_BASH, CAP, Claims, Wanted
from tss.install import jsontext

HOOK = "/home/me/.claude/skill-tools/bin/tss-hook"
THEIRS = {"type": "command", "command": "their-hook"}
NODE = {"type": "command", "command": 'node "/home/me/.claude/skill-tools/session-start.mjs"'}


def wanted(cap=1, listing=True, replaced=()):
    rules = {"allow": [ALLOW_BASH], "deny": [] if listing else ["Skill"]}
    return Wanted(cap, rules, hook_entry.groups(), replaced)


def add(text, claims, want):
    """The new text, and the claims as the next run reads them from the receipt."""
    text, claims = entries.add(text, claims, want)
    again, claims = entries.add(text, claims, want)
    assert again == text
    return text, entries.stored_claims(json.loads(json.dumps(asdict(claims))))


def installed(value, **options):
    text, claims = add(json.dumps(value), Claims(), wanted(**options))
    return json.loads(text), claims


def uninstalled(value, claims, **options):
    return json.loads(entries.remove(json.dumps(value, indent=2), claims, **options))


space = st.sampled_from(["", "", " ", "\n", "\n  ", "\r\n\t", " \n\n    "])


def container(brackets, items):
    @st.composite
    def build(draw):
        inside = ",".join(draw(space) + item + draw(space) for item in draw(items))
        return brackets[0] + (inside or draw(space)) + brackets[1]

    return build()


def array(item):
    return container("[]", st.lists(item, max_size=3))


def record(**members):
    """An object with any of these members, in any order, some of them twice."""
    choices = [
        st.tuples(st.just(f'"{k}"'), space, st.just(":"), space, v) for k, v in members.items()
    ]
    return container("{}", st.lists(st.one_of(choices).map("".join), max_size=5))


other = st.sampled_from(
    ["1e400", "1.10", "-0", "9" * 5000, '"é\\u00e9😀\u2028"', '"}],\\""', "null"]
)
rules = array(st.sampled_from([f'"{ALLOW_BASH}"', '"Skill"', '"Read(./ü)"']))
groups = array(array(st.just(json.dumps(THEIRS))).map(lambda hooks: f'{{"hooks":{hooks}}}'))
document = st.tuples(
    space,
    record(
        skillListingMaxDescChars=st.sampled_from(["1", "1.0", "60", "2e2"]),
        permissions=record(allow=rules, deny=rules, other=other),
        hooks=record(SessionStart=groups, PostToolUse=groups, Stop=groups),
        other=other,
    ),
    space,
).map("".join)
installs = st.lists(
    st.builds(wanted, st.sampled_from([1, 60, 7, None]), st.booleans()), min_size=1, max_size=3
)


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.one_of(st.none(), space, document, document, document), installs)
def test_any_installs_then_uninstall_return_the_same_text(original, installs):
    text, claims = original, Claims()
    for want in installs:
        text, claims = add(text, claims, want)
        values = jsontext.loads(text)
        assert want.cap in (None, values.get(CAP))
        assert entries.our_hooks(values).keys() == want.groups.keys()
        for kind, listed in want.rules.items():
            assert set(listed) <= set(entries.rules_in(values, kind))
        assert add(text, claims, want) == (text, claims)
    assert entries.remove(text, claims) == original


def test_uninstall_keeps_a_hook_that_shares_our_group():
    value, claims = installed({})
    value["hooks"]["SessionStart"][0]["hooks"].append(THEIRS)
    assert uninstalled(value, claims) == {"hooks": {"SessionStart": [{"hooks": [THEIRS]}]}}


def test_uninstall_keeps_edits_made_since():
    value, claims = installed({CAP: 200})
    value["permissions"]["allow"].insert(0, "Read")
    value["model"] = "opus"
    assert uninstalled(value, claims) == {
        CAP: 200,
        "permissions": {"allow": ["Read"]},
        "model": "opus",
    }


def test_a_cap_set_by_hand_since_is_the_users():
    value, claims = installed({CAP: 200})
    value[CAP] = 40
    assert uninstalled(value, claims) == {CAP: 40}
    text, claims = add(json.dumps(value), claims, wanted())
    assert uninstalled(json.loads(text), claims) == {CAP: 40}


def test_keep_cap_keeps_nothing_else():
    assert uninstalled(*installed({CAP: 200}, listing=False), keep_cap=True) == {CAP: 1}


def test_rules_that_the_user_had_already_are_never_removed():
    theirs = {"permissions": {"allow": [ALLOW_BASH], "deny": ["Skill"]}}
    value, claims = installed(theirs, listing=False)
    text, claims = add(json.dumps(value), claims, wanted(listing=True))
    assert json.loads(text)["permissions"] == theirs["permissions"]
    assert uninstalled(json.loads(text), claims) == theirs


def test_listing_takes_back_our_deny_rule():
    value, claims = installed({}, listing=False)
    assert value["permissions"]["deny"] == ["Skill"]
    text, _ = add(json.dumps(value), claims, wanted(listing=True))
    assert json.loads(text) == installed({})[0]


@pytest.mark.parametrize(
    "handler",
    [
        {"command": HOOK, "args": []},
        {"command": '"$HOME/.claude/skill-tools/bin/tss-hook"'},
        {
            "command": "C:\\python.exe",
            "args": ["-I", "-S", "-c", "x", "C:\\skill-tools\\bin\\tss-hook.py"],
        },
    ],
)
def test_entries_that_name_a_path_are_replaced_not_doubled(handler):
    value, _ = installed({"hooks": {"SessionStart": [{"hooks": [{"type": "command", **handler}]}]}})
    assert len(value["hooks"]["SessionStart"]) == 1
    assert value["hooks"]["SessionStart"] == [hook_entry.groups()["SessionStart"]]


@pytest.mark.parametrize("powershell", [False, True])
@pytest.mark.parametrize("event", hook_entry.events())
def test_an_entry_is_short_and_known_for_ours(event, powershell):
    handler = hook_entry.handler(event, powershell=powershell)
    assert len(handler["command"]) <= 200
    assert hook_entry.is_ours(handler)


@pytest.mark.parametrize(
    "undo",
    [
        {"caps": ["many"]},
        {"caps": [1], "cap_before": "2,"},
        {"caps": [1], "rules": []},
        {"caps": [1], "containers": 1},
        {"unknown": 1},
    ],
)
def test_damaged_claims_are_no_record(undo):
    assert entries.stored_claims(undo) is None


def test_nothing_from_an_edited_receipt_reaches_the_settings():
    value, claims = installed({})
    claims.containers["hooks"] = '{"Stop": 1}'
    assert "Stop" not in entries.remove(json.dumps(value), claims)


@pytest.mark.parametrize(
    "command",
    [
        "/bin/tss-hook",
        f"{HOOK}-mine",
        f"{HOOK} && notify",
        f"notify;{HOOK}",
        f"log-time {HOOK}",
        "/home/me/my-skill-tools/bin/tss-hook",
        "notify # toolsearch-for-skills",
        "node /x/hook.mjs",
        "unclosed '",
    ],
)
def test_a_command_that_only_resembles_ours_stays(command):
    theirs = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}}
    assert uninstalled(*installed(theirs)) == theirs


def test_the_node_tools_hook_is_replaced_and_its_cap_leaves_with_us():
    text = json.dumps({CAP: 1, "hooks": {"SessionStart": [{"hooks": [NODE, THEIRS]}]}})
    claims = entries.presumed_claims(jsontext.loads(text), [NODE])
    text, claims = add(text, claims, wanted(replaced=[NODE]))
    assert ".mjs" not in text
    assert uninstalled(json.loads(text), claims) == {
        "hooks": {"SessionStart": [{"hooks": [THEIRS]}]}
    }


def test_with_no_receipt_the_cap_goes_with_the_hook_but_a_deny_rule_stays():
    value, _ = installed({"model": "opus"}, listing=False)
    claims = entries.presumed_claims(jsontext.loads(json.dumps(value)))
    assert uninstalled(value, claims) == {"model": "opus", "permissions": {"deny": ["Skill"]}}


@pytest.mark.parametrize("broken", [{"hooks": []}, {"hooks": {"Stop": 1}}, {"permissions": "x"}])
def test_uninstall_works_around_wrong_types_added_since(broken):
    value, claims = installed({})
    assert CAP not in uninstalled({**value, **broken}, claims)
