"""Print COMMON_TERMS for src/tss/search/vocabulary.py: `python -m bench.common_terms FOLDER`.

Run it again after any change to how text becomes terms. It reads the skills, never the queries.
"""

from __future__ import annotations

import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log2

from bench.corpus import Skill, load_skills
from tss.search.terms import terms

MIN_SHARE = 0.09


def source(skills: Sequence[Skill]) -> str:
    holders = Counter(
        term for skill in skills for term in set(terms(f"{skill.description} {skill.body}"))
    )
    tiers = defaultdict(list)
    for term, count in sorted(holders.items()):
        if count >= MIN_SHARE * len(skills):
            tiers[min(0.75, 2.0 ** round(log2(count / len(skills))))].append(term)
    entries = []
    for share, tier in sorted(tiers.items(), reverse=True):
        lines = [f" {line}" for line in textwrap.wrap(" ".join(tier), 87)]
        lines[-1] += " "
        strings = "\n    ".join(f'"{line}"' for line in lines)
        entries.append(f"    {share}: {strings},\n")
    return f"COMMON_TERMS = {{\n{''.join(entries)}}}"


if __name__ == "__main__":
    print(source(load_skills(sys.argv[1])))
