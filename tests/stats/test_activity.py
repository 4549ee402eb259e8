import json

import pytest

from tests.support.claude import claude
from tests.support.installed import install
from tests.support.scripted_api import call
from tss.common.progress import unreported
from tss.context.offers import HINT_HEAD, OFFER_HEAD
from tss.context.results import NO_MATCH, RESULTS_HEAD, WEAK_HEAD
from tss.stats import events


def tool_output(text):
    return {"type": "user", "message": {"content": [{"type": "tool_result", "content": text}]}}


def search(*names):
    return tool_output("\n".join([RESULTS_HEAD, *(f"- {name}: Text: more." for name in names)]))


def offer(name):
    content = [f"{OFFER_HEAD}\n- {name}: Text."]
    return {"attachment": {"type": "hook_additional_context", "content": content}}


def hint(text):
    return {"attachment": {"type": "hook_additional_context", "content": [text]}}


def invoke(name):
    return {"type": "user", "toolUseResult": {"success": True, "commandName": name}}


def prompt(text):
    return {"type": "user", "message": {"content": text}}


def transcript(home, records, name="one"):
    return home.write(
        f".claude/projects/p/{name}.jsonl", "".join(json.dumps(r) + "\n" for r in records)
    )


def tally(home):
    found = json.loads(home.tss("stats", "--json").stdout)
    return [
        (found[key]["led_to_invocation"], found[key]["count"]) for key in ("searches", "offers")
    ]


@pytest.mark.parametrize(
    ("records", "searches", "offers"),
    [
        pytest.param([search("docs:a", "b"), invoke("b")], (1, 1), (0, 0), id="a result is used"),
        pytest.param([search("a"), invoke("b")], (0, 1), (0, 0), id="another skill is used"),
        pytest.param([invoke("a"), search("a")], (0, 1), (0, 0), id="it was used before"),
        pytest.param([search("a"), search("a"), invoke("a")], (1, 2), (0, 0), id="the latest"),
        pytest.param([search("a", "b"), invoke("a"), invoke("b")], (1, 1), (0, 0), id="only once"),
        pytest.param([tool_output(NO_MATCH)], (0, 1), (0, 0), id="no match"),
        pytest.param([offer("docs:a"), invoke("/nick")], (0, 0), (1, 1), id="by alias"),
        pytest.param(
            [offer("a"), prompt("<command-name>/a</command-name>")], (0, 0), (1, 1), id="typed"
        ),
        pytest.param(
            [offer("a"), tool_output("Skill: a\nBase folder: /x")], (0, 0), (1, 1), id="--show"
        ),
        pytest.param([prompt(f"{RESULTS_HEAD}\n- a: b")], (0, 0), (0, 0), id="only quoted"),
        pytest.param(
            [{"type": "user", "message": 3, "toolUseResult": {"success": True, "commandName": []}}],
            (0, 0),
            (0, 0),
            id="another shape",
        ),
    ],
)
def test_what_counts_as_leading_to_an_invocation(home, records, searches, offers):
    home.skill("a", "Text.", under=home.plugin("docs"), extra="name: nick")
    transcript(home, records)
    assert tally(home) == [searches, offers]


def test_conversations_are_apart_subagents_count_and_a_fork_counts_once(home):
    shared = {**search("a"), "uuid": "1"}
    transcript(home, [shared])
    transcript(home, [shared], "fork")
    transcript(home, [invoke("a")], "other")
    transcript(home, [search("b"), invoke("b")], "one/subagents/agent-1")
    assert tally(home)[0] == (1, 2)


