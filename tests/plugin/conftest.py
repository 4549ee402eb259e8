import pytest

from tests.support import shelf
from tests.support.plugin import Plugin


@pytest.fixture
def skills(home):
    """Too many for the stock listing, even on the largest window."""
    shelf.stock(home)
    shelf.fill(home, 120)


@pytest.fixture
def plugin(home, skills):
    """Installed with the two commands, and past its first start."""
    return Plugin(home).add().set_up()
