"""`tss` as the installed launcher starts it, perhaps under a Python it was not installed for.

Every import is inside a function, because the point is to survive one that fails.
"""

from __future__ import annotations

import sys


def _without_typer(command: str, arguments: list[str]) -> int:
    if command == "search":
        from tss.cli import tss_search

        return tss_search.main(arguments)
    from tss.cli import bare

    return bare.main(command, arguments, program=f"tss {command}")


def _python_has_changed() -> bool:
    from tss.install import library

    return library.is_for_another_python(library.PACKAGE.parent)


def main() -> int:
    command, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    # Windows cannot delete a compiled module that is loaded, so uninstall must load none.
    if command == "uninstall" and {"--keep-cap", "--dry-run"}.issuperset(arguments):
        return _without_typer(command, arguments)
    try:
        from tss.cli import app

        return app.main()
    except Exception as error:
        # Libraries chosen for a newer Python can fail in any way, and typer's load late.
        if not isinstance(error, (ImportError, SyntaxError)) and not _python_has_changed():
            raise
        if command in ("install", "uninstall", "search"):
            return _without_typer(command, arguments)
        problem = f"its libraries do not load in this Python ({error!a})"
        print(f"tss: {problem}.\n  Run `tss install` to repair it.", file=sys.stderr)
        return 1
