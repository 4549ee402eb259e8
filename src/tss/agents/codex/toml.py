"""Reading config.toml."""

from __future__ import annotations

from typing import Any

from tss.common.errors import TssError
from tss.common.lightjson import as_object
from tss.install import user_file
from tss.install.user_file import UserFile
from tss.place import Place

SWITCH = "include_instructions"  # Under `[skills]`. False hides Codex's own list.
INSTRUCTIONS = "developer_instructions"


def parse(file: UserFile) -> Any:
    """The document, with its comments and layout. A broken file raises TssError."""
    try:
        import tomlkit  # Uninstall may run on a bare Python, and then takes the install's copy.
    except ImportError:
        raise file.refusal(
            "cannot be read without tomlkit", "Run `install.py --for codex`"
        ) from None
    try:
        document = tomlkit.parse(file.text or "")
        values = document.unwrap()
    except (tomlkit.exceptions.TOMLKitError, ValueError) as error:
        raise file.refusal(f"is not valid TOML ({error})", "Fix that line") from None
    for key, kind, words in (("skills", dict, "a table"), (INSTRUCTIONS, str, "a string")):
        if not isinstance(values.get(key, kind()), kind):
            raise file.refusal(f"is malformed (`{key}` must be {words})", "Fix that value")
    return document


def settings_of(place: Place) -> dict[str, Any]:
    """Empty for a broken file, with which Codex does not start."""
    try:
        return as_object(parse(user_file.read(place, place.settings)).unwrap())
    except TssError:
        return {}


def hides_stock(settings: Any) -> bool:
    return settings.get("skills", {}).get(SWITCH) is False
