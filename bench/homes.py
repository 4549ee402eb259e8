"""Throwaway homes that hold the benchmark's skills, installed as plugins."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from bench.corpus import Skill, install
from tests.support.home import Home


def sized(skills: Sequence[Skill], size: int) -> list[Skill]:
    """A seeded install or, past the corpus's size, the corpus repeated under other names."""
    if size <= len(skills):
        return install(skills, size, "speed")
    copies = (
        replace(skill, id=f"c{copy}-{skill.id}", pack=f"c{copy}-{skill.pack}")
        for copy in count()
        for skill in skills
    )
    return list(islice(copies, size))


def path_of(home: Home, skill: Skill) -> Path:
    return home.path / "shop" / skill.pack / "skills" / skill.folder / "SKILL.md"


@contextmanager
def home_with(skills: Sequence[Skill]) -> Iterator[Home]:
    with tempfile.TemporaryDirectory(prefix="tss-") as folder:
        home = Home(folder)
        for pack in sorted({skill.pack for skill in skills}):
            home.plugin(pack)
        for skill in skills:
            home.write(path_of(home, skill), skill.text)
        yield home
