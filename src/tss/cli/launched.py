"""`tss` as the installed launcher starts it, perhaps under a Python it was not installed for."""

from __future__ import annotations

import sys


def _typer_is_usable() -> bool:
    """It loads its compiled parts late, so importing it is no proof."""
    from tss.setup import library

    if library.is_for_another_python(library.PACKAGE.parent):
        return False
    try:
        import tss.cli.app  # noqa: F401
    except Exception:  # Damaged libraries can fail in any way.
        return False
    return True


def main() -> int:
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    if command in ("install", "uninstall") and not _typer_is_usable():
        from tss.cli import bare

        return bare.main(command, sys.argv[2:], program=f"tss {command}")
    try:
        from tss.cli import app

        return app.main()
    except (ImportError, SyntaxError) as error:
        if command == "search":
            from tss.entry import search

            return search.main(sys.argv[2:])
        problem = f"its libraries do not load in this Python ({error!a})"
        print(f"tss: {problem}.\n  Run `tss install` to repair it.", file=sys.stderr)
        return 1
