"""What the real CLI sends, with stock settings and with tss."""

from __future__ import annotations

import json
import random
import shlex
import uuid
from collections.abc import Sequence
from pathlib import Path

from bench.corpus import Query, Skill, install, load_queries, load_skills
from bench.homes import home_with
from bench.tables import print_table
from tests.support import installed
from tests.support.claude import MODEL_1M, MODEL_200K, binary, claude
from tests.support.home import Home
from tests.support.scripted_api import call

SIZES = (50, 270, 1000, 2378)
WINDOWS = {"200k": MODEL_200K, "1M": MODEL_1M}
CHECKED_PROMPTS = 5


def chars(request: dict) -> int:
    """The system prompt, the tools and the messages, as JSON."""
    parts = [request.get(key) for key in ("system", "tools", "messages")]
    return len(json.dumps(parts, ensure_ascii=False, separators=(",", ":")))


def describes(text: str, query: Query) -> bool:
    """Whether `text` has a line with some description of a right skill."""
    lines = (line.removeprefix("- ").partition(": ") for line in text.split("\n"))
    return any(name.split(" (")[0] in query.relevant and len(said) > 1 for name, _, said in lines)


def offer_for(home: Home, prompt: str, session_id: str = "") -> str:
    session_id = session_id or str(uuid.uuid4())
    out = installed.run_hook(home, "UserPromptSubmit", prompt=prompt, session_id=session_id).stdout
    return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""


def conversation_chars(home: Home, model: str, prompts: Sequence[str], *turns: dict) -> int:
    """The last request of a conversation, whose last prompt the model answers with `turns`."""
    session_id = None
    for number, prompt in enumerate(prompts, 1):
        played = turns if number == len(prompts) else ()
        run = claude(home, prompt, *played, args=["--model", model], resume=session_id)
        session_id = run.session_id
    return chars(run.requests[-1])


def prompts_that_fill_the_offers(home: Home, prompts: Sequence[Query]) -> list[str]:
    chosen, spent = [], 0
    for query in prompts:
        if offer := offer_for(home, query.text, "filling"):
            chosen.append(query.text)
            spent += len(offer)
    return chosen


def measure(skills: Sequence[Skill], queries: Sequence[Query]) -> tuple[list, list]:
    ids = {skill.id for skill in skills}
    answerable = [query for query in queries if query.relevant & ids]
    prompts = [query for query in answerable if query.kind == "prompt"]
    keywords = [query for query in answerable if query.kind == "keywords"]
    random.Random(0).shuffle(prompts)

    def share(hits: Sequence[bool]) -> str:
        return f"{100 * sum(hits) / len(hits):.0f}%"

    def first_requests() -> dict[str, dict]:
        return {w: claude(home, args=["--model", m]).requests[0] for w, m in WINDOWS.items()}

    with home_with(skills) as home:
        home.add_program("claude", binary())
        stock = first_requests()
        installed.install(home, timeout=600)
        capped = first_requests()

        offers = [offer_for(home, query.text) for query in prompts]
        for query, offer in list(zip(prompts, offers))[:CHECKED_PROMPTS]:
            sent = claude(home, query.text).requests[0].text
            assert describes(sent, query) == describes(offer, query), query.id
        search = home.tools / "bin/tss-search"
        searched = [describes(home.run(search, "--", q.text).stdout, q) for q in keywords]

        filling = prompts_that_fill_the_offers(home, prompts)
        searching = call("Bash", command=f"tss-search {shlex.quote(keywords[0].text)}")
        for skill in skills[:12]:
            home.tss("pin", skill.id)
        full = {w: conversation_chars(home, m, filling, searching) for w, m in WINDOWS.items()}
        (home.tools / "preferences.json").unlink()

        installed.install(home, "--no-listing", timeout=600)
        unlisted = first_requests()
        installed.uninstall(home)
        stock_full = {w: conversation_chars(home, m, filling) for w, m in WINDOWS.items()}

    sizes, shares = [], []
    for window, request in stock.items():
        before = chars(request)
        savings = (
            before - chars(capped[window]),
            stock_full[window] - full[window],
            before - chars(unlisted[window]),
        )
        label = [f"{len(skills):,}", window]
        sizes.append(
            [*label, f"{before:,}", f"{chars(capped[window]):,}", *(f"{n:,}" for n in savings)]
        )
        shares.append(
            [
                *label,
                len(prompts),
                share([describes(request.text, query) for query in prompts]),
                share(list(map(describes, offers, prompts))),
                f"{share(searched)} of {len(searched)}",
            ]
        )
    return sizes, shares


def run(folder: Path, sizes: Sequence[int] = SIZES) -> None:
    skills, queries = load_skills(folder), load_queries(folder)
    labelled = sorted({id_ for query in queries for id_ in query.relevant})
    size_rows, share_rows = [], []
    for size in sizes:
        # Up to half of an install is skills that some query is about, so that each has queries.
        wanted = random.Random(size).sample(labelled, min(size // 2, len(labelled)))
        rows = measure(install(skills, size, "context", wanted=frozenset(wanted)), queries)
        size_rows += rows[0]
        share_rows += rows[1]
    header = ["stock", "tss", "saved", "saved at full use", "saved with `--no-listing`"]
    print_table("First request, in characters", ["skills", "window", *header], size_rows)
    header = ["prompts", "stock", "tss, by offer", "tss, by one search"]
    print_table(
        "Right description in front of the model", ["skills", "window", *header], share_rows
    )
