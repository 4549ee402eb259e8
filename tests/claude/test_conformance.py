"""Homes whose listing was recorded from Claude Code 2.1.358."""

import json

import pytest

from tests.support.home import REPO

CASES = json.loads((REPO / "tests/data/discovery-cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_list_is_what_the_host_lists(home, case):
    if case["id"] == "file-name-case-linux" and (home.path / "PROJ").exists():
        pytest.skip("needs a case-sensitive file system")
    home.write_tree(case["files"])
    cwd = home.path / case["cwd"]
    cwd.mkdir(parents=True, exist_ok=True)
    results = home.results("--list", cwd=cwd)
    assert {result["name"]: result["listed"] for result in results} == case["expect"]
