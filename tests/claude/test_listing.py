import random

import pytest

from tests.support.transcripts import listing_record
from tss.agents.claude.listing import read_listing

KNOWN = {"fmt": "Formats code. - python: black - go: gofmt"}


@pytest.mark.parametrize("names", [True, False], ids=["with names", "without names"])
@pytest.mark.parametrize(
    "texts",
    [
        pytest.param({"a": "One: two.", "kit:b": "Three."}, id="colons"),
        pytest.param({"a": "", "kit:b": "", "c": "…"}, id="bare and capped"),
        pytest.param({"two words": "Text (really): yes", "报告": "x"}, id="odd names"),
        pytest.param({"a": "One\nTRIGGER: two\n\nthree", "b": "x"}, id="several lines"),
        pytest.param({"fmt": "Formats code.\n- python: black\n- go: gofmt", "z": "x"}, id="list"),
        pytest.param({"a": "For:\n- Big files\n- small ones: too", "z": "x"}, id="unknown list"),
        pytest.param({"a": "one\u2028two"}, id="line separator"),
        pytest.param({"a": "x", "ab": "y", "a:b": "z"}, id="names that are prefixes"),
    ],
)
def test_both_formats_give_back_the_texts(home, texts, names):
    assert read_listing(listing_record(home, texts, names=names), KNOWN).texts == texts


@pytest.mark.parametrize("names", [True, False])
def test_an_alias_is_not_part_of_the_name(home, names):
    record = listing_record(home, {"a": "", "p:b": ""}, names=names)
    record["attachment"]["content"] = "- a (other): Text (x): y\n- p:b (p:c)"
    assert read_listing(record).texts == {"a": "Text (x): y", "p:b": ""}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        pytest.param(
            "mine deleted update-config keybindings-help brand-new loop init",
            "update-config keybindings-help brand-new loop init",
            id="in the run",
        ),
        pytest.param(
            "code-review private review update-config keybindings-help init",
            "update-config keybindings-help init",
            id="an unseen project borrows names",
        ),
        pytest.param(
            "keybindings-help loop nested init", "keybindings-help loop init", id="after compaction"
        ),
        pytest.param("code-review private loop init", "loop init", id="the first ones are hidden"),
        pytest.param("simplify mine kit:x loop init", "loop init", id="a borrowed name"),
        pytest.param("loop init mcp:prompt later", "loop init", id="after the run"),
        pytest.param("deleted", "", id="no anchor"),
    ],
)
def test_builtins_are_told_by_their_place_in_the_listing(home, names, expected):
    listing = read_listing(listing_record(home, dict.fromkeys(names.split(), "…")))
    assert listing.builtins([], {"mine"}) == expected.split()


def test_a_name_that_one_project_borrows_is_still_a_builtin_in_another(home):
    names = ["keybindings-help", "simplify", "loop", "init"]
    listing = read_listing(listing_record(home, dict.fromkeys(names, "…")))
    assert listing.builtins([], {"simplify"}) == names


def test_a_skill_added_under_a_builtins_name_is_not_a_builtin(home):
    listing = read_listing(listing_record(home, {"review": "Mine."}, initial=False))
    assert listing.builtins([], set()) == []


def test_arbitrary_content_gives_only_names_that_are_in_it():
    rng = random.Random(7)
    pieces = [b"- ", b"\n", b"\n- ", b": ", b" (", b")", b"a", b"init", b"\xe2\x80\xa6"]
    for _ in range(3000):
        parts = [rng.choice([*pieces, rng.randbytes(3)]) for _ in range(rng.randrange(25))]
        content = b"".join(parts).decode(errors="replace")
        fields = {"type": "skill_listing", "content": content}
        fields["names"] = rng.choice([None, [], ["a"], ["a", "a"], [1], "a"])
        fields["skillCount"] = rng.choice([None, -1, 0, 2, 99, "2"])
        texts = read_listing({"attachment": fields, "cwd": 5}).texts
        assert all(name == "a" or name in content for name in texts)
