import json

import pytest

from tests.host.oracle import pinned_only
from tests.support.claude import MODEL_1M, MODEL_200K, binary, claude
from tests.support.installed import install
from tests.support.scripted_api import strings
from tss.host.discovery import discover
from tss.stats.cost import costs
from tss.stats.summary import before_and_after
from tss.store.preferences import Preferences


def write_skills(home, number):
    for each in range(number):
        home.skill(f"skill-{each}", f"Task {each}. " + "It does careful work on files. " * 10)


def cost(home, **options):
    return costs(home.place, discover(home.place), Preferences(**options))


@pinned_only
@pytest.mark.parametrize("flag", ["--listing", "--no-listing"])
def test_the_saving_is_what_the_real_request_loses(home, flag):
    def request_chars(model):
        request = claude(home, args=("--model", model)).requests[0]
        return len(request.text) + sum(map(len, strings(request["tools"])))

    write_skills(home, 100)
    home.add_program("claude", binary())
    before = [request_chars(model) for model in (MODEL_200K, MODEL_1M)]
    install(home, flag)
    assert home.tss("pin", "skill-7").returncode == 0
    after = [request_chars(model) for model in (MODEL_200K, MODEL_1M)]
    windows = json.loads(home.tss("stats", "--json").stdout)["windows"]
    for window, stock, with_tss in zip(windows, before, after):
        assert window["tss"]["favourites_chars"] > 300
        slack = 0.03 * window["stock"]["listing_chars"]
        assert window["saving_chars"] == pytest.approx(stock - with_tss, abs=slack)


def test_stock_never_costs_more_than_the_host_would_send(home):
    write_skills(home, 200)
    small, large = cost(home)
    assert 7600 < small.stock.chars <= 8000
    assert 29_600 < large.stock.chars <= 30_000
    assert len(small.stock.dropped) > len(large.stock.dropped) > 0


def test_a_projects_own_cap_leaves_nothing_to_save(home):
    write_skills(home, 5)
    home.write("proj/.claude/settings.json", {"skillListingMaxDescChars": 200})
    assert all(each.saving_chars < 0 for each in cost(home))


@pytest.mark.parametrize(
    ("settings", "budgets"),
    [
        ({}, [8000, 30_000]),
        ({"skillListingBudgetFraction": 0.02}, [16_000, 60_000]),
        ({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "500"}}, [500, 500]),
        ({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "nan"}}, [8000, 30_000]),
    ],
)
def test_the_users_own_budget_holds(home, settings, budgets):
    home.write(".claude/settings.json", settings)
    assert [each.budget_chars for each in cost(home)] == budgets


def test_the_stub_is_counted_unless_a_users_skill_has_its_name(home):
    assert list(cost(home)[0].capped.entry_chars) == ["tss"]
    with_stub = cost(home)[0].pointer_chars
    home.skill("tss", "Mine.")
    assert cost(home)[0].pointer_chars < with_stub


@pytest.mark.parametrize(
    ("skills", "says", "omits"),
    [
        (1, ["which adds", "There is little to gain: tss adds more"], "saves"),
        (60, ["stock drops", "little to gain in size on a 200k window"], "adds"),
    ],
)
def test_the_summary_never_oversells(home, skills, says, omits):
    write_skills(home, skills)
    text = " ".join(before_and_after(home.place, discover(home.place), Preferences()))
    assert all(words in text for words in [*says, "estimates"])
    assert omits not in text
