import json
import re
import shutil

import pytest

from tests.support.transcripts import append, listing_record

FULL = "Run a prompt on a recurring interval."


def descriptions(home):
    """By name, after `tss index`."""
    assert home.tss("index").returncode == 0
    return {result["name"]: result["description"] for result in home.results("--list")}


def index_codes(home):
    findings = json.loads(home.tss("doctor", "--json").stdout)["findings"]
    return [each["code"] for each in findings if each["code"].startswith("index-")]


def loop_text(home):
    return descriptions(home)["loop"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        pytest.param([FULL, "…", "", "Run a pro…"], FULL, id="survives every capped listing"),
        pytest.param(["…", FULL], FULL, id="seen late"),
        pytest.param([FULL, "Shorter."], "Shorter.", id="the newest complete text wins"),
    ],
)
@pytest.mark.parametrize("at_once", [True, False])
def test_merging_listings(home, texts, expected, at_once):
    for day, text in enumerate(texts, 1):
        append(home, f"s{day}", listing_record(home, {"loop": text}, time=f"2026-01-0{day}T00:00Z"))
        if not at_once:
            home.tss("index")
    assert loop_text(home) == expected


def test_a_description_outlives_its_transcript_and_the_cache(home):
    append(home, "s", listing_record(home, {"loop": FULL}))
    home.tss("index")
    shutil.rmtree(home.config / "projects")
    shutil.rmtree(home.tools / "cache")
    assert loop_text(home) == FULL


def test_a_file_is_the_truth_about_its_skill(home):
    append(home, "s", listing_record(home, {"mine": "A long description from before."}))
    home.skill("mine", "Short.")
    assert descriptions(home)["mine"] == "Short."


def test_a_skill_that_borrowed_a_builtins_name_does_not_overwrite_its_text(home):
    append(home, "s1", listing_record(home, {"loop": FULL, "init": "Start."}))
    home.skill("loop", "Mine.", under="other/.claude/skills")
    home.tss("index")
    record = listing_record(home, {"loop": "Mine.", "init": "Start."})
    append(home, "s2", {**record, "cwd": str(home.path / "other")})
    assert loop_text(home) == FULL


def test_a_skill_deleted_before_it_was_ever_indexed_is_not_a_builtin(home):
    append(home, "s", listing_record(home, {"deleted": "Gone.", "loop": FULL}))
    assert list(descriptions(home)) == ["loop"]


def test_builtins_are_those_of_the_version_last_seen(home):
    append(home, "s1", listing_record(home, {"review": "Old.", "init": "x"}, version="2.1.144"))
    append(home, "s2", listing_record(home, {"code-review": "New.", "init": "x"}))
    assert list(descriptions(home)) == ["code-review", "init"]


def test_what_was_read_is_not_read_again(home):
    path = append(home, "s", listing_record(home, {"loop": FULL}))
    home.tss("index")
    path.write_text(path.read_text().replace("Run a", "XXX X").replace('"20', '"30'))
    assert loop_text(home) == FULL


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda good: good[: good.index(b'"seen"') + 12], id="cut short"),
        pytest.param(lambda good: b"\0" * 20 + good[20:], id="start overwritten"),
        pytest.param(
            lambda good: re.sub(rb'("builtins": ?)\[[^]]*]', rb"\1 7", good), id="wrong type"
        ),
    ],
)
def test_a_damaged_index_is_set_aside_and_mined(home, damage):
    path = append(home, "s", listing_record(home, {"loop": FULL}))
    home.tss("index")
    path.unlink()
    index = home.tools / "skill-index.json"
    index.write_bytes(damaged := damage(index.read_bytes()))
    assert index_codes(home) == ["index-damaged"]
    index.write_bytes(damaged)  # Doctor has just mended it.
    assert home.results("recurring interval")[0]["description"] == FULL
    assert [path.read_bytes() for path in home.tools.glob("*set-aside*")] == [damaged]
    assert index_codes(home) == ["index-set-aside"]


@pytest.mark.parametrize(
    "foreign",
    [
        [{"name": "loop", "description": FULL}],
        {"version": 7, "skills": [{"id": "loop", "desc": FULL, "tokens": ["run"]}]},
        {"skills": {"loop": {"description": FULL, "source": "transcript"}}},
        {"entries": [["loop", {"text": FULL}]]},
        {"loop": FULL},
    ],
)
def test_another_tools_index_is_mined(home, foreign):
    home.write(".claude/skill-tools/skill-index.json", foreign)
    assert loop_text(home) == FULL
    assert json.loads(next(home.tools.glob("*set-aside*")).read_text()) == foreign


def test_an_index_from_a_newer_release_is_left_alone(home):
    home.tss("index")
    home.merge_json(".claude/skill-tools/skill-index.json", lambda index: index.update(version=2))
    before = (home.tools / "skill-index.json").read_bytes()
    done = home.search("anything")
    assert (done.returncode, "newer tss" in done.stderr) == (1, True)
    assert "newer tss" in home.hook("SessionStart")["systemMessage"]
    assert (home.tools / "skill-index.json").read_bytes() == before


def test_format_1_opens_whole(home):
    """This text is what a release wrote. Later formats must migrate it: do not edit it."""
    stored = """{"format":"toolsearch-for-skills index","version":1,"texts":{"loop":{
        "description":"Run a prompt on a recurring interval.","seen":"2026-01-01T00:00:00.000Z",
        "builtin":true}},"builtins":["loop"],"builtins_version":"2.1.358",
        "builtins_seen":"2026-01-01T00:00:00.000Z","asked_cli":"","retired":["old"],
        "transcripts":{},"unread_bytes":0,"facts_format":1,"files":{}}"""
    home.write(".claude/skill-tools/skill-index.json", stored)
    assert loop_text(home) == FULL
    assert not list(home.tools.glob("*set-aside*"))
