from pathlib import Path

from tss.store import state
from tss.store.state import hook_log


def test_the_log_keeps_to_its_limit_and_keeps_the_newest():
    for number in range(600):
        state.log_error("SessionStart", OSError(f"{'x' * 300} {number}"))
    text = Path(hook_log()).read_text()
    assert state.MAX_BYTES // 3 < len(text) <= state.MAX_BYTES
    assert text.endswith(" 599\n")
    assert all(line.split()[1] == "SessionStart" for line in text.splitlines())


def test_a_message_that_could_quote_a_prompt_is_not_logged():
    state.log_error("UserPromptSubmit", KeyError("my secret prompt"))
    assert Path(hook_log()).read_text().split()[1:] == ["UserPromptSubmit", "KeyError"]
