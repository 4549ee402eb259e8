"""Sharing a large build among processes. The segment is the same however many take part."""

from __future__ import annotations

import marshal
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from tss.frontmatter import read_body
from tss.search.weights import Document
from tss.store.segment_writer import SegmentBuilder


class Job(NamedTuple):
    """A document whose body has not been read yet."""

    key: str
    name: str  # With its alias.
    description: str
    path: str | None
    skill_name: str
    keywords: tuple[str, ...]


# Each process learns the vocabulary for itself, so a smaller share or a fifth one gains little.
MIN_SHARE = 100
MAX_PROCESSES = 4

_START = (
    "import marshal, sys; sys.path[:], *share = marshal.loads(sys.stdin.buffer.read()); "
    "from tss.store.workers import serve; serve(*share)"
)


def processors() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def build(jobs: list[Job], progress: Callable[[int], None]) -> bytes:
    """The bytes of a segment. Of N processes, each takes every Nth document."""
    step = max(min(processors(), MAX_PROCESSES, len(jobs) // MIN_SHARE), 1)
    postings = SegmentBuilder()
    workers = {first: _Worker() for first in range(1, step)}
    try:
        for first, worker in workers.items():
            worker.send(jobs[first::step], first, step)
        for number in range(0, len(jobs), step):
            postings.add(number, _read(jobs[number]))
            progress(min(number + step, len(jobs)))
        for first, worker in workers.items():
            if dumped := worker.result():
                postings.merge(dumped)
            else:
                _add(postings, jobs[first::step], first, step)
    finally:
        for worker in workers.values():
            worker.stop()
    return postings.finish([job.key for job in jobs])


def serve(share: list[tuple[Any, ...]], first: int, step: int) -> None:
    """What a worker process does."""
    postings = SegmentBuilder()
    _add(postings, [Job(*fields) for fields in share], first, step)
    sys.stdout.buffer.write(postings.dump())
    sys.stdout.flush()
    os._exit(0)  # The parent is waiting, and freeing the vocabulary takes a while.


def _add(postings: SegmentBuilder, share: list[Job], first: int, step: int) -> None:
    for turn, job in enumerate(share):
        postings.add(first + turn * step, _read(job))


def _read(job: Job) -> Document:
    body = read_body(job.path, job.skill_name)
    return Document(job.key, job.name, job.description, body, job.keywords)


class _Worker:
    """A child process that writes no file. If it fails in any way, it only has no result."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError):
            self._process = None

    def send(self, share: list[Job], first: int, step: int) -> None:
        if self._process and self._process.stdin:
            try:
                with self._process.stdin as pipe:
                    pipe.write(marshal.dumps((sys.path, list(map(tuple, share)), first, step)))
            except (OSError, ValueError):
                self.stop()

    def result(self) -> bytes:
        if not (self._process and self._process.stdout):
            return b""
        dumped = self._process.stdout.read()
        return dumped if self._process.wait() == 0 else b""

    def stop(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None
