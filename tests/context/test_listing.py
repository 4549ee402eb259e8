"""How the budget is spent, for installs of any shape."""

import random

import pytest

from tss.common.text import units
from tss.context import listing
from tss.context.descriptions import first_sentence
from tss.context.directory import names_in
from tss.context.topics import topics
from tss.skill import Skill

HEAD = ["Heading", "", "r" * 450]


def fit(skills, budget=8000, pins=(), recent=()):
    by_name = {skill.name: skill for skill in skills}
    sources = {skill.name: skill.source for skill in skills}
    chosen = listing.Candidates(sources, by_name.get, pins=list(pins), recent=list(recent))
    shown = listing.describe(chosen, listing.room_under(HEAD, budget))
    return listing.fitted(HEAD, chosen, shown, budget), shown


def skill(name, text, source="plugin"):
    return Skill(name, source, text, text)


@pytest.mark.parametrize("seed", range(60))
def test_any_install_keeps_to_any_budget(seed):
    dice = random.Random(seed)
    words = ["kubernetes", "<b>", "😀", "报告", "review.", "[tss]", "x" * 40, "pdf", "a"]
    skills = []
    for number in range(dice.choice([0, 3, 50, 70, 300, 1500])):
        source = dice.choice(
            [["plugin"], ["user"], ["plugin", "user", "project", "builtin"]][seed % 3]
        )
        prefix = f"pack{dice.randrange(1 + seed * 3)}:" * (source == "plugin")
        text = " ".join(dice.choices(words, k=dice.choice([0, 5, 40, 300])))
        skills.append(skill(f"{prefix}{dice.choice(words)}-{number}", text, source))
    names = [each.name for each in skills]
    budget = dice.choice([1000, 3000, 8000, 30_000])
    text, _ = fit(skills, budget, pins=names[: seed % 7], recent=names[-8:])
    assert units(text) <= budget
    assert not any(mark in text for mark in ("<", "[tss"))
    assert fit(skills[::-1], budget, pins=names[: seed % 7], recent=names[-8:])[0] == text


def test_24000_skills_are_all_counted():
    skills = [skill(f"p{n % 1500}:topic{n % 97}-{n}", "Text.") for n in range(24_000)]
    text, _ = fit(skills)
    groups = [
        line.partition(" (")[2].partition(")")[0] for line in text.split("\n") if line[:2] == "- "
    ]
    counted = sum(int(count.replace(",", "")) for count in groups if count)
    assert (len(text) <= 8000, counted + len(names_in(text))) == (True, 24_000)


def test_pins_are_whole_and_a_thousand_own_skills_do_not_crowd_out_the_projects():
    long = "A first sentence that says enough. " + "And more. " * 150
    skills = [skill(f"flat-{n}", long, "user") for n in range(1000)]
    skills += [skill(f"ours-{n}", long, "project") for n in range(10)]
    _, shown = fit(skills, pins=["flat-7"], recent=["flat-900"])
    assert shown["flat-7"] == long.strip()
    assert list(shown) == ["flat-7", *(f"ours-{n}" for n in range(10)), "flat-900"]


def test_a_name_only_skill_gets_no_text():
    quiet = Skill("quiet", "user", "Has a description.", "")
    text, shown = fit([quiet, skill("loud", "Is described.", "user")])
    assert (list(shown), names_in(text)) == (["loud"], ["quiet"])


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Fill out PDF forms from a record. Use for tax.", "Fill out PDF forms from a record."),
        ("PDF tools. Merge and split files. More.", "PDF tools. Merge and split files."),
        ("Tune queries, e.g. slow joins in SQL. More.", "Tune queries, e.g. slow joins in SQL."),
    ],
)
def test_first_sentence(description, expected):
    assert first_sentence(description) == expected


@pytest.mark.parametrize(
    ("skills", "expected"),
    [
        ({"react-best-practices": "Write React well."}, ["React"]),
        ({"incident-response-a": "x", "incident-response-b": "x"}, ["incident response"]),
        ({"zq-seo-expert": "Improves SEO."}, ["SEO"]),
        ({"t1": "Reconcile ledgers.", "t2": "Audit ledgers."}, ["ledgers"]),
    ],
)
def test_topics_are_words_and_not_fragments(skills, expected):
    found = list(topics("kit:*", list(skills), lambda name: skill(name, skills[name])))
    assert found == expected
