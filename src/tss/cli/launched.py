"""`tss` as the installed launcher starts it, perhaps under a Python it was not installed for."""

from __future__ import annotations

import sys


def _python_has_changed() -> bool:
    from tss.install import library

    return library.is_for_another_python(library.PACKAGE.parent)


def _without_typer(error: Exception) -> int:
    """Repair, removal and search need none of the libraries that tie `tss` to one Python."""
    command, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if command in ("install", "uninstall"):
        from tss.cli import bare

        return bare.main(command, arguments, program=f"tss {command}")
    if command == "search":
        from tss.cli import tss_search as search

        return search.main(arguments)
    problem = f"its libraries do not load in this Python ({error!a})"
    print(f"tss: {problem}.\n  Run `tss install` to repair it.", file=sys.stderr)
    return 1


def main() -> int:
    try:
        from tss.cli import app

        return app.main()
    except Exception as error:
        # Libraries chosen for a newer Python can fail in any way, and typer's load late.
        if isinstance(error, (ImportError, SyntaxError)) or _python_has_changed():
            return _without_typer(error)
        raise
