"""The ranker against its formula, written out with no index and no rounding.

Nothing here is shared with the product. The words are made up, so that each is its own stem.
"""

import random
from math import log

import pytest

from tests.support.corpora import corpus_of
from tss.search.results import Ranking

WORDS = [f"w{number}" for number in range(60)]


def made_up_skills(generator):
    def words(low, high):
        weights = [1 / (place + 1) ** 2 for place in range(len(WORDS))]
        return generator.choices(WORDS, weights, k=generator.randint(low, high))

    return [
        {
            "plugin": [f"p{number}"],
            "name": generator.sample(WORDS, generator.randint(1, 3)),
            "description": generator.sample(WORDS, generator.randint(3, 20)),
            "heading": generator.sample(WORDS, 3),
            "prose": words(0, 1500),
            "code": words(0, 200),
        }
        for number in range(25)
    ]


def term_impact(skill, word):
    count = {field: words.count(word) for field, words in skill.items()}
    name_length = len(skill["plugin"] + skill["name"])
    length = len(skill["heading"] + skill["prose"] + skill["code"])
    in_body = 0.3 * (count["heading"] + count["prose"]) / (0.1 + 0.9 * max(250, length) / 1000)
    usual = 5 if count["name"] else 2 if count["description"] else 0
    tf = (
        (4 * count["name"] + 2 * count["plugin"]) / (0.5 + 0.5 * name_length / 4)
        + 2 * count["description"]
        + max(in_body, usual * (1 - length / 250))
        + 0.15 * count["code"] / (0.1 + 0.9 * max(250, length) / 1000)
    )
    return tf / (tf + 5)


def pair_impact(skill, pair):
    def count(words, distance=1):
        return sum({a, b} == pair for a, b in zip(words, words[distance:]))

    headline = skill["name"] + skill["description"]
    tf = (
        7 * (count(skill["name"]) + count(skill["description"]))
        + 3 * (count(headline, 2) + count(headline, 3))
        + 6 * count(skill["heading"])
        + count(skill["heading"] + skill["prose"])
        + count(skill["code"])
    )
    return tf / (tf + 8)


def expected_scores(skills, query):
    def idf(impacts, share):
        total = len(skills) + 301
        return log(total / (sum(map(bool, impacts)) + 300 * share + 0.5)) / log(total)

    weights = [0.5 + 15 / (30 + position) for position in range(len(query))]
    sums, covered, whole = [0] * len(skills), [0] * len(skills), 0
    for word, weight in zip(query, weights):
        impacts = [term_impact(skill, word) for skill in skills]
        headlines = sum(word in s["plugin"] + s["name"] + s["description"] for s in skills)
        topical = (headlines / 0.15 + 2) / (sum(map(bool, impacts)) + 2)
        mass = weight * idf(impacts, 0.02) * topical**0.15
        whole += mass
        sums = [total + mass * impact for total, impact in zip(sums, impacts)]
        covered = [total + mass * bool(impact) for total, impact in zip(covered, impacts)]
    for distance, factor in ((1, 0.5), (2, 0.1)):
        for last in range(distance, len(query)):
            impacts = [pair_impact(s, {query[last - distance], query[last]}) for s in skills]
            mass = factor * weights[last] * idf(impacts, 0.1 * 0.02 * 0.02)
            sums = [total + mass * impact for total, impact in zip(sums, impacts)]
    named = [len(set(query) & set(skill["name"])) / len(skill["name"]) for skill in skills]
    return [s * (1 + 0.2 * n) * (c / whole) ** 0.25 for s, n, c in zip(sums, named, covered)]


@pytest.mark.parametrize("seed", range(4))
def test_scores_match_an_independent_implementation(seed):
    generator = random.Random(seed)
    skills = made_up_skills(generator)
    body = "# {heading}\n{prose}\n```\n{code}\n```"
    texts = [{field: " ".join(words) for field, words in skill.items()} for skill in skills]
    corpus = corpus_of(
        {"{plugin}:{name}".format(**t): (t["description"], body.format(**t)) for t in texts}
    )
    for length in (1, 2, 3, 5, 8):
        query = generator.sample([*WORDS[:20], "p3"], length)
        expected = {row: s for row, s in enumerate(expected_scores(skills, query)) if s}
        hits = dict(Ranking(corpus, " ".join(query)).hits)
        # The index rounds each impact to a 255th.
        assert hits == pytest.approx(expected, abs=0.002 * length)
