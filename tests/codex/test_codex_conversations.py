"""What the real Codex sends to its model, in each state of trust."""

import json
import re

from tests.support import codex
from tests.support.codex import converse, shell
from tests.support.installed import snapshot, uninstall

USER = ".agents/skills"
OFFER, FALLBACK = "[tss offer]", "Only if no list of skills follows"


def _skills(home, filler=0):
    home.skill("pdf-forms", "Fill in PDF forms and flatten their fields.", under=USER)
    home.skill("helm-charts", "Write and lint Helm charts for Kubernetes.", under=USER)
    unlisted = "zebrafish-embryo-microscopy-segmentation-pipeline"
    home.skill(unlisted, "Segment zebrafish embryos.", "Stain them first.", under=USER)
    for number in range(filler):
        home.skill(f"routine-chore-number-{number}", f"Chore {number}. " + "word " * 80, under=USER)
    return unlisted


def _lists(request):
    """Whose lists the request carries."""
    ours = [text for text in request.from_tss if "helm-charts" in text and OFFER not in text]
    return ["stock"] * bool(request.stock_listing) + ["tss"] * len(ours)


def _tss(home, *arguments):
    return json.loads(home.tss(*arguments, "--for", "codex", "--json").stdout)


def _doctor(home):
    return [(finding["level"], finding["code"]) for finding in _tss(home, "doctor")["findings"]]


def test_the_model_has_one_list_through_every_change_of_trust(home):
    _skills(home)
    config = home.write(
        ".codex/config.toml", original := b"\xef\xbb\xbf# Mine\r\nmodel = 'gpt-6.3-astra'"
    )
    assert "/hooks" in codex.install(home).stdout
    assert config.read_bytes() == original
    assert {hook["trustStatus"] for hook in codex.hooks(home)} == {"untrusted"}
    assert _doctor(home) == [("warning", "hook-missing")]

    codex.trust(home)
    [request] = converse(home, "fill in this pdf form")
    assert _lists(request) == ["stock"]
    assert "tss-search" in request.from_tss[0]
    assert "pdf-forms/SKILL.md" in request.from_tss[1]
    assert _doctor(home) == [("warning", "not-fitted")]

    codex.install(home)
    assert _lists(converse(home, resume=True)[0]) == ["stock"]
    assert _lists(converse(home, flags=["--ephemeral"])[0]) == ["tss"]
    assert _lists(converse(home, flags=["-c", "skills.include_instructions=true"])[0]) == ["stock"]
    [request] = converse(home, env={"TSS_OFF": "1"})
    assert re.search(r"- helm-charts: \(file: r\d/helm-charts/SKILL.md\)", request.from_tss[-1])

    config.write_text(
        config.read_text().replace(':session_start:0:0"]', ':session_start:0:0"]\nenabled = false')
    )
    [request] = converse(home)
    assert FALLBACK in request.from_tss[0]
    assert _doctor(home) == [("error", "hook-missing")]
    assert "/hooks" in codex.install(home).stdout
    [request] = converse(home)
    assert (_lists(request), request.from_tss) == (["stock"], [])

    uninstall(home, "--for", "codex")
    assert config.read_bytes() == original
    assert not (home.path / ".codex/hooks.json").exists()
    assert not home.config.exists()


def test_the_model_finds_and_loads_an_unlisted_skill_in_the_sandbox(home):
    home.env["CODEX_HOME"] = str(home.path / "it's codex")
    codex.add_codex(home)
    unlisted = _skills(home, filler=330)
    codex.install_fully(home)
    assert not (home.path / ".codex/hooks.json").exists()

    def route(request, ending):
        return re.search(f"`([^`]+) {ending}`", request.from_tss[1])[1]

    turns = [
        lambda request: shell(f"{route(request, '.keywords.')} 'zebrafish embryos'"),
        lambda request: shell(f"{route(request, '--show NAME')} --show {unlisted}"),
        shell(f"cat ~/{USER}/pdf-forms/SKILL.md"),
    ]
    first, found, shown, _ = converse(home, "lint it with $helm-charts.", turns)
    assert (_lists(first), first.stock_listing) == (["tss"], "")
    assert first.skill_chars <= 8000
    assert unlisted not in str(first)
    assert f"{unlisted}/SKILL.md" in found.last_output
    assert "Stain them first." in shown.last_output

    home.tss("pin", *(f"routine-chore-number-{number}" for number in range(8)))
    home.tss("mute", "routine-chore-number-9")
    [request] = converse(home)
    listing = request.from_tss[1]
    for name in (unlisted, "pdf-forms", "helm-charts", "routine-chore-number-7"):
        assert re.search(rf"(?m)^- {name}: .+ \(file: .+/{name}/SKILL.md\)$", listing)
    assert not re.search(r"routine-chore-number-9\b", listing)
    assert 10_000 < request.skill_chars <= 12_000
    told = _tss(home, "listing")
    assert (told["text"], told["measured"]) == (listing, True)
    in_use = {row["name"] for row in _tss(home, "stats", "--unused")["in_use"]}
    assert {name for name in in_use if "chore" not in name} == {
        unlisted,
        "pdf-forms",
        "helm-charts",
    }


def test_resume_compaction_and_subagents_have_one_list_each(home):
    _skills(home)
    codex.install_fully(home)
    compact = ["-c", "model_auto_compact_token_limit=500"]
    requests = converse(home, turns=[shell("true"), "A summary."], flags=compact)
    requests += converse(home, turns=["A summary."], flags=compact, resume=True)
    requests += converse(home, resume=True)

    def act(request):
        """The parent starts two subagents, one of them a fork, and waits for each."""
        calls = [item["name"] for item in request["input"] if item["type"] == "function_call"]
        if "<multi_agent_role>You are an agent" in str(request) or len(calls) >= 4:
            return "Done."
        turn = codex.call("wait_agent", timeout_ms=10_000)
        if len(calls) % 2 == 0:
            fork = "none" if calls else "all"
            turn = codex.call("spawn_agent", task_name=fork, message="Help.", fork_turns=fork)
        return {**turn, "namespace": "collaboration"}

    team = converse(home, turns=[act] * 7)
    assert (len(requests), len(team)) == (6, 7)
    assert [_lists(request) for request in requests + team] == [["tss"]] * 13


def test_a_hook_stores_an_edit_so_that_the_sandbox_need_not_read_it(home):
    _skills(home)
    codex.install(home)
    hook = (home.path / ".codex/skill-tools/bin/tss-hook", "--for", "codex")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "hello"}
    home.run(*hook, stdin=json.dumps(event))
    home.skill("pdf-forms", "Now about origami.", under=USER)
    home.run(*hook, stdin=json.dumps(event))

    before = snapshot(home.path)
    assert home.names("--for", "codex", "origami", env={"CODEX_SESSION_ID": "s1"}) == ["pdf-forms"]
    assert snapshot(home.path) == before
