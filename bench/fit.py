"""Fit the weights in src/tss/search/chance.py: `python -m bench.fit FOLDER`.

It prints them, and then the tables for offers with each prompt left out of the fit that judges it.
"""

from __future__ import annotations

import sys
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bench import offers
from bench.corpus import Query
from bench.offers import Case
from tss.search import chance
from tss.search.prompts import Prompt

FOLDS = 4
LEADERS = 3  # `need` is the chance that one of this many hits is right.
RIDGE = 0.05
# What each set counts for at each size. The chances are calibrated to this mix, which is about
# half chat. The other extra sets are never fitted on.
SET_WEIGHTS = {
    "prompt": 100,
    "everyday stranger": 100,
    "everyday foreign": 60,
    "everyday followup": 50,
    "extra short": 40,
    "extra workbench": 25,
    "none": 150,
    "everyday none": 150,
    "extra incidental": 35,
}
SMALL_INSTALL_WEIGHT = 0.3
CHAT_PAIR_WEIGHT = 0.5

Weights = dict[str, float]


@dataclass(frozen=True)
class Example:
    signals: dict[str, float]
    is_right: bool
    weight: float
    fold: int


def fold_of(query: Query) -> int:
    """A translation is left out with its original, and a prompt at every size at once."""
    return zlib.crc32((query.of or query.id).encode()) % FOLDS


def examples(cases: Sequence[Case]) -> tuple[list[Example], list[Example]]:
    """For `need`, and for `choice`."""
    counts = Counter((case.set, case.size) for case in cases)
    needs, choices = [], []
    for case in cases:
        query = case.query
        weight = (
            SET_WEIGHTS.get(case.set.removesuffix(offers.IN_PAIRS), 0) / counts[case.set, case.size]
        )
        if case.size < offers.TYPICAL_INSTALL:
            weight *= SMALL_INSTALL_WEIGHT
        if case.set.endswith(offers.IN_PAIRS):
            weight *= CHAT_PAIR_WEIGHT
        if not weight or (query.before and not Prompt(query.text).may_follow_up()):
            continue
        found = chance.Chance(case.skills, Prompt(query.text, query.before))
        right = [candidate.skill.name in query.relevant for candidate in found.eligible]
        # A request whose skill the ranking missed teaches nothing about telling it from chat.
        if right and (any(right[:LEADERS]) or not query.relevant):
            needs.append(Example(chance.need_signals(found), any(right), weight, fold_of(query)))
        if query.relevant:
            choices += [
                Example(chance.choice_signals(found, candidate), is_right, weight, fold_of(query))
                for candidate, is_right in zip(found.eligible, right)
            ]
    return needs, choices


def logistic(rows: Sequence[Example]) -> Weights:
    """Weighted logistic regression, by Newton's method."""
    x = np.array([list(row.signals.values()) for row in rows])
    y = np.array([row.is_right for row in rows])
    w = np.array([row.weight for row in rows])
    beta = np.zeros(x.shape[1])
    for _ in range(20):
        p = 1 / (1 + np.exp(-x @ beta))
        hessian = (x.T * (w * p * (1 - p))) @ x + RIDGE * np.eye(len(beta))
        beta += np.linalg.solve(hessian, x.T @ (w * (y - p)) - RIDGE * beta)
    return dict(zip(rows[0].signals, beta.round(2).tolist()))


def main(cases: Sequence[Case]) -> None:
    needs, choices = examples(cases)
    print(f"NEED_WEIGHTS = {logistic(needs)}\nCHOICE_WEIGHTS = {logistic(choices)}")
    outcomes = []
    for fold in range(FOLDS):
        chance.NEED_WEIGHTS.update(logistic([row for row in needs if row.fold != fold]))
        chance.CHOICE_WEIGHTS.update(logistic([row for row in choices if row.fold != fold]))
        outcomes += [offers.outcome(case) for case in cases if fold_of(case.query) == fold]
    offers.print_tables(outcomes)


if __name__ == "__main__":
    main(offers.load_cases(sys.argv[1]))
