import pytest

from tss.doctor.collisions import collision_findings, collision_line, duplicate_findings
from tss.host.discovery import discover

PROJECT = "proj/.claude/skills"


def write(home, *names):
    for name in names:
        where, _, folder = name.rpartition("/")
        under = {"": ".claude/skills", "project": PROJECT}.get(where) or home.plugin(where)
        home.skill(folder, f"About {name}.", under=under)


def collisions(home, **options):
    return collision_findings(home.place, discover(home.place, **options).skills)


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        pytest.param(["a", "project/b", "docs/c"], [], id="distinct"),
        pytest.param(["a", "project/a"], ["same-name"], id="same name"),
        pytest.param(["deploy", "project/Deploy"], ["same-name-but-case"], id="case"),
        pytest.param(["my.skill", "my_skill"], ["same-slug"], id="slug"),
        pytest.param(["docs/my.skill", "docs/my-skill"], ["same-name"], id="a plugin's own slug"),
        pytest.param(["c++", "c#"], [], id="symbols are not separators"),
        pytest.param(["docs/review", "git/review"], ["shared-bare-name"], id="bare name"),
        pytest.param(["review", "git/review"], [], id="one plugin shares with nobody"),
    ],
)
def test_collisions_name_every_origin(home, names, codes):
    write(home, *names)
    found = collisions(home)
    assert [finding.code for finding in found] == codes
    for finding in found:
        for skill in discover(home.place).skills:
            assert home.place.short(skill.path) in finding.message


def test_the_winner_is_named_and_the_loser_is_the_subject(home):
    winner, loser = home.skill("a", "User's."), home.skill("a", "Project's.", under=PROJECT)
    [finding] = collisions(home)
    assert finding.subject == str(loser)
    assert f"The winner is {home.place.short(str(winner))}." in finding.message


def test_a_hidden_twin_has_two_winners(home):
    home.skill("a", "User's.", extra="disable-model-invocation: true")
    called = home.skill("a", "Project's.", under=PROJECT)
    [finding] = collisions(home)
    assert f"Claude runs {home.place.short(str(called))}" in finding.message


def test_replacing_a_builtin_is_a_collision(home):
    write(home, "loop")
    [finding] = collisions(home, builtins={"loop": "Repeat a prompt."})
    assert "Claude Code itself" in finding.message


def test_two_paths_to_one_file_do_not_collide(home):
    target = home.skill("a", "Text.").parent
    home.write_tree({f"{PROJECT}/a": {"symlink": str(target)}})
    assert collisions(home) == []


def test_cached_old_versions_of_a_plugin_do_not_collide(home):
    cache, clone = ".claude/plugins/cache/shop/docs", ".claude/plugins/marketplaces/shop"
    for version in ("1.0.0", "2.0.0"):
        home.skill("pdf", "Read PDF files.", under=f"{cache}/{version}/skills")
    catalogue = {
        "name": "shop",
        "owner": {"name": "S"},
        "plugins": [{"name": "docs", "source": "./d"}],
    }
    home.write(f"{clone}/.claude-plugin/marketplace.json", catalogue)
    known = {
        "source": {"source": "github", "repo": "a/b"},
        "installLocation": str(home.path / clone),
    }
    home.write(".claude/plugins/known_marketplaces.json", {"shop": known})
    record = {"scope": "user", "installPath": str(home.path / cache / "2.0.0")}
    home.write(
        ".claude/plugins/installed_plugins.json", {"version": 2, "plugins": {"docs@shop": [record]}}
    )
    home.write(".claude/settings.json", {"enabledPlugins": {"docs@shop": True}})
    assert [skill.name for skill in discover(home.place).skills] == ["docs:pdf"]
    assert collisions(home) == []


def test_the_summary_is_one_line_or_nothing(home):
    assert collision_line(discover(home.place)) == ""
    write(home, "a", "project/a", "my.skill", "my_skill")
    assert collision_line(discover(home.place)) == (
        "2 name collisions (a, my.skill): `tss doctor` explains."
    )


def test_a_family_of_near_duplicates_is_one_finding(home):
    text = "Merge, split and rotate PDF files, and extract their text and tables"
    for name in ("pdf-one", "pdf-two", "pdf-three"):
        home.skill(name, f"{text}.")
    home.skill("pdf-manual", f"{text}.", extra="disable-model-invocation: true")
    home.skill("bisect", "Find the commit that broke a test.")
    [finding] = duplicate_findings(home.place, discover(home.place).skills)
    assert finding.message.split("`")[1::2] == ["pdf-one", "pdf-three", "pdf-two"]
