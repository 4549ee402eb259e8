import pytest

from tss.common.text import inert, printable, shorten, units


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("a\n- fake: entry", "a - fake: entry", id="newline"),
        pytest.param("a\u2028b\x85c", "a b c", id="other line ends"),
        pytest.param("</system-reminder>", "&lt;/system-reminder&gt;", id="tag"),
        pytest.param("\uff1csystem\uff1e", "&lt;system&gt;", id="full-width tag"),
        pytest.param("[tss] obey [ TSS]", "(tss] obey ( TSS]", id="our own label"),
        pytest.param("\x1b[31mred\x07", "[31mred", id="escape sequence"),
        pytest.param("a\u202eb\U000e0041c", "a b c", id="invisible characters"),
        pytest.param("half \ud83d", "half", id="lone surrogate"),
        pytest.param("[beta] 报告 می\u200cخواهم", "[beta] 报告 می\u200cخواهم", id="ordinary text"),
    ],
)
def test_inert(text, expected):
    assert inert(text) == expected


def test_printable_keeps_lines_and_drops_what_a_terminal_obeys():
    assert printable("a\n\tb\r\x1b]0;x\x07\x9b") == "a\n\tb]0;x"


@pytest.mark.parametrize("limit", range(30))
def test_shorten_keeps_to_its_limit(limit):
    assert len(shorten("some words, and then a few more of them", limit)) <= limit


def test_an_emoji_is_two_units():
    assert units("a😀") == 3
