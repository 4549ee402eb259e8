import subprocess
import sys

import pytest

from tss.store import workers

TOPICS = ["charts", "invoices", "Kubernetes", "déjà vu", "表格", "camelCase", "lone \ud83d half"]


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "MIN_SHARE", 2)
    found = []
    for number, topic in enumerate(TOPICS):
        path = tmp_path / f"{number}.md"
        path.write_text(f"---\nname: s\n---\nStep {number}: review the w{'o' * number}rd.\n")
        found.append((f"key{number}", f"skill-{number}", f"Work with {topic}.", str(path), "s", ()))
    found.append(("builtin", "loop", "Repeat a prompt.", None, "loop", ()))
    return [workers.Job(*fields) for fields in found]


@pytest.fixture
def children(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return started


@pytest.fixture
def build(jobs, monkeypatch):
    def on(processors, progress=lambda done: None):
        monkeypatch.setattr(workers, "processors", lambda: processors)
        return workers.build(jobs, progress)

    return on


@pytest.mark.parametrize(("processors", "expected"), [(2, 1), (3, 2), (64, 3)])
def test_workers_give_the_bytes_that_one_process_gives(
    build, children, monkeypatch, processors, expected
):
    alone = build(1)
    assert children == []
    monkeypatch.delattr(workers, "_add")  # So the parent cannot have done their shares.
    reported = []
    assert build(processors, reported.append) == alone
    assert [child.returncode for child in children] == [0] * expected
    assert reported[-1] == len(TOPICS) + 1


@pytest.mark.parametrize(
    "program",
    [
        "raise SystemExit(1)",
        "pass",
        "import os, sys; sys.stdin.buffer.read(); os.write(1, b'half a result'); os._exit(9)",
    ],
)
def test_a_failed_workers_share_is_done_all_the_same(build, monkeypatch, program):
    monkeypatch.setattr(workers, "_START", program)
    assert build(3) == build(1)


def test_a_build_needs_no_python_to_start(build, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    assert build(3) == build(1)


def test_an_interrupted_build_leaves_no_process_behind(build, children, monkeypatch):
    def interrupt(done):
        raise KeyboardInterrupt

    monkeypatch.setattr(workers, "_START", "import time; time.sleep(600)")
    with pytest.raises(KeyboardInterrupt):
        build(3, interrupt)
    assert [child.returncode is not None for child in children] == [True, True]
