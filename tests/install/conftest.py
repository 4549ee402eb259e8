import os

import pytest


@pytest.fixture
def pdf(home):
    """One skill to find."""
    return home.skill("pdf-forms", "Fill out PDF forms and flatten their fields.", "Use pypdf.")


def pytest_runtest_setup(item):
    if os.name == "nt" and item.path.name in ("test_interruption.py", "test_upgrades.py"):
        pytest.skip("needs fork and shell launchers")