def test_hints_weak_results_and_the_first_releases_wording_all_count(home):
    old_offer = "[tss] Skills that may fit this request. They are only candidates:\n- e: Text."
    old_no_match = "No skill matches. Try other words: the tool, the file type or the task, in "
    old_no_match += "English. If those find nothing either, go on without a skill."
    records = [hint(f"{HINT_HEAD}a, x:b"), hint(f"{OFFER_HEAD}\n- c: Text.\n{HINT_HEAD}d")]
    records += [hint(old_offer), tool_output(old_no_match), tool_output(f"{WEAK_HEAD}\n- f: Text.")]
    records += [tool_output("Skills that match, best first:\n- g: Text.")]
    transcript(home, [*records, *map(invoke, ["x:b", "d", "e", "f", "g"])])
    assert tally(home) == [(2, 3), (3, 3)]


def test_show_says_how_often_a_skill_was_offered_found_and_used(home):
    home.skill("a", "Text.")
    first = {**prompt("Hello"), "timestamp": "2026-03-01T12:00:00.000Z"}
    used = {**invoke("a"), "timestamp": "2026-03-04T12:00:00.000Z"}
    transcript(home, [first, offer("a"), offer("b"), *[search("b", "a")] * 3, used, invoke("a")])
    assert json.loads(home.tss("show", "a", "--json").stdout)["activity"] == {
        "offered": 1,
        "found": 3,
        "used": 2,
        "last_used": "2026-03-04",
        "transcripts": {"conversations": 1, "complete": True, "since": "2026-03-01"},
    }
    home.write(
        ".claude.json", {"skillUsage": {"a": {"usageCount": 7, "lastUsedAt": 1775044800000}}}
    )
    text = home.tss("show", "a").stdout
    for said in (
        "with 1 prompt",
        "by 3 searches",
        "7 times, last on 2026-04-01",
        "since 2026-03-01",
    ):
        assert said in text


def test_the_counts_follow_a_transcript_that_grows_is_replaced_or_goes(home):
    path = transcript(home, [prompt("<command-name>/a</command-name> my secret"), search("a")])
    assert tally(home)[0] == (0, 1)
    cache = next(home.tools.glob("cache/events-*"))
    assert "secret" not in cache.read_text()
    with path.open("a") as file:
        file.write(json.dumps(invoke("a")) + "\n" + json.dumps(search("b"))[:-5])
    assert tally(home)[0] == (1, 1)
    cache.write_text('{"x": {"events": [[1]]}}')
    assert tally(home)[0] == (1, 1)
    transcript(home, [search("a")] * 2)
    assert tally(home)[0] == (0, 2)
    path.unlink()
    assert tally(home)[0] == (0, 0)


@pytest.mark.parametrize(
    ("limit", "searches"), [("MAX_CONVERSATIONS", [3, 3]), ("MAX_NEW_BYTES", [1, 2])]
)
def test_reading_is_bounded_says_so_and_goes_on_next_time(home, monkeypatch, limit, searches):
    for name in ("one", "two"):
        transcript(home, [search("a")] * 3, name)
    with monkeypatch.context() as patch:
        patch.setattr(events, limit, 1)
        for expected in searches:
            history = events.read_history(home.place, unreported)
            found = sum(len(each.events) for each in history.transcripts)
            assert (found, history.complete) == (expected, False)
    assert events.read_history(home.place, unreported).complete


def test_a_real_conversation_is_read_correctly(home):
    home.skill("pdf-forms", "Fill out a PDF form and flatten it.", under=home.plugin("docs"))
    home.skill("bisect", "Find the commit that broke a test with git bisect.")
    home.skill("standup", "Write a stand-up note.")
    install(home)
    claude(
        home,
        "Fill out this PDF form and flatten it",
        call("Skill", skill="docs:pdf-forms"),
        call("Bash", command="tss-search 'git bisect'"),
        call("Skill", skill="bisect"),
        call("Skill", skill="tss", args="stand-up note"),
    )
    stats = json.loads(home.tss("stats", "--json").stdout)
    assert stats["offers"] == {"count": 1, "led_to_invocation": 1}
    assert stats["searches"] == {"count": 2, "led_to_invocation": 1}
    assert [use["name"] for use in stats["most_used"]] == ["bisect", "docs:pdf-forms"]
    assert stats["never_used"] == ["standup"]
