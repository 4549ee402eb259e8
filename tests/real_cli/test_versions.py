"""The two versions of Claude Code that the suite runs."""

from tests.support.claude import claude, older_binary


def test_the_older_cli_is_the_one_that_the_docs_name_and_holds_a_conversation(home):
    assert home.run(older_binary(), "--version").stdout.split()[0] == "2.1.144"
    home.skill("pdf-forms", "Fill out PDF forms.")
    assert "- pdf-forms: Fill out PDF forms." in claude(home, older=True).requests[0].listing
