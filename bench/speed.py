"""Whole-process times through the installed launchers, as ratios to starting Python."""

from __future__ import annotations

import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

from bench import baselines
from bench.corpus import Query, Skill, load_queries, load_skills
from bench.homes import home_with, path_of, sized
from bench.tables import print_table
from tests.support.claude import binary, claude
from tests.support.home import Home
from tests.support.installed import install, seed_library

SIZES = (270, 2378, 24_000)
ROUNDS = 61
BUILD_ROUNDS = 7
PYTHON = os.path.realpath(sys.executable)
FLOOR = "`python -I -S -c pass`"
# A child's peak memory starts at its parent's, so a small parent does the measuring.
PEAK = (
    "import os, sys; pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
    "_, status, usage = os.wait4(pid, 0); print(usage.ru_maxrss); sys.exit(status != 0)"
)


def seconds(home: Home, command: Sequence[object], stdin: str = "", **env: str) -> float:
    words, data = [str(word) for word in command], stdin.encode()
    start = time.perf_counter()
    # No timeout: with one, `subprocess` polls, and adds its own delay.
    done = subprocess.run(
        words, input=data, env={**home.env, **env}, cwd=home.cwd, capture_output=True, check=True
    )
    elapsed = time.perf_counter() - start
    assert b"systemMessage" not in done.stdout[:200] + done.stdout[-400:], done.stdout
    return elapsed


def peak_mb(home: Home, *command: object) -> float:
    done = home.run(PYTHON, "-I", "-S", "-c", PEAK, *command, timeout=3600)
    assert done.returncode == 0, done.stderr
    return int(done.stdout.split()[-1]) / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def cases(
    home: Home, skills: Sequence[Skill], queries: Sequence[Query]
) -> dict[str, Callable[[], float]]:
    rng = random.Random(0)
    search, hook = home.tools / "bin/tss-search", home.tools / "bin/tss-hook"
    conversation = claude(home)

    def some(kind: str) -> str:
        return rng.choice([query.text for query in queries if query.kind == kind])

    def event(name: str, **fields: object) -> float:
        for ledger in home.tools.glob("cache/sessions/*.ledger*"):
            ledger.unlink()  # A spent budget would let the prompt hook skip its work.
        fields.update(
            hook_event_name=name,
            session_id=conversation.session_id,
            transcript_path=str(conversation.transcript),
            cwd=str(home.cwd),
        )
        return seconds(home, [hook], json.dumps(fields), CLAUDE_ENV_FILE=str(home.root / "env"))

    def after_an_edit() -> float:
        with path_of(home, edited).open("a") as file:
            file.write("One more line.\n")
        elapsed = seconds(home, [search, "--", some("keywords")])
        event("SessionStart")  # Brings the conversation's own view, if it has one, up to date.
        return elapsed

    edited = sorted(skills, key=lambda skill: len(skill.text))[len(skills) // 2]
    pasted = " ".join(skill.body for skill in skills[:60]).replace("\0", "").encode()[:100_000]
    return {
        FLOOR: lambda: seconds(home, [PYTHON, "-I", "-S", "-c", "pass"]),
        "`tss-search`, keywords": lambda: seconds(home, [search, "--", some("keywords")]),
        "the same in a conversation": lambda: seconds(
            home, [search, "--", some("keywords")], CLAUDE_CODE_SESSION_ID=conversation.session_id
        ),
        "`tss-search`, a whole prompt": lambda: seconds(home, [search, "--", some("prompt")]),
        "`tss-search`, 100 KB": lambda: seconds(
            home, [search, "--", pasted.decode(errors="ignore")]
        ),
        "SessionStart": lambda: event("SessionStart", source="startup"),
        "SubagentStart": lambda: event("SubagentStart", agent_id="a", agent_type="Plan"),
        "UserPromptSubmit": lambda: event("UserPromptSubmit", prompt=some("prompt")),
        "PostToolUse, the stub's search": lambda: event(
            "PostToolUse", tool_name="Skill", tool_input={"skill": "tss", "args": some("keywords")}
        ),
        "first search after an edit": after_an_edit,
    }


def measure(skills: Sequence[Skill], queries: Sequence[Query]) -> dict[str, str]:
    with home_with(skills) as home:
        home.add_program("claude", binary())
        install(home, timeout=3600)
        used = {skill.id: {"usageCount": 1 + n} for n, skill in enumerate(skills[:20])}
        home.merge_json(".claude.json", lambda state: state.update(skillUsage=used))
        timed = cases(home, skills, queries)
        rounds = ROUNDS if len(skills) < 10_000 else 9
        # Interleaved, so that a busy moment slows the floor and the cases alike.
        samples = [{name: case() for name, case in timed.items()} for _ in range(rounds)]
        medians = {name: median(sample[name] for sample in samples) for name in timed}
        figures = {name: f"{value / medians[FLOOR]:.2f}×" for name, value in medians.items()}
        figures[FLOOR] = f"{medians[FLOOR] * 1000:.1f} ms"
        search_mb = peak_mb(home, home.tools / "bin/tss-search", "review python code for security")
        figures["search, peak memory"] = f"{search_mb:.0f} MB"
        figures.update(full_build(home, skills))
        return figures


def total_peak_mb(home: Home, *command: object) -> float:
    """The most that a command and its children hold at once, sampled every few milliseconds."""
    peak = 0
    with psutil.Popen(command, env=home.env, cwd=home.cwd, stdout=subprocess.DEVNULL) as parent:
        while parent.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in [parent, *parent.children()]))
            time.sleep(0.005)
    assert parent.returncode == 0
    return peak / (1 << 20)


