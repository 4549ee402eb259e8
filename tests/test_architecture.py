import ast
from pathlib import Path

import pytest

from tests.support.home import REPO

PACKAGE = REPO / "src" / "tss"
# A package may import those after it, and the modules at the top of `tss`.
ORDER = [
    "cli",
    "doctor",
    "stats",
    "install",
    "hooks",
    "context",
    "store",
    "search",
    "host",
    "common",
]


def imported_packages(path: Path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("tss."))


@pytest.mark.parametrize("package", [*ORDER, "."])
def test_imports_point_one_way(package):
    above = set(ORDER[: ORDER.index(package)] if package in ORDER else ORDER)
    paths = list((PACKAGE / package).glob("*.py"))
    assert paths
    assert {p.name: found for p in paths if (found := above & set(imported_packages(p)))} == {}


def test_every_package_has_its_place_and_an_empty_init():
    inits = list(PACKAGE.glob("*/__init__.py"))
    assert sorted(init.parent.name for init in inits) == sorted(ORDER)
    assert not any(init.read_bytes() for init in [*inits, PACKAGE / "__init__.py"])
