"""Asking a program that speaks JSON-RPC on its standard streams, one message to a line."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Mapping
from typing import Any

_TIME_LIMIT_S = 20


def last_result(command: list[str], calls: Mapping[str, object]) -> Any:
    """`calls` has each method's parameters, in order. Raises OSError, ValueError or LookupError."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin
        timer = threading.Timer(_TIME_LIMIT_S, server.terminate)
        timer.start()
        try:
            for method, parameters in calls.items():
                call = {"id": method, "method": method, "params": parameters}
                os.write(server.stdin.fileno(), json.dumps(call).encode() + b"\n")
                messages = map(json.loads, server.stdout or ())
                reply: Any = next((each for each in messages if each.get("id") == method), {})
            return reply["result"]
        finally:
            timer.cancel()
            server.terminate()