@contextmanager
def one_processor() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def full_build(home: Home, skills: Sequence[Skill]) -> dict[str, str]:
    """From skill files to a first answer, with no index or cache. The CLI is not asked."""
    (home.programs / "claude").unlink()
    search = (home.tools / "bin/tss-search", "pdf")

    def forget() -> None:
        shutil.rmtree(home.tools / "cache")
        (home.tools / "skill-index.json").unlink()

    def timed() -> tuple[float, float]:
        """The median seconds, and the median ratio to the FTS5 build that follows each."""
        times, ratios = [], []
        for _ in range(BUILD_ROUNDS if len(skills) < 10_000 else 1):
            forget()
            times.append(seconds(home, search))
            start = time.perf_counter()
            baselines.build_fts5(skills).close()
            ratios.append(times[-1] / (time.perf_counter() - start))
        return median(times), median(ratios)

    elapsed, ratio = timed()
    figures = {"full build": f"{elapsed:.1f} s", "full build, over FTS5's": f"{ratio:.1f}×"}
    if hasattr(os, "sched_setaffinity"):
        with one_processor():
            figures["the same on one processor"] = f"{timed()[1]:.1f}×"
    forget()
    figures["full build, peak memory"] = f"{total_peak_mb(home, *search):.0f} MB"
    return figures


def with_transcripts(skills: Sequence[Skill], queries: Sequence[Query]) -> None:
    """Install and the prompt hook, with no transcripts and with 2 GB, half in this conversation."""
    rows = []
    for megabytes in (0, 2048):
        with home_with(skills) as home:
            real = claude(home).transcript
            filler = (json.dumps({"type": "user", "message": "word " * 200}) + "\n").encode() * 1024
            start = real.read_bytes()
            for number in range(megabytes // 2):
                real.with_name(f"old-{number}.jsonl").write_bytes(start + filler[: -len(start)])
                with real.open("ab") as file:
                    file.write(filler)
            seed_library(home)  # Made once for all homes, so only the first row would pay for it.
            began = time.perf_counter()
            install(home)
            install_s = time.perf_counter() - began
            fields = {"hook_event_name": "UserPromptSubmit", "session_id": real.stem}
            prompts = [query.text for query in queries if query.kind == "prompt"][:ROUNDS]
            ratios = []
            for prompt in prompts:
                for ledger in home.tools.glob("cache/sessions/*.ledger*"):
                    ledger.unlink()
                stdin = json.dumps({**fields, "prompt": prompt})
                hook_s = seconds(home, [home.tools / "bin/tss-hook"], stdin)
                ratios.append(hook_s / seconds(home, [PYTHON, "-I", "-S", "-c", "pass"]))
            rows.append([f"{megabytes:,} MB", f"{install_s:.1f} s", f"{median(ratios):.2f}×"])
    print_table("Transcripts, at 270 skills", ["transcripts", "install", "UserPromptSubmit"], rows)


def run(folder: Path, sizes: Sequence[int] = SIZES) -> None:
    skills, queries = load_skills(folder), load_queries(folder)
    columns = [measure(sized(skills, size), queries) for size in sizes]
    print_table(
        "Speed and memory",
        ["", *(f"{size:,} skills" for size in sizes)],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )
    if tuple(sizes) == SIZES:
        with_transcripts(sized(skills, 270), queries)
