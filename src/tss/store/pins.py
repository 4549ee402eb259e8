"""The old names of `tss.store.marks`, until their callers have moved."""

from __future__ import annotations

from tss.place import Place
from tss.store import marks
from tss.store.preferences import Preferences

lock = marks.lock


def pinned_names(place: Place, chosen: Preferences, names: list[str]) -> list[str]:
    known = set(names)
    return [pin for pin in marks.Marks(place, chosen).pins if pin in known]


def project_files(place: Place) -> list[str]:
    return marks.project_files(place, "pins")


def project_file_to_write(place: Place) -> str:
    return marks.project_file_to_write(place, "pins")


def read_project_pins(place: Place, path: str) -> list[str]:
    return marks._ProjectFile(place, "pins", path).entries()


def add_pins(place: Place, file: str, names: list[str]) -> list[str]:
    from tss.store import preferences

    written = marks.Marks(place, preferences.load(place)).written_pins
    before = [pin.text for pin in written if pin.file == file]
    marks.edit(place, "pins", file, add=names)
    return [name for name in names if name not in before]


def remove_pins(place: Place, file: str, names: list[str]) -> None:
    marks.edit(place, "pins", file, remove=names)
