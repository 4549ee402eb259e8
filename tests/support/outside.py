"""What a few tests need from the machine: the package index, and other Pythons. Read on import."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

_PREFIXES = ("PIP_", "UV_INDEX", "UV_DEFAULT_INDEX", "UV_NATIVE_TLS", "SSL_", "REQUESTS_CA")
INDEX = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(_PREFIXES) or name.upper().endswith("_PROXY")
}
# With these, neither pip nor uv can fetch anything.
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull, "UV_OFFLINE": "1"}

_CANDIDATES = [
    *filter(None, os.environ.get("TSS_TEST_PYTHONS", "").split(os.pathsep)),
    *sorted(Path(sys.base_prefix).parent.glob("*3.*/bin/python3")),  # pyenv's and uv's.
    *filter(None, (shutil.which(f"python3.{minor}") for minor in range(9, 16))),
]


@cache
def other_pythons():
    """The real path of each other supported minor version that has pip, oldest first."""
    probe = "import os, sys, pip; print(sys.version_info[1], os.path.realpath(sys.executable))"
    found = {}
    for candidate in _CANDIDATES:
        done = subprocess.run([candidate, "-I", "-c", probe], capture_output=True, text=True)
        minor, _, path = done.stdout.strip().partition(" ")
        if minor and int(minor) >= 9 and int(minor) != sys.version_info[1]:
            found.setdefault(int(minor), path)
    return [found[minor] for minor in sorted(found)]
