#!/usr/bin/env python3
"""Remove tss. The same as `tss uninstall`, but it needs only Python."""

import os
import sys

if __name__ == "__main__":
    if sys.hexversion < 0x03090000:
        sys.exit("tss needs Python 3.9 or later.")
    sys.dont_write_bytecode = True
    clone = os.path.dirname(os.path.realpath(__file__))
    # A stray module in the clone, or in a working folder that PYTHONPATH names, must not be run.
    strays = {clone, os.path.realpath(os.curdir)} - {os.path.realpath(os.path.dirname(os.__file__))}
    others = [folder for folder in sys.path if os.path.realpath(folder) not in strays]
    sys.path[:] = [os.path.join(clone, "src"), *others]

    from tss.cli.bare import main

    sys.exit(main("uninstall", sys.argv[1:], program="uninstall.py"))
