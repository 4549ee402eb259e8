"""The real OpenCode with tss installed. A run takes seconds, so each test checks a whole story."""

import json
import re

import pytest

from tests.support.home import REPO
from tests.support.installed import uninstall
from tests.support.opencode import config_of, install_for_opencode, opencode
from tests.support.scripted_api import call
from tss.context.routes import RULE_START

PDF = "Fill in and merge PDF forms. Use when asked to fill out a PDF form."
KILN = "Plan a kiln firing schedule for stoneware glazes. " + "It covers cones and ramps. " * 4
PROMPT = "Fill out this PDF form for me"
EARLIER_STUB = "---\n# toolsearch-for-skills stub\ndescription: Search every skill.\n---\n"


def skill(home, name, description, under=".agents/skills", **details):
    return home.skill(name, description, f"Body of {name}.", under=under, **details)


def add_many(home, prefix="filler", number=250):
    for n in range(number):
        skill(home, f"{prefix}-ledger-of-the-depot-{n}", f"Look after the ledger of depot{n}. " * 4)


def tss(home, *arguments):
    done = home.tss(*arguments, "--for", "opencode", "--json")
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_from_install_to_uninstall(home):
    add_many(home)
    skill(home, "pdf-forms-and-other-paperwork", PDF)
    skill(home, "stoneware-kiln-firing-schedules", KILN)
    install_for_opencode(home)
    assert not tss(home, "listing")["measured"]

    task = call("subagent", agent="general", description="Help", prompt="Plan a kiln firing")
    search, load = call("SkillSearch", query="kiln glaze"), "stoneware-kiln-firing-schedules"
    turns = [search, call("skill", id=load), task, "Planned.", "Done."]
    first, searched, loaded, subagent, last = opencode(home, PROMPT, *turns)

    assert RULE_START in first.listing
    assert 5000 < first.skill_chars <= 8000
    assert load not in first.text
    [message] = first.said_by("user")
    assert re.match(rf"{PROMPT}\n+<system-reminder>\n\[tss offer]", message)
    assert f"- pdf-forms-and-other-paperwork: {PDF}" in message
    [answer] = searched.said_by("tool")
    assert f"- {load}: Plan a kiln" in answer
    assert len(answer) < 1800
    assert f"Body of {load}." in loaded.said_by("tool")[-1]
    assert subagent.listing == last.listing == first.listing
    assert "SkillSearch" in subagent.tools
    assert f"- {load}" in subagent.said_by("user")[0]

    listing = tss(home, "listing")
    assert (listing["text"], listing["measured"]) == (first.listing, True)
    stats = tss(home, "stats")
    assert stats["searches"] == {"count": 1, "led_to_invocation": 1}
    assert (stats["offers"]["count"], stats["most_used"]) == (2, [{"name": load, "uses": 1}])

    # A pin, a use and a pack of new skills change nothing that the conversation has been sent.
    assert home.tss("pin", "filler-ledger-of-the-depot-249").returncode == 0
    add_many(home, "later", 60)
    [later] = opencode(home, "Thank you.", args=["--continue"])
    assert later.listing == first.listing
    assert later.said_by("user")[0] == message
    [addition] = [text for text in later.said_by("user") if "New skills are available" in text]
    assert "later-ledger-of-the-depot-59" in addition
    assert len(addition) < 8200

    [fresh] = opencode(home)
    assert f"- {load}: Plan a kiln" in fresh.listing
    assert "- filler-ledger-of-the-depot-249: Look after" in fresh.listing
    assert not home.config.exists()

    uninstall(home, "--for", "opencode")
    [stock] = opencode(home, PROMPT)
    assert stock.listing.count("<skill>") == 314
    assert stock.said_by("user") == [PROMPT]
    assert "SkillSearch" not in stock.tools


def test_what_opencode_lists_is_what_is_live(home):
    skill(home, "pdf-forms", PDF)
    skill(home, "muted", "Merge PDF forms quietly.")
    skill(home, "manual", "Repair a bicycle chain.", extra="disable-model-invocation: true")
    skill(home, "secret-pdf", PDF)
    skill(home, "secret-bicycle", "Bicycle.", extra="disable-model-invocation: true")
    skill(home, "kiln", "Overridden.")
    skill(home, "kiln", KILN, under="elsewhere")
    home.write(".claude/skills/tss/SKILL.md", EARLIER_STUB)
    rules = {"*": "ask", "subagent": "allow", "skill": {"secret-*": "deny"}}
    agents = {"explore": {"permission": {"skill": "deny"}}}
    more = {"permission": rules, "agent": agents, "skills": ["~/elsewhere"]}
    config = home.write("more.json", more)
    install_for_opencode(home)
    assert home.tss("mute", "muted").returncode == 0

    searches = [call("SkillSearch", query=query) for query in ("pdf", "kiln firing", "bicycle")]
    explore = call("subagent", agent="explore", description="Look", prompt=PROMPT)
    variables = {"OPENCODE_CONFIG": str(config)}
    first, *_, explorer, last = opencode(home, PROMPT, *searches, explore, env=variables)

    # So few skills fit as they are.
    listed = re.findall("<id>(.*)</id>", first.listing)
    assert listed == ["kiln", "opencode", "pdf-forms", "report"]
    assert "secret-" not in last.text
    pdf, kiln, manual, _ = last.said_by("tool")
    assert "- muted: (muted)" in pdf
    assert "- kiln: Plan a kiln" in kiln
    assert "The user can type: @manual" in manual
    assert "[tss" not in explorer.text
    assert "SkillSearch" not in explorer.tools


@pytest.mark.parametrize("fault", ["hangs", "library is gone", "switched off"])
def test_any_failure_leaves_stock(home, fault):
    add_many(home, number=50)
    skill(home, "pdf-forms", PDF)
    install_for_opencode(home)
    tools, plugin = config_of(home) / "skill-tools", config_of(home) / "plugins/tss.js"
    if fault == "hangs":
        (tools / "bin/tss-hook").write_text("sleep 20\n")
        plugin.write_text(plugin.read_text().replace("= 10_000", "= 200"))
    elif fault == "library is gone":
        (tools / "lib").rename(tools / "gone")

    # OpenCode's own listing leaves out the stub that tss installs for Claude Code.
    home.write(".claude/skills/tss/SKILL.md", (REPO / "hooks/SKILL.md").read_text())

    [request] = opencode(home, PROMPT, env={"TSS_OFF": "1"} if fault == "switched off" else {})
    assert request.listing.count("<skill>") == 53
    assert request.said_by("user") == [PROMPT]
    assert "SkillSearch" not in request.tools
