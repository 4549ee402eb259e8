"""Discovery against the real CLI, on generated homes.

TSS_TEST_SEEDS=500 tries more of them, and TSS_TEST_SEEDS=40:41 tries one again.
"""

import os

import pytest

from tests.claude import homes
from tests.claude.oracle import entries, our_entries, pinned_only, run_uncapped
from tests.support.home import Home

SEEDS = range(*map(int, os.environ.get("TSS_TEST_SEEDS", "20").split(":")))

pytestmark = pinned_only


@pytest.fixture(scope="module")
def builtins(tmp_path_factory):
    listed = entries(run_uncapped(Home(tmp_path_factory.mktemp("empty"))))
    return {name: text.removeprefix(": ") for name, text in listed.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_names_aliases_and_text_match_the_real_cli(home, builtins, seed):
    cwd, extra_dirs = homes.build(home, seed)
    # First, because the CLI tidies plugin state as it starts.
    ours = our_entries(home, cwd=cwd, extra_dirs=extra_dirs, builtins=builtins)
    args = [word for folder in extra_dirs for word in ("--add-dir", folder)]
    assert ours == entries(run_uncapped(home, args=args, cwd=cwd))
