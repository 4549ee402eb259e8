"""Skills that are named, muted or there twice, through `tss why` and `tss-search`."""

import json

import pytest

from tests.support.shelf import stock

FORMS = "Fill out tax forms and sign them."
FORMS_PROMPT = "fill out my tax forms"


def offered(home, prompt):
    candidates = json.loads(home.tss("why", "--json", prompt).stdout)["candidates"]
    return [candidate["name"] for candidate in candidates if candidate["offered"]]


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("deploy the site", ["deploy-staging"]),
        ("deploy the site with /deploy-prod", []),
        ("deploy the site with `deploy-prod`.", []),
        ("deploy the site with $deploy-prod", []),
        ("用/deploy-prod来deploy这个site", []),
        ("deploy the site (use /Publish)", ["kit:publish"]),
        ("deploy the site with kit:publish", ["kit:publish"]),
        ("deploy the site with the publish skill", ["kit:publish"]),
        ("deploy the site to staging, and don't use /deploy-prod", ["deploy-staging"]),
        ("deploy the site to staging with a publish skill", ["deploy-staging"]),
        ("deploy the site from /srv/publish", ["deploy-staging"]),
    ],
)
def test_a_prompt_that_names_a_skill_gets_no_rival(home, prompt, names):
    stock(home)
    home.skill("deploy-prod", "Deploy to production.", extra="disable-model-invocation: true")
    home.skill("deploy-staging", "Deploy the site to staging.")
    home.skill("publish", "Upload a bundle.", under=home.plugin("kit"))
    assert offered(home, prompt)[:1] == names
    assert ("deploy-staging" in offered(home, prompt)) == (names == ["deploy-staging"])


def test_a_muted_skill_is_never_offered(home):
    stock(home)
    home.skill("tax-forms", f'{FORMS} Use for "do my taxes".')
    prompts = [FORMS_PROMPT, "do my taxes", "use /tax-forms for it"]
    assert all("tax-forms" in offered(home, prompt) for prompt in prompts)
    home.tss("mute", "tax-forms")
    assert not any("tax-forms" in offered(home, prompt) for prompt in prompts)


def test_many_muted_skills_do_not_crowd_out_the_one_that_is_kept(home):
    stock(home)
    pack = home.plugin("pack")
    for number in range(15):
        home.skill(f"tax-forms-{number}", FORMS, f"Year {number}.", under=pack)
    home.skill("returns", FORMS)
    home.tss("mute", "pack:*")
    assert offered(home, FORMS_PROMPT)[:1] == ["returns"]


def test_a_search_finds_a_muted_skill_marked_and_after_its_equals(home):
    for name in ("a", "b"):
        home.skill(f"{name}1", FORMS, f"Do {name}2.")
    home.skill("weaker", "Print forms.")
    home.tss("mute", "a1")
    found = [(result["name"], result["muted"]) for result in home.results("tax forms")]
    assert found == [("b1", False), ("a1", True), ("weaker", False)]
    assert home.names("tax forms", "--max", "1") == ["b1"]
    assert "- a1: (muted) Fill" in home.search("tax forms").stdout
    assert home.names("a1")[0] == "a1"


@pytest.fixture
def twice(home):
    for plugin in ("one", "two"):
        home.skill("tax-forms", FORMS, under=home.plugin(plugin))


@pytest.mark.usefixtures("twice")
def test_the_same_file_in_two_plugins_is_one_skill(home):
    assert offered(home, FORMS_PROMPT) == home.names("sign tax") == ["one:tax-forms"]
    assert home.names("two:tax-forms") == ["two:tax-forms"]
    assert offered(home, f"{FORMS_PROMPT} with /two:tax-forms") == ["two:tax-forms"]


@pytest.mark.usefixtures("twice")
def test_the_copy_that_is_not_muted_stands_for_both(home):
    home.tss("mute", "one:*")
    assert offered(home, FORMS_PROMPT) == home.names("sign tax") == ["two:tax-forms"]
    assert home.names("tax-forms") == ["two:tax-forms"]


@pytest.mark.usefixtures("twice")
def test_a_copy_of_a_skill_that_was_used_is_not_offered(home):
    home.names("tax")
    assert home.hook("UserPromptSubmit", prompt=FORMS_PROMPT, session_id="other")
    home.hook("PostToolUse", tool_name="Skill", tool_input={"skill": "two:tax-forms"})
    assert home.hook("UserPromptSubmit", prompt=FORMS_PROMPT) == {}


def test_skills_with_one_description_and_different_instructions_stay_apart(home):
    for plugin in ("one", "two"):
        home.skill("tax-forms", FORMS, f"Use form {plugin}.", under=home.plugin(plugin))
    assert home.names("sign tax") == ["one:tax-forms", "two:tax-forms"]
