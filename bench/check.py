"""What `tss check` finds in the benchmark's skills: `python -m bench.check FOLDER [CODE]`.

Each source repository is checked on its own, as a marketplace, as its author would check it.
The benchmark holds only SKILL.md files, so links to missing files are ignored.
"""

from __future__ import annotations

import json
import sys
from collections import Counter

from bench.corpus import load_skills
from bench.homes import home_with


def main(folder: str, code: str = "") -> None:
    skills = load_skills(folder)
    counts: Counter[str] = Counter()
    files = set()
    for source in sorted({skill.source for skill in skills}):
        with home_with([skill for skill in skills if skill.source == source]) as home:
            done = home.tss("check", "--json", "--ignore", "missing-file", home.path / "shop")
            for finding in json.loads(done.stdout)["findings"]:
                counts[finding["code"]] += 1
                files.add(finding["subject"])
                if code in (finding["code"], "all"):
                    print(finding["code"], finding["message"])
    for found, number in counts.most_common():
        print(f"{number:5}  {found}")
    print(f"{len(files):,} of {len(skills):,} skills have a finding.")


if __name__ == "__main__":
    main(*sys.argv[1:])
