"""How long work reports to whoever is waiting for it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # A label, how much is done, and the total or 0.


def unreported(label: str, done: int, total: int) -> None:
    """For work that nobody is watching."""
