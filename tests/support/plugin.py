"""tss as a plugin in a test's home, with no network."""

import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import pytest

from tests.support.claude import binary
from tests.support.home import REPO, Home
from tests.support.installed import seed_library
from tests.support.scripted_api import ScriptedApi

KEY = "tss@toolsearch-for-skills"
_OFFLINE = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "ANTHROPIC_API_KEY": "dummy"}
_UNSHARE, _MOUNT = shutil.which("unshare"), shutil.which("mount")  # Before PATH is replaced.


def cli(home, *arguments):
    with ScriptedApi() as api:
        done = home.run(binary(), *arguments, env={**_OFFLINE, "ANTHROPIC_BASE_URL": api.url})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def conversation(home, *turns, args=()):
    """One open conversation. Gives `say(prompt)`, which returns the answer, and the requests."""
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    with (
        ScriptedApi(turns) as api,
        subprocess.Popen(
            [binary(), "-p", "--permission-mode", "default", *streams, *args],
            cwd=home.cwd,
            env={**home.env, **_OFFLINE, "ANTHROPIC_BASE_URL": api.url},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process,
    ):

        def say(prompt):
            message = {"type": "user", "message": {"role": "user", "content": prompt}}
            print(json.dumps(message), file=process.stdin, flush=True)
            events = map(json.loads, process.stdout)
            return next(event["result"] for event in events if event["type"] == "result")

        try:
            yield say, api.requests
        finally:
            process.kill()


class Plugin:
    """A copy of the repository, and the data folder that Claude Code gives it."""

    def __init__(self, home, *, python=True):
        self.home = home
        self.root = home.path / "tss clone"
        self.data = home.config / "plugins/data/tss-toolsearch-for-skills"
        for folder in (".claude-plugin", "hooks", "src"):
            skipped = shutil.ignore_patterns("__pycache__")
            shutil.copytree(REPO / folder, self.root / folder, ignore=skipped)
        for file in ("pyproject.toml", "install.py", "README.md"):
            shutil.copy(REPO / file, self.root)
        self.data.mkdir(parents=True)
        home.env.update(PIP_NO_INDEX="1", UV_OFFLINE="1")
        if python:
            home.add_program("python3", sys.executable)

    def add(self):
        """As `claude plugin install` leaves the settings."""
        self.home.write(self.home.settings, documented("enabledPlugins", self.root))
        return self

    def seed(self):
        """Spare the first start its fetch."""
        seed_library(self.home, self.data)
        return self

    def set_up(self):
        self.seed().hook()
        self.wait_for("ready")
        return self

    def hook(self, event="SessionStart", *, env=None, **fields):
        """Run the very command that hooks.json has for `event`. Returns what it printed, parsed."""
        table = json.loads((self.root / "hooks/hooks.json").read_bytes())["hooks"]
        fields = {"hook_event_name": event, "session_id": "s1", "cwd": str(self.home.cwd), **fields}
        done = self.home.run(
            *("/bin/sh", "-c", table[event][0]["hooks"][0]["command"]),
            stdin=json.dumps({"source": "startup", **fields}),
            env={
                "CLAUDE_PLUGIN_ROOT": str(self.root),
                "CLAUDE_PLUGIN_DATA": str(self.data),
                **(env or {}),
            },
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if done.stdout else {}

    def wait_for(self, name):
        """Until the build in the background has written that file."""
        path = self.data / name
        wait_until(lambda: path.exists() and path.stat().st_size)

    def libraries(self):
        return sorted(path.name for path in self.data.glob("lib/*"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def manage(home, settings):
    """Give whatever `home` runs these managed settings, in a private mount namespace.

    Claude Code seats its guard only for /etc/claude-code, so /etc gets a read-only overlay.
    """
    layer = home.root / "etc"
    home.write(layer / "claude-code/managed-settings.json", settings)
    script = '"$1" -t overlay overlay -o "lowerdir=$2:/etc" /etc && shift 2 && exec "$@"'
    prefix = [_UNSHARE, "-rm", "/bin/sh", "-c", script, "sh", _MOUNT, layer]
    home.run = partial(Home.run, home, *prefix)
    if not (_UNSHARE and _MOUNT) or home.run("/bin/sh", "-c", "true").returncode:
        pytest.skip("This machine gives no private mount namespace with an overlay")


def turn_mods_off(home):
    """As the server does. Claude Code keeps its flags in this file."""
    flags = {"cachedGrowthBookFeatures": {"tengu_plugin_hooks_modules": False}}
    home.merge_json(".claude.json", lambda state: state.update(flags))
    home.env["CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF"] = "1"


def other_mod(home, name, answer):
    """A mod that gives the JavaScript expression `answer` for the listing."""
    folder = f".claude/skills/{name}"
    home.write(f"{folder}/.claude-plugin/plugin.json", {"name": name})
    home.write(f"{folder}/hooks/hooks.json", {"modules": ["./register.js"]})
    hook = f'on("prompt.attachment", {{type: "skill_listing"}}, async ($, e, next) => {answer})'
    home.write(f"{folder}/hooks/register.js", f"export function register(on) {{ {hook}; }}\n")


def documented(key, clone):
    """The first settings in docs/teams.md that have `key`, with `clone` as the marketplace."""
    blocks = re.findall(r"```json\n(.*?)```", (REPO / "docs/teams.md").read_text(), re.DOTALL)
    block = next(block for block in blocks if f'"{key}"' in block)
    return json.loads(block.replace('"/opt/toolsearch-for-skills"', json.dumps(str(clone))))
