import pytest

from tss.context import results as output
from tss.search.results import Hit, Results
from tss.skill import Skill


def text_of(descriptions, *, total=0, weak_from=None, listing=True):
    hits = [
        Hit(
            Skill(f"s{n}", "user", text, text),
            1,
            weak_from is not None and n >= weak_from,
        )
        for n, text in enumerate(descriptions)
    ]
    results = Results(hits, total or len(hits), True, {})
    return output.as_text(results, listing=listing, more_hint="More.")


@pytest.mark.parametrize("word", ["word ", "报告", "😀", "<b>"])
@pytest.mark.parametrize("repeats", [100, 250, 5000])
@pytest.mark.parametrize("hits", [1, 5, 40])
def test_text_keeps_to_its_budget_and_names_every_hit(word, repeats, hits):
    text = text_of([word * repeats] * hits, total=99)
    assert len(text.encode()) < output.BUDGET_BYTES
    assert text.count("\n- s") == hits
    assert f"{99 - hits} more skills match" in text


def test_top_hits_are_whole_and_later_ones_shortened():
    description = " ".join(["word"] * 300)
    lines = text_of([description] * 5).split("\n")[1:6]
    assert [line.endswith(description) for line in lines] == [True, True, False, False, False]
    assert all(line.endswith("word…") for line in lines[2:])


def test_names_win_over_the_budget():
    assert text_of(["text"] * 1000).count("\n- s") == 1000


@pytest.mark.parametrize("weak_from", [0, 1])
def test_weak_matches_are_called_weak(weak_from):
    lines = text_of(["a", "b"], weak_from=weak_from).split("\n")
    assert lines[lines.index(output.WEAK_HEAD) + 1].startswith(f"- s{weak_from}")


def test_without_a_listing_the_way_to_load_is_show():
    text = text_of(["a"], listing=False)
    assert "tss-search --show" in text
    assert "Skill(" not in text


def test_only_weak_hits_get_no_best_first_heading():
    assert text_of(["a", "b"], weak_from=0).startswith(output.WEAK_HEAD)
    assert output.RESULTS_HEAD not in text_of(["a", "b"], weak_from=0)


def test_a_search_that_finds_nothing_names_the_skills_language(home):
    home.skill("backup", "데이터베이스를 백업하고 복원합니다.")
    for query in ("restore a database", "how do I"):
        text = home.search(query).stdout
        assert ("Korean" in text, "English" in text) == (True, False)
