"""Fetching the libraries with real pip and uv, from a folder of wheels in place of the index."""

import importlib.metadata
import io
import os
import sys
import tarfile
import zipfile

import pytest
from uv import find_uv_bin

from tests.support.home import REPO
from tests.support.installed import snapshot
from tests.support.outside import OFFLINE
from tss.install import dependencies, launchers

pytestmark = [pytest.mark.usefixtures("pdf"), pytest.mark.skipif(os.name == "nt", reason="sh")]
BARE = (launchers.real_python(), "-S", REPO / "install.py")  # -S: no library is in sight.


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """Lower-case name -> a wheel made again from this environment, for tss's libraries."""
    folder = tmp_path_factory.mktemp("wheels")
    made, pending = {}, list(dependencies.REQUIREMENTS)
    while pending:
        name = dependencies.name_of(pending.pop()).lower().replace("-", "_")
        for found in importlib.metadata.distributions(name=name):
            if name not in made:
                made[name] = folder / f"{name}-{found.version}-py3-none-any.whl"
                with zipfile.ZipFile(made[name], "w") as wheel:
                    for file in found.files:
                        if file.parts[0] != ".." and file.suffix != ".pyc":
                            wheel.write(file.locate(), str(file))
                pending += [each for each in found.requires or () if "extra" not in each]
    return made


def index(home, wheels, *, source_only):
    """The variables for an index where those names have only source, which marks being built."""
    folder = home.root / "index"
    folder.mkdir()
    for name, wheel in wheels.items():
        if name not in source_only:
            os.link(wheel, folder / wheel.name)
    for name, version in source_only.items():
        code = f"open({str(home.root / 'built')!r}, 'w')".encode()
        project = b'[build-system]\nrequires = []\nbuild-backend = "b"\nbackend-path = ["."]'
        with tarfile.open(folder / f"{name}-{version}.tar.gz", "w:gz") as archive:
            for file, content in {"b.py": code, "pyproject.toml": project}.items():
                member = tarfile.TarInfo(f"{name}-{version}/{file}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return {**OFFLINE, "PIP_FIND_LINKS": str(folder), "UV_FIND_LINKS": str(folder)}


@pytest.fixture
def only_uv(home):
    """The command that installs on a Python that has no pip."""
    home.add_program("uv", find_uv_bin())
    home.run(sys.executable, "-m", "venv", "--without-pip", home.root / "venv")
    return home.root / "venv/bin/python", REPO / "install.py"


def test_it_goes_on_without_an_optional_library_that_has_no_wheel(home, wheels):
    env = index(home, wheels, source_only={"orjson": "3.99", "pystemmer": "3.99"})

    done = home.run(*BARE, env=env)

    assert done.returncode == 0, done.stderr
    said = " ".join(done.stderr.split())
    assert "without orjson" in said
    assert "without PyStemmer" in said
    assert not (home.root / "built").exists()
    assert os.listdir(home.root / "tmp") == []
    assert "pdf-forms" in home.run(home.tools / "bin/tss-search", "flattening").stdout
    assert home.run(home.tools / "bin/tss", "doctor").returncode == 0
    assert "Nothing to change" in home.run(home.tools / "bin/tss", "install", env=OFFLINE).stdout


def test_a_later_install_adds_the_wheel_that_has_appeared(home, wheels, only_uv):
    if "orjson" not in wheels:
        pytest.skip("orjson has no wheel for this Python")
    env = index(home, wheels, source_only={"orjson": "3.99"})
    assert "without orjson" in home.run(*only_uv, env=env).stderr
    os.link(wheels["orjson"], home.root / "index" / wheels["orjson"].name)

    done = home.run(*only_uv, env=env)

    assert (done.returncode, "without" in done.stderr) == (0, False)
    assert list(home.tools.glob("lib/*/orjson"))
    assert not (home.root / "built").exists()


def test_a_needed_library_that_has_no_wheel_is_named(home, wheels, only_uv):
    env = index(home, wheels, source_only={"pyyaml": "6.99"})
    before = snapshot(home.root)

    done = home.run(*only_uv, env=env)

    assert (done.returncode, snapshot(home.root)) == (1, before)
    assert "tss needs pyyaml, and found no wheel for Python 3." in done.stderr
    assert "another Python" in done.stderr
    assert "Check the network" not in done.stderr


def test_an_index_that_has_nothing_is_blamed_on_the_network(home, only_uv):
    before = snapshot(home.root)
    done = home.run(*only_uv, env=OFFLINE)
    assert (done.returncode, snapshot(home.root)) == (1, before)
    assert "Nothing was changed" in done.stderr
    assert "Check the network" in done.stderr


def test_nothing_in_the_working_folder_is_run(home, wheels):
    ran = home.root / "ran"
    for module in ("pip.py", "runpy.py", "typer.py"):
        home.write(home.cwd / module, f"open({str(ran)!r}, 'w')")
    for program in ("uv", "pip", "pip3", "bin/uv"):
        home.write(home.cwd / program, f"#!/bin/sh\n: > '{ran}'\n").chmod(0o755)
    env = {**index(home, wheels, source_only={}), "PATH": f".::bin:{home.programs}"}

    done = home.run(*BARE, "--dry-run", env=env)

    assert done.returncode == 0, done.stderr
    assert not ran.exists()
