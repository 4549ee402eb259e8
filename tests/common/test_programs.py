import os

from tss.common.files import on_path


def test_a_program_in_the_working_folder_is_never_taken(home, monkeypatch):
    for folder in ("proj", "bin"):
        home.write(f"{folder}/opencode", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.chdir(home.cwd)
    monkeypatch.setenv("PATH", os.pathsep.join([".", ""]))
    assert on_path("opencode") == ""
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(home.path / "bin")]))
    assert on_path("opencode") == str(home.path / "bin/opencode")
