import json

import pytest

from tests.support.installed import install
from tests.support.terminal import on_terminal


@pytest.fixture
def _plugins(home):
    for number in range(14):
        home.skill("work", "Word. " * 10 * (number + 1), under=home.plugin(f"p{number}"))
    uses = {"p3:work": 2, "p5:work": 9, "deleted": 50}
    home.write(".claude.json", {"skillUsage": {n: {"usageCount": c} for n, c in uses.items()}})


def stats(home):
    return json.loads(home.tss("stats", "--json").stdout)


@pytest.mark.usefixtures("_plugins")
def test_the_plugins_add_up_to_the_listing_and_use_is_of_skills_that_exist(home):
    found = stats(home)
    shares = found["by_plugin"]
    assert [share["plugin"] for share in shares[:2]] == ["p13", "p12"]
    assert (
        sum(s["stock_chars"] for s in shares) - 1 == found["windows"][1]["stock"]["listing_chars"]
    )
    assert found["most_used"] == [{"name": "p5:work", "uses": 9}, {"name": "p3:work", "uses": 2}]
    assert len(found["never_used"]) == 12


@pytest.mark.usefixtures("_plugins")
def test_the_screen_fits_80_columns_and_bars_follow_cost(home):
    screen = on_terminal(home, "stats", env={"NO_COLOR": "1"}, capture=["stderr"]).screen
    assert max(map(len, screen.splitlines())) <= 80
    bars = [len(line.split()[-1]) for line in screen.splitlines() if line.endswith(("█", "░"))]
    assert (len(bars), bars) == (10, sorted(bars, reverse=True))
    assert bars[0] > 2 * bars[-1]
    assert "4 more" in screen
    assert "estimate" in screen


@pytest.mark.usefixtures("_plugins")
def test_install_and_its_dry_run_print_the_same_figures(home):
    printed = [install(home, "--dry-run").stdout, install(home).stdout]
    found = stats(home)
    for window in found["windows"]:
        line = (
            f"{window['stock']['listing_chars']:,} stock, {window['tss']['total_chars']:,} with tss"
        )
        assert all(line in text and found["verdict"] in text for text in printed)

    home.merge_json(".claude/settings.json", lambda values: values.pop("skillListingMaxDescChars"))
    assert stats(home)["windows"][1]["saving_chars"] < 0


def test_no_skills_is_no_error(home):
    done = home.tss("stats")
    assert (done.returncode, done.stderr) == (0, "")
    assert "little to gain" in done.stdout
