"""Set up the development environment in .venv, then run ruff, mypy and pytest.

Needs Python 3.10 or later, with pip or uv, and npm for the tests on an older Claude Code.
Arguments go to pytest, and skip the linters.
`--bench ARGUMENTS` runs the benchmark instead.
"""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PYTHON = VENV / PROGRAMS / ("python.exe" if os.name == "nt" else "python")
# The last CLI measured that runs no mods. No claude-agent-sdk carries it, so it comes from npm.
OLDER_VERSION = "2.1.144"
OLDER_CLI = VENV / f"claude-{OLDER_VERSION}" / ("claude.exe" if os.name == "nt" else "claude")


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


def fetch_older_cli() -> None:
    """`npm pack` only downloads: it installs nothing and runs no script."""
    npm = shutil.which("npm")
    if not npm:
        print(f"No npm, so the tests on Claude Code {OLDER_VERSION} will be skipped.")
        return
    processor = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    package = f"@anthropic-ai/claude-code-{sys.platform}-{processor}@{OLDER_VERSION}"
    with tempfile.TemporaryDirectory(dir=VENV) as folder:
        run(npm, "pack", "--loglevel", "error", "--pack-destination", folder, package)
        program = Path(folder, OLDER_CLI.name)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            program.write_bytes(archive.extractfile(f"package/{program.name}").read())
        program.chmod(0o755)
        OLDER_CLI.parent.mkdir(exist_ok=True)
        program.replace(OLDER_CLI)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 10):
        sys.exit(
            "The pinned Claude Code CLI needs Python 3.10 or later. Run this with a newer one."
        )
    uv = find_uv()
    if not PYTHON.exists():
        run(uv, "venv", "--quiet", "--python", sys.executable, VENV)
    install = (uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", PYTHON)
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
    if not OLDER_CLI.exists():
        fetch_older_cli()
    if not arguments:
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        run(PYTHON, "-m", "mypy")
    run(PYTHON, "-m", "pytest", "-n", "auto", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
