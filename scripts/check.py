"""Set up the development environment in .venv, then run ruff, mypy and pytest.

Needs only Python 3.10 or later, with pip or uv. Arguments go to pytest, and skip the linters.
`--bench ARGUMENTS` runs the benchmark instead.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PYTHON = VENV / PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def run(*command: object) -> None:
    words = [str(word) for word in command]
    print("$", " ".join(words).replace(f"{ROOT}{os.sep}", ""), flush=True)
    if code := subprocess.run(words, cwd=ROOT, check=False).returncode:
        sys.exit(code)


def find_uv() -> str:
    """uv makes an environment even where `venv` cannot, as on Debian without python3-venv."""
    target = ROOT / ".venv-tools"
    folders = os.pathsep.join(
        [os.environ.get("PATH", ""), str(target / "bin"), str(target / PROGRAMS)]
    )
    if not shutil.which("uv", path=folders):
        run(
            sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", target, "uv"
        )
    return shutil.which("uv", path=folders) or sys.exit("Could not install uv. Install it by hand.")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 10):
        sys.exit(
            "The pinned Claude Code CLI needs Python 3.10 or later. Run this with a newer one."
        )
    uv = find_uv()
    if not PYTHON.exists():
        run(uv, "venv", "--quiet", "--python", sys.executable, VENV)
    install = (uv, "pip", "install", "--quiet", "--python", PYTHON)
    run(*install, "--requirement", "requirements-dev.lock", "--editable", ".")
    if arguments[:1] == ["--bench"]:
        run(*install, "--group", "bench")
        run(
            PYTHON,
            "-m",
            "bench",
            *(os.path.abspath(a) if os.path.isdir(a) else a for a in arguments[1:]),
        )
        return
    if not arguments:
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        run(PYTHON, "-m", "mypy")
    run(PYTHON, "-m", "pytest", "-n", "auto", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
