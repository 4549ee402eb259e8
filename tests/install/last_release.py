"""The last release: how a user left it, and the record of that in tests/data/last-release.json.

After a release, add it to RELEASES and run `python -m tests.install.last_release` in a full clone.
"""

import compileall
import hashlib
import json
import os
import re
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.support import transcripts
from tests.support.home import REPO, Home
from tss.install import launchers

RELEASES = {"0.1.0": "b3fe3a0", "0.2.0": "0732127"}
RECORD = REPO / "tests/data/last-release.json"

SETTINGS = b'{\r\n\t"skillListingMaxDescChars": 2e2,\r\n\t"permissions": {"allow": [ ]}\r\n}'
ONLY_IN_THE_INDEX = "Write a first CLAUDE.md that maps out a codebase for newcomers."
COMMANDS = "search pick list show pin unpin why doctor check stats listing index install uninstall"
JSON_CALLS = (
    "tss-search --json --group pdf",
    "tss-search --json --list",
    "tss-search --json --show pdf-forms",
    "tss list --json",
    "tss show --json --body pdf-forms",
    "tss doctor --json",
    "tss stats --json",
    "tss stats --unused --json",
    "tss listing --json",
    "tss why --json pdf",
    "tss index --json",
)


def source(home, commit):
    """The release's source tree, or None in a source archive or a shallow clone."""
    archive, folder = home.root / "release.tar", home.root / "release"
    if not (home.programs / "git").exists():
        return None
    command = ("git", "-c", f"safe.directory={REPO}", "archive", "-o", archive, commit)
    if home.run(*command, cwd=REPO).returncode:
        return None
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)
    compileall.compile_dir(folder / "src", quiet=1)  # Its scripts would do this on every run.
    return folder


def write_skills(home):
    home.skill("pdf-forms", "Fill out PDF forms and flatten their fields.", "Use pypdf.")
    home.skill("pdf-merge", "Merge PDF files and forms into one.")
    home.write(".claude/skills/loose.md", "A file that doctor warns of.")


def run(home, line):
    program, *arguments = line.split()
    done = home.run(home.tools / "bin" / program, *arguments)
    assert done.returncode == 0, f"{line}: {done.stdout}{done.stderr}"
    return done.stdout


def install_and_use(home, folder):
    home.write(".claude/settings.json", SETTINGS)
    listing = transcripts.listing_record(home, {"init": ONLY_IN_THE_INDEX})
    transcript = transcripts.append(home, "earlier", listing)
    done = home.run(sys.executable, folder / "install.py", "--cap", "9", "--no-suggest")
    assert done.returncode == 0, done.stderr
    transcript.unlink()
    run(home, "tss pin pdf-forms")
    assert "init" in run(home, "tss-search newcomers")


def _fields(value, route=""):
    """Every field in a JSON value, as `.results[].name`, with its type."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(member, f"{route}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{route}[]")
    if route and not route.endswith("[]"):
        yield f"{route}: {type(value).__name__.replace('float', 'int')}"


def interface(home):
    """The flags and JSON fields of whichever release is installed."""
    found = {}
    for line in ("tss-search", "tss", *(f"tss {name}" for name in COMMANDS.split())):
        options = re.findall(r"^ {1,8}(-\S+(?: \S+)*)", run(home, f"{line} --help"), re.MULTILINE)
        flags = re.findall(r"--[a-z][a-z-]+", " ".join(options))
        found[line] = sorted(set(flags))
    for line in JSON_CALLS:
        found[line] = sorted(set(_fields(json.loads(run(home, line)))))
    return found


def _particulars(home):
    """What a stored file says about the machine that it is on."""
    return {
        "{HOME}": str(home.path),
        "{PYTHON}": launchers.real_python(),
        "{CONFIG_ID}": hashlib.sha256(os.fsencode(home.config)).hexdigest()[:12],
        "{STATE}": "Library/Application Support" if sys.platform == "darwin" else ".local/state",
    }


def restore_files(home):
    """Write what the release stored, all but its library and its cache."""
    text = json.dumps(json.loads(RECORD.read_bytes())["files"])
    for placeholder, value in _particulars(home).items():
        text = text.replace(placeholder, value)
    for name, content in json.loads(text).items():
        home.write(name, content).chmod(0o755 if "/bin/" in name else 0o600)
    (home.path / ".local/bin").mkdir(parents=True)
    for name in ("tss", "tss-search"):
        (home.path / ".local/bin" / name).symlink_to(home.tools / "bin" / name)


def _record(home):
    folder = source(home, [*RELEASES.values()][-1])
    write_skills(home)
    install_and_use(home, folder)
    paths = [home.settings, home.config / "skills/tss/SKILL.md", *home.tools.glob("bin/*")]
    paths += [*home.tools.glob("*.json"), *home.path.rglob("receipt-*.json")]
    files = {str(path.relative_to(home.path)): path.read_bytes().decode() for path in sorted(paths)}
    table = (
        (folder / "docs/troubleshooting.md").read_text("utf-8").partition("## Doctor's codes")[2]
    )
    codes = sorted(set(re.findall(r"^\| `([a-z-]+)` \|", table, re.MULTILINE)))
    text = json.dumps({"files": files, "interface": interface(home), "codes": codes}, indent=1)
    for placeholder, value in _particulars(home).items():
        text = text.replace(value, placeholder)
    RECORD.write_text(text + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        _record(Home(Path(root)))
