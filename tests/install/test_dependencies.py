import base64
import hashlib
import sys

import pytest

from tests.support.home import REPO
from tests.support.installed import install
from tests.support.outside import OFFLINE
from tss.install import dependencies, launchers

BARE = (launchers.real_python(), "-I", "-S")


def test_the_requirements_are_those_of_the_distribution():
    tomllib = pytest.importorskip("tomllib")
    listed = tomllib.loads((REPO / "pyproject.toml").read_text())["project"]["dependencies"]
    assert tuple(each.partition(";")[0] for each in listed) == dependencies.REQUIREMENTS
    marked = {dependencies.name_of(each) for each in listed if ";" in each}
    assert marked == set(dependencies.OPTIONAL)


def distribution(home, name, version, *requires):
    home.write(f"site/{name}.py", name)
    lines = [f"Version: {version}", *(f"Requires-Dist: {each}" for each in requires)]
    home.write(f"site/{name}-{version}.dist-info/METADATA", "\n".join(lines))
    digest = base64.urlsafe_b64encode(hashlib.sha256(name.encode()).digest()).decode().rstrip("=")
    record = f"{name}.py,sha256={digest},1\n../../bin/{name},,\n__pycache__/{name}.pyc,,\n"
    return home.write(f"site/{name}-{version}.dist-info/RECORD", record)


@pytest.mark.parametrize(
    ("version", "damage", "usable"),
    [
        ("3", None, True),
        ("3.10.1", None, True),
        ("2.9", None, False),
        ("4.0", None, False),
        ("3.1", "edited", False),
        ("3.1", "no record", False),
        ("3.1", "deleted", False),
    ],
)
def test_libraries_are_copied_only_when_all_are_whole_and_recent(home, version, damage, usable):
    optional = ('docs; extra == "docs"', 'colour; platform_system == "Plan 9"')
    distribution(home, "top_lib", version, "below (>=1.0)", *optional)
    distribution(home, "docs", "1")
    record = distribution(home, "below", "1.0", "top-lib")
    if damage == "edited":
        home.write("site/below.py", "other")
    elif damage:
        (record if damage == "no record" else home.path / "site/below.py").unlink()
    found = dependencies.find(["Top.Lib>=3,<4"], [str(home.path / "site")])
    assert (found and sorted(found)) == (["below.py", "top_lib.py"] if usable else None)


@pytest.mark.parametrize("script", ["install.py", "uninstall.py"])
@pytest.mark.parametrize(("flag", "code"), [("--help", 0), ("--nonsense", 2)])
def test_help_and_wrong_usage_need_no_library(home, script, flag, code):
    done = home.run(*BARE, REPO / script, flag, env=OFFLINE)
    assert done.returncode == code
    assert "--dry-run" in done.stdout + done.stderr


def test_with_neither_pip_nor_uv_it_names_the_remedy(home):
    home.run(sys.executable, "-m", "venv", "--without-pip", home.root / "venv")
    python = next((home.root / "venv").glob("[bS]*/python*"))
    done = home.run(python, REPO / "install.py")
    assert done.returncode == 1
    assert "needs pip or uv" in done.stderr


def test_a_second_install_takes_its_libraries_from_the_first(home):
    install(home)
    done = home.run(*BARE, REPO / "install.py", env=OFFLINE)
    assert "Nothing to change" in done.stdout, done.stderr


def test_nothing_settles_for_a_fallback_before_the_libraries_are_fetched(home):
    probe = "import sys, tss.cli.bare; print(*sys.modules)"
    loaded = home.run(sys.executable, "-c", probe).stdout.split()
    assert "tss.cli.bare" in loaded
    assert not {"orjson", "yaml", "Stemmer", "platformdirs", "rich", "typer"} & set(loaded)
