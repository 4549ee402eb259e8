import shutil

from tests.support.claude import binary
from tests.support.home import REPO


def test_claude_plugin_validate_accepts_the_mod(home):
    mod = shutil.copytree(REPO / "hooks/mod", home.root / "mod")
    env = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "ANTHROPIC_API_KEY": "dummy"}
    done = home.run(binary(), "plugin", "validate", mod, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Validation passed" in done.stdout
    assert "register.js" in done.stdout
