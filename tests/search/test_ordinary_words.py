"""Skills and prompts in one language other than English. Finnish has no list of ordinary words."""

import json
from pathlib import Path

import pytest

from tests.support.corpora import Skills, offered
from tests.support.shelf import SKILLS as ENGLISH

# Model-written. The descriptions use the routine requests' own words: check, fix, file and so on.
LANGUAGES = json.loads((Path(__file__).parents[1] / "data/other-languages.json").read_bytes())


@pytest.fixture(params=LANGUAGES)
def language(request):
    return LANGUAGES[request.param]


@pytest.fixture(params=[{}, ENGLISH], ids=["alone", "among English skills"])
def skills(request, language):
    body = " ".join(language["routine"])
    texts = {name: (text, f"{text} {body}") for name, text in language["skills"].items()}
    return Skills(request.param | texts)


def test_words_that_any_request_has_draw_no_offer(language, skills):
    assert [prompt for prompt in language["routine"] if offered(skills, prompt)] == []


def test_a_request_with_a_subject_draws_its_skill(language, skills):
    requests = language["requests"]
    assert {prompt: "".join(offered(skills, prompt)[:1]) for prompt in requests} == requests


def test_a_description_in_english_is_not_offered_for_its_ordinary_words_in_another_language():
    skills = Skills(
        {**ENGLISH, "audit": "Audit a site for SEO. Use it for 请检查网站 or 检查文件."}
    )
    assert offered(skills, "请检查一下这个文件") == []


def test_one_word_that_a_skill_says_in_passing_draws_no_offer():
    skills = Skills({"notes": "写小红书笔记的标题和正文。", "weekly": "生成周报，把周报发给主管。"})
    assert offered(skills, "把登录按钮的标题改短一点") == []
    assert offered(skills, "下班之前我得把周报交上去") == ["weekly"]


def test_a_bare_request_in_english_draws_no_offer():
    skills = Skills({**ENGLISH, "vat": "Please check an invoice for VAT errors."})
    assert offered(skills, "please check this") == []


@pytest.mark.parametrize("sharers", [1, 2, 3])
@pytest.mark.parametrize(
    "prompt",
    ["tame the zebras", "tame zebras", "tame angry zebras", "tame zebras beside the river"],
)
def test_english_in_rare_words_alone_draws_its_skills(sharers, prompt):
    kinds = ["wild", "striped", "young"][:sharers]
    skills = dict(list(ENGLISH.items())[:7]) | {kind: f"Tame {kind} zebras." for kind in kinds}
    assert set(offered(Skills(skills), prompt)) == set(kinds)
