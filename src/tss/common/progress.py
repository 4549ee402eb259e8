"""How long work tells its caller how far it is."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Progress = Callable[[str, int, int], None]  # A label, how much is done, and of how much.
else:
    Progress = object  # Searches and hooks import this, and cannot afford `collections`.


def unreported(label: str, done: int, total: int) -> None:
    pass
