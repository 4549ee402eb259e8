"""Offers in the requests that the real CLI sends."""

import pytest

from tests.support.claude import claude
from tests.support.installed import install
from tests.support.scripted_api import call
from tests.support.shelf import SKILLS, fill, stock

TASK = "Fill out these PDF forms."
PDF_ENTRY = f"- kit:pdf-forms: {SKILLS['pdf-forms']}"
LAYERS = pytest.mark.parametrize("older", [False, True], ids=["with the mod", "on 2.1.144"])


@pytest.fixture(autouse=True)
def installed(home):
    stock(home, under=home.plugin("kit"))
    fill(home, 100, plugins=1)
    home.write(
        ".claude/agents/reader.md", "---\nname: reader\ndescription: R.\ntools: Read\n---\nR"
    )
    install(home, "--budget", "1000")


def test_a_subagent_is_offered_skills_for_its_task_if_it_can_use_them(home):
    for agent_type in ("general-purpose", "reader"):
        turn = call("Agent", description="Forms", prompt=TASK, subagent_type=agent_type)
        requests = claude(home, "Hello.", turn).requests
        [subagent] = [request for request in requests if "Hello." not in request.text]
        assert TASK in subagent.text
        assert (PDF_ENTRY in subagent.text) == ("[tss" in subagent.text) == (agent_type != "reader")
        assert not any(PDF_ENTRY in r.text for r in requests if r is not subagent)


@LAYERS
def test_a_follow_up_is_read_with_the_message_before_it(home, older):
    first = claude(home, "our PostgreSQL queries", older=older, env={"TSS_OFF": "1"})
    run = claude(home, "why so slow?", resume=first.session_id, older=older)
    assert "[tss" not in first.requests[0].text
    assert SKILLS["sql-tuning"] in run.requests[0].text


def test_the_line_on_screen_costs_no_context(home):
    run = claude(home, TASK)
    assert PDF_ENTRY in run.requests[0].text
    assert "tss suggested kit:pdf-forms" in run.transcript.read_text(encoding="utf-8")
    assert "tss suggested" not in run.requests[0].text
