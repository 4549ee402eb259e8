#!/usr/bin/env python3
"""Install tss. The same as `tss install`, but it needs only Python and pip (or uv)."""

import os
import sys

if __name__ == "__main__":
    if sys.hexversion < 0x03090000:
        sys.exit("tss needs Python 3.9 or later.")
    sys.dont_write_bytecode = True
    sys.path[0:0] = [os.path.join(os.path.dirname(os.path.realpath(__file__)), "src")]

    from tss.cli.bare import main

    sys.exit(main("install", sys.argv[1:], program="install.py"))
