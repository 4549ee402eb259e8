"""The install as the real CLI sees it."""

import json
import os
import shutil

import pytest

from tests.support.claude import UNCAPPED, binary, claude
from tests.support.home import Home
from tests.support.installed import break_install, install, uninstall
from tests.support.scripted_api import call

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the test home has no Git Bash")
DESCRIPTION = "Fill out PDF forms and flatten their fields."
ROOMY = ("--settings", json.dumps({"skillListingBudgetFraction": 1}))


def test_settings_written_for_an_awkward_home_work_and_uninstall_restores_descriptions(tmp_path):
    home = Home(tmp_path, """Zoë's "home" $HOME""")
    home.skill("pdf-forms", DESCRIPTION)
    home.write(".claude/settings.json", '\ufeff{\r\n\t"env": {"A": "é"}\r\n}'.encode("utf-16-le"))
    install(home, "--budget", "1000")

    run = claude(home, "Hello.", call("Bash", command="tss-search 'pdf form'"), args=ROOMY)

    assert "[tss]" in run.requests[0].listing
    assert DESCRIPTION in run.requests[-1].tool_results[0][0]
    uninstall(home)
    after = claude(home, args=ROOMY).requests[0]
    assert DESCRIPTION in after.listing
    assert "tss" not in after.listing


@pytest.mark.parametrize("fault", ["python exits 2", "all gone"])
def test_with_a_broken_install_the_prompt_is_still_sent(home, pdf, fault):
    install(home)
    if fault == "all gone":
        shutil.rmtree(home.tools)
    else:
        break_install(home, fault)

    # Longer than a pipe holds, so the hook exits before the CLI has finished writing to it.
    run = claude(home, "My own words. " * 10_000, args=("--output-format=stream-json", "--verbose"))

    assert "My own words." in run.requests[0].text
    assert "python3 install.py" not in run.requests[0].text
    if fault != "all gone":
        assert "python3 install.py" in run.stdout


def test_uninstall_finds_our_entries_after_the_cli_has_rewritten_the_file(home):
    home.plugin("docs")
    shutil.rmtree(home.config)
    home.write(".claude/settings.json", '{"skillListingMaxDescChars":200}')
    install(home, "--no-listing")
    written = home.settings.read_bytes()
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    home.run(binary(), "plugin", "marketplace", "add", home.path / "shop", env=quiet)
    assert home.settings.read_bytes() != written

    uninstall(home)

    values = json.loads(home.settings.read_bytes())
    assert values.pop("extraKnownMarketplaces")
    assert values == {"skillListingMaxDescChars": 200}


def test_no_listing_removes_the_skill_tool_until_it_is_reversed(home, pdf):
    def has_skill_tool():
        return "Skill" in [tool["name"] for tool in claude(home).requests[0]["tools"]]

    install(home, "--no-listing")
    assert not has_skill_tool()
    install(home, "--listing")
    assert has_skill_tool()


def test_with_hooks_off_the_stub_says_how_to_search_and_runs_nothing(home, pdf):
    install(home)
    off = json.dumps({**json.loads(UNCAPPED), "disableAllHooks": True})
    words = "pdf $(touch made) `touch made` !`touch made`"

    run = claude(home, "Hello.", call("Skill", skill="tss", args=words), args=("--settings", off))

    assert "tss-search 'keywords'" in run.requests[-1].text
    assert run.requests[-1].text.count(DESCRIPTION) == 1  # In the listing.
    assert not (home.cwd / "made").exists()


def test_what_the_cli_skips_under_hooks_does_not_stop_an_install(home, pdf):
    skipped = {"Stop": None, "TODO": "tidy up", "Future": {"a": 1}, "Disabled": [{"b": 2}]}
    original = home.write(".claude/settings.json", {"hooks": skipped}).read_bytes()
    install(home, "--no-mod")
    assert "[tss]" in claude(home).requests[0].text
    uninstall(home)
    assert home.settings.read_bytes() == original
