import pytest

from tss.install.user_path import with_folder, without_folder

BIN = r"C:\Users\Zoë\.claude\skill-tools\bin"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", BIN),
        (r"%USERPROFILE%\bin", rf"%USERPROFILE%\bin;{BIN}"),
        (r"C:\a;;C:\b;", rf"C:\a;;C:\b;{BIN};"),
        (f"{BIN}2", f"{BIN}2;{BIN}"),
    ],
)
def test_the_folder_goes_last_and_leaves_the_same_text(before, after):
    assert with_folder(before, BIN) == after
    assert without_folder(after, BIN) == before


@pytest.mark.parametrize("spelling", [BIN, BIN.upper(), f"{BIN}\\", f'"{BIN}"'])
def test_it_is_never_added_twice(spelling):
    assert with_folder(f"{spelling};C:\\a", BIN) == f"{spelling};C:\\a"
