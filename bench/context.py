"""The characters that the real CLIs spend on skills, with stock settings and with tss."""

from __future__ import annotations

import random
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path

from bench.corpus import Query, Skill, install, load_queries, load_skills
from bench.homes import home_with
from bench.tables import print_table
from tests.support import codex, installed, opencode
from tests.support.claude import MODEL_1M, MODEL_200K, binary, claude
from tests.support.home import Home
from tests.support.scripted_api import Request, call, strings

SIZES = (5, 50, 150, 270, 2378)
WINDOWS = {"200k": MODEL_200K, "1M": MODEL_1M}
USED_IN_A_WEEK = 16
NEEDY_PROMPTS, ROUTINE_PROMPTS = 3, 7
# The model searches for every needy prompt that draws no offer, and for so many routine ones.
# That is the rate of the trial in docs/benchmarks.md, rounded up.
ROUTINE_SEARCHES = 1


def text_chars(request: Request) -> int:
    """All that the model reads."""
    return sum(map(len, strings([request.get(key) for key in ("system", "tools", "messages")])))


def last_request(
    home: Home, model: str, prompts: Sequence[str], searched: Sequence[str]
) -> Request:
    """Of a conversation in which the model searches for the first words of `searched`."""
    session_id = None
    for prompt in prompts:
        turns = [call("SkillSearch", query=" ".join(prompt.split()[:10]))] * (prompt in searched)
        run = claude(home, prompt, *turns, args=["--model", model], resume=session_id)
        session_id = run.session_id
    return run.requests[-1]


def draws_an_offer(home: Home, prompt: str) -> bool:
    session_id = str(uuid.uuid4())
    done = installed.run_hook(home, "UserPromptSubmit", prompt=prompt, session_id=session_id)
    return bool(done.stdout)


def measure_claude(skills: Sequence[Skill], queries: Sequence[Query]) -> list[list[str]]:
    rng, ids = random.Random(0), {skill.id for skill in skills}
    asked = [query.text for query in queries if query.kind == "prompt" and query.relevant & ids]
    needy = rng.sample(asked, min(NEEDY_PROMPTS, len(asked)))
    chat = [query.text for query in queries if query.kind == "none" and query.text[0] != "/"]
    routine = rng.sample(chat, NEEDY_PROMPTS + ROUTINE_PROMPTS - len(needy))
    prompts = rng.sample(needy + routine, len(needy + routine))

    def first_requests() -> dict[str, Request]:
        return {w: claude(home, args=["--model", m]).requests[0] for w, m in WINDOWS.items()}

    with home_with(skills) as home:
        home.add_program("claude", binary())
        stock = first_requests()
        installed.install(home, "--no-mod", timeout=600)
        base = first_requests()
        installed.install(home, "--mod", timeout=600)
        fitted = first_requests()

        runnable = [name for name in home.names("--list") if name in ids]
        used = rng.sample(runnable, min(USED_IN_A_WEEK, len(runnable)))
        claude(home, "Hello.", *(call("Skill", skill=name) for name in used))
        searched = [prompt for prompt in needy if not draws_an_offer(home, prompt)]
        searched += routine[:ROUTINE_SEARCHES]
        late = {w: last_request(home, m, prompts, searched) for w, m in WINDOWS.items()}
        installed.uninstall(home)
        stock_late = {w: last_request(home, m, prompts, ()) for w, m in WINDOWS.items()}

    def spent(ours: Request, theirs: Request) -> int:
        """Whatever else tss changes in a request is charged to it."""
        return len(theirs.listings[0]) + text_chars(ours) - text_chars(theirs)

    rows = []
    for window, first in stock.items():
        at_the_end = spent(late[window], stock_late[window])
        figures = [len(first.listings[0]), spent(fitted[window], first), at_the_end]
        share = at_the_end / len(stock_late[window].listings[0])
        cells = [*(f"{chars:,}" for chars in figures), f"{share:.0%}"]
        rows.append([f"{len(skills):,}", window, *cells, f"{spent(base[window], first):,}"])
    return rows


def measure_others(skills: Sequence[Skill]) -> list[str]:
    """The first request of Codex and of OpenCode, with the skills in `~/.agents/skills`."""
    with tempfile.TemporaryDirectory(prefix="tss-") as folder:
        home = codex.add_codex(Home(folder))
        for skill in skills:
            home.write(f".agents/skills/{skill.id.replace(':', '-')}/SKILL.md", skill.text)
        figures = [codex.converse(home)[0].skill_chars]
        codex.install_fully(home)
        figures += [codex.converse(home)[0].skill_chars, opencode.opencode(home)[0].skill_chars]
        opencode.install_for_opencode(home)
        figures.append(opencode.opencode(home)[0].skill_chars)
    return [f"{number:,}" for number in (len(skills), *figures)]


def run(folder: Path, sizes: Sequence[int] = SIZES) -> None:
    skills, queries = load_skills(folder), load_queries(folder)
    labelled = sorted({id_ for query in queries for id_ in query.relevant})
    installs = []
    for size in sizes:
        # Up to half of an install is skills that some query is about, so that it draws offers.
        wanted = random.Random(size).sample(labelled, min((size + 1) // 2, len(labelled)))
        installs.append(install(skills, size, "context", wanted=frozenset(wanted)))
    header = ["stock", "tss, new", "tss, tenth prompt", "of stock", "tss with no mod, new"]
    rows = [row for each in installs for row in measure_claude(each, queries)]
    print_table("Claude Code", ["skills", "window", *header], rows)
    header = ["skills", "Codex", "with tss", "OpenCode", "with tss"]
    print_table("Codex and OpenCode", header, map(measure_others, installs))
