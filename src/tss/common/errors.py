"""The one error type that entry points catch."""


class TssError(Exception):
    """A problem the user can fix."""

    def __init__(self, problem: str, *, remedy: str) -> None:
        super().__init__(problem)
        self.remedy = remedy
