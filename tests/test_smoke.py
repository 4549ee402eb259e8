"""The main job, in a few seconds: a skill is found by search and offered with a prompt."""


def test_a_skill_is_found_and_offered(home):
    home.skill("pdf-forms", "Fill out a PDF form and flatten the result.")
    home.skill("helm", "Deploy Helm charts to Kubernetes.")
    assert home.names("fill a pdf form") == ["pdf-forms"]
    assert "pdf-forms" in str(home.hook("UserPromptSubmit", prompt="Fill out this PDF form"))
    assert "pdf-forms" in home.tss("list").stdout
