import random

import pytest

from tests.support.transcripts import listing_record
from tss.agents.claude.stock import SkillEntries, SubagentEntries
from tss.agents.claude.transcripts import listed_in


def texts_of(record):
    return {skill.name: skill.listed for skill in listed_in(record)}


@pytest.mark.parametrize("names", [True, False], ids=["with names", "without names"])
@pytest.mark.parametrize(
    "texts",
    [
        pytest.param({"a": "One: two.", "kit:b": "Three."}, id="colons"),
        pytest.param({"a": "", "kit:b": "", "c": "x"}, id="bare"),
        pytest.param({"two words": "Text (really): yes", "报告": "x"}, id="odd names"),
        pytest.param({"loop": "One\nTRIGGER: two\n\nthree", "b": "x"}, id="a built-in's lines"),
        pytest.param({"a": "one\u2028two"}, id="line separator"),
        pytest.param({"a": "x", "ab": "y", "a:b": "z"}, id="names that are prefixes"),
    ],
)
def test_both_formats_give_back_the_texts(home, texts, names):
    assert texts_of(listing_record(home, texts, names=names)) == texts


@pytest.mark.parametrize("names", [True, False])
def test_an_alias_is_not_part_of_the_name(home, names):
    record = listing_record(home, {"a": "", "p:b": ""}, names=names)
    record["attachment"]["content"] = "- a (other): Text (x): y\n- p:b (p:c)"
    assert texts_of(record) == {"a": "Text (x): y", "p:b": ""}


def test_a_capped_text_is_no_description(home):
    assert texts_of(listing_record(home, {"a": "Fill a…", "b": "…"})) == {"a": "", "b": ""}


def test_what_other_mods_put_around_the_entries_is_kept_apart():
    found = SkillEntries("Theirs\n- a: One\n- b\n- theirs: too", {"a", "b"}, ())
    assert (found.before, found.after) == (["Theirs"], ["- theirs: too"])
    assert found.texts == {"a": "One", "b": ""}


def test_a_subagent_type_may_run_over_several_lines():
    found = SubagentEntries("Types:\n- a: One\n- two (Tools: Read)\n- b: B (Tools: *)\nEnd.")
    assert (found.descriptions, found.closing) == ({"a": "One\n- two", "b": "B"}, "\nEnd.")


def test_arbitrary_content_gives_only_names_that_are_in_it():
    rng = random.Random(7)
    pieces = [b"- ", b"\n", b"\n- ", b": ", b" (", b")", b"a", b"init", b"\xe2\x80\xa6"]
    for _ in range(3000):
        parts = [rng.choice([*pieces, rng.randbytes(3)]) for _ in range(rng.randrange(25))]
        content = b"".join(parts).decode(errors="replace")
        fields = {"type": "skill_listing", "content": content}
        fields["names"] = rng.choice([None, [], ["a"], ["a", "a"], [1], "a"])
        fields["skillCount"] = rng.choice([None, -1, 0, 2, 99, "2"])
        texts = texts_of({"attachment": fields, "cwd": 5})
        assert all(name == "a" or name in content for name in texts)
