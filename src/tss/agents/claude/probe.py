"""Asking the installed Claude Code for its built-in skills, and whether it runs mods.

It gets the Agent SDK's `initialize` request and no prompt. So there is no model request to send,
whatever provider or gateway a policy names. It runs in an empty home, where it meets no hook,
server or sign-in of the user's.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tss.common.errors import TssError
from tss.common.files import read_or_none, write_atomically
from tss.common.lightjson import as_object

TIME_LIMIT_S = 20
_ARGUMENTS = ("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
_REQUEST = {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}
# What a process needs in order to start. Nothing else is inherited.
_INHERITED = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "CLAUDE_CODE_GIT_BASH_PATH")
_HOME_VARIABLES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP")
# A mod that reports whether tss's own mod has loaded, and the commands that only the model can run.
_WITNESS = {
    ".claude-plugin/plugin.json": '{"name": "tss-witness"}',
    "hooks/hooks.json": '{"modules": ["./register.js"]}',
    "hooks/register.js": """
export function register(on) {
  on("session.start", async ($, e, next) => {
    const result = await next(e);
    const seen = { mod: await $.env.get("TSS_MOD"), commands: await $.command.list() };
    await $.fs.write(await $.env.get("TSS_WITNESS_FILE"), JSON.stringify(seen));
    return result;
  });
}""",
}


@dataclass(frozen=True)
class Answer:
    version: str  # "" where Claude Code does not say.
    commands: dict[str, str]  # Descriptions by name. The Skill tool refuses most of these.
    mod_ran: bool


def ask_cli(
    cli: str,
    *,
    mod: Path | None = None,
    time_limit_s: float = TIME_LIMIT_S,
) -> Answer:
    """Start `cli` with a copy of the mod that is in the folder `mod`."""
    home = Path(tempfile.mkdtemp(prefix="tss-"))
    try:
        config, report = home / ".claude", home / "witness.json"
        (home / "work" / ".git").mkdir(parents=True)  # Ends the search for project skills.
        for name, text in _WITNESS.items():
            write_atomically(config / "skills" / "tss-witness" / name, text.encode(), sync=False)
        if mod:
            shutil.copytree(mod, config / "skills" / mod.name)
        environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **dict.fromkeys(_HOME_VARIABLES, str(home)),
            # 2.1.144 would greet the API with a HEAD request. Nothing can listen on port 0.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), "http://127.0.0.1:0"),
            "CLAUDE_CONFIG_DIR": str(config),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "TSS_WITNESS_FILE": str(report),
        }
        if reply := _reply(_run(cli, home / "work", environment, time_limit_s)):
            seen = json.loads(read_or_none(report) or b"{}")
            return Answer(
                version=str(reply.get("claude_code_version", "")),
                commands={**_commands(seen), **_commands(reply)},
                mod_ran=bool(seen.get("mod")),
            )
        reason = "it gave no list of commands"
    except subprocess.TimeoutExpired:
        reason = f"it gave no answer in {time_limit_s:g} seconds"
    except (OSError, ValueError) as error:
        reason = str(error)
    finally:
        shutil.rmtree(home, ignore_errors=True)
    raise TssError(
        f"Could not ask {cli} about itself: {reason}.",
        remedy="Check that `claude --version` works, then run `tss index`.",
    )


def _run(cli: str, cwd: Path, environment: dict[str, str], time_limit_s: float) -> bytes:
    with subprocess.Popen(
        [cli, *_ARGUMENTS, "--strict-mcp-config", "--no-session-persistence"],
        cwd=cwd,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            return process.communicate(json.dumps(_REQUEST).encode() + b"\n", time_limit_s)[0]
        except BaseException:
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)  # `claude` may be a wrapper script.
            raise


def _reply(output: bytes) -> dict[str, object]:
    for line in output.split(b"\n"):
        try:
            reply = json.loads(line)["response"]["response"]
        except (ValueError, KeyError, TypeError):
            continue
        return as_object(reply)
    return {}


def _commands(reply: dict[str, object]) -> dict[str, str]:
    listed = reply.get("commands")
    commands = map(as_object, listed if isinstance(listed, list) else [])
    return {str(command.get("name")): str(command.get("description", "")) for command in commands}
