"""Running `tss` on a pseudo-terminal, as a person would."""

import os
import select
import struct
import subprocess
import sys
from dataclasses import dataclass

import pytest

TSS = (sys.executable, "-c", "import sys; from tss.cli.app import main; sys.exit(main())")
_PATIENCE_S = 60


@dataclass
class Session:
    returncode: int
    screen: str  # Everything written to the terminal, escape sequences included.
    stdout: str  # "" unless it was captured.


def on_terminal(home, *arguments, keys=(), capture=(), columns=80, env=None, program=TSS):
    """`keys` are pairs: what to wait for on the screen, and what to type then.

    `capture` names the streams that go to a pipe instead of the terminal.
    """
    termios, fcntl = pytest.importorskip("termios"), pytest.importorskip("fcntl")
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = subprocess.Popen(
        [*program, *arguments],
        stdin=theirs,
        **{name: subprocess.PIPE if name in capture else theirs for name in ("stdout", "stderr")},
        env={**home.env, "TERM": "xterm-256color", **(env or {})},
        cwd=home.cwd,
        start_new_session=True,
    )
    os.close(theirs)
    screen, pending = b"", list(keys)
    try:
        while True:
            assert select.select([ours], [], [], _PATIENCE_S)[0], f"stuck at {screen!r}"
            try:
                chunk = os.read(ours, 65536)
            except OSError:  # Linux's way of saying that the other end has closed.
                chunk = b""
            if not chunk:
                break
            screen += chunk
            if pending and pending[0][0].encode() in screen:
                os.write(ours, pending.pop(0)[1].encode())
        stdout = process.communicate(timeout=_PATIENCE_S)[0] or b""
    finally:
        process.kill()
        os.close(ours)
    return Session(process.returncode, screen.decode(errors="replace"), stdout.decode())
