import os

import pytest

from tests.support.home import Home


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test lives in a throwaway home, and inherits no variable from the real one."""
    home = Home(tmp_path)
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home.cwd)
    return home
