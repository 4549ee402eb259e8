"""Asking the installed CLI for its built-in skills, which have no file.

One `-p` turn runs in an empty home against a stub on the loopback address, so it meets no model,
sign-in, hook or provider setting of the user's. The `initialize` request would be simpler, but it
also returns commands that the Skill tool refuses.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler

from tss.common.errors import TssError
from tss.host.listing import Listing, read_listing
from tss.host.place import Place
from tss.host.settings import read_layers
from tss.host.transcripts import LISTING_MARKER, records, transcript_paths

TIME_LIMIT_S = 20
_SETTINGS = {
    "skillListingMaxDescChars": 100_000,
    "skillListingBudgetFraction": 1,
    "disableAllHooks": True,
}
# What a process needs in order to start. Nothing else is inherited.
_INHERITED = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "CLAUDE_CODE_GIT_BASH_PATH")
_REMEDY = "Built-in skills are still found by name. Run `tss index` to try again."

_USAGE = {"input_tokens": 1, "output_tokens": 1}
_MESSAGE = {"id": "msg_0", "type": "message", "role": "assistant", "model": "stub"}
_EVENTS: list[dict[str, object]] = [
    {"type": "message_start", "message": {**_MESSAGE, "content": [], "usage": _USAGE}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "."}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": _USAGE},
    {"type": "message_stop"},
]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _EVENTS).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class _Server(socketserver.ThreadingTCPServer):  # HTTPServer would look the host's name up.
    daemon_threads = True

    def handle_error(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def _stub_api() -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def _managed_provider(place: Place) -> bool:
    """Managed settings apply in every home, and would send the turn to a real provider."""
    for layer in read_layers(place):
        variables = layer.values.get("env")
        names = list(variables) if isinstance(variables, dict) else []
        if layer.scope == "managed" and (
            "apiKeyHelper" in layer.values
            or any(name.startswith(("ANTHROPIC_", "CLAUDE_CODE_USE_")) for name in names)
        ):
            return True
    return False


def _run_turn(cli: str, home: Place, url: str, time_limit_s: float) -> None:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    folders = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP")
    environment.update(
        dict.fromkeys(folders, home.home),
        CLAUDE_CONFIG_DIR=home.config,
        ANTHROPIC_BASE_URL=url,
        ANTHROPIC_API_KEY="dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        NO_PROXY="127.0.0.1",
    )
    with subprocess.Popen(
        [cli, "-p", "Hello."],
        cwd=home.cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            process.wait(time_limit_s)
        except BaseException:
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)  # `claude` may be a wrapper script.
            raise


def ask_cli(cli: str, place: Place, *, time_limit_s: float = TIME_LIMIT_S) -> Listing:
    """The listing that `cli` makes in an empty home, with no cap or budget."""
    if _managed_provider(place):
        raise TssError(
            "Claude Code was not asked for its built-in skills: managed settings name a provider.",
            remedy="Built-in skills are still found by name, and by text in earlier transcripts.",
        )
    try:
        with tempfile.TemporaryDirectory(prefix="tss-") as folder, _stub_api() as url:
            home = Place(folder, os.path.join(folder, ".claude"), os.path.join(folder, "work"))
            os.makedirs(os.path.join(home.cwd, ".git"))  # Ends the search for project skills.
            os.makedirs(home.config)
            with open(home.settings, "w", encoding="utf-8") as file:
                json.dump(_SETTINGS, file)
            _run_turn(cli, home, url, time_limit_s)
            for path in transcript_paths(home):
                for _, record in records(path, [LISTING_MARKER], limit_bytes=8 << 20):
                    if listing := read_listing(record):
                        return listing
        reason = "it made no skill listing"
    except subprocess.TimeoutExpired:
        reason = f"it gave no answer in {time_limit_s:g} seconds"
    except OSError as error:
        reason = error.strerror or str(error)
    raise TssError(f"Could not read built-in skills from {cli}: {reason}.", remedy=_REMEDY)
