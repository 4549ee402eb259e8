from tests.doctor.running import doctor
from tests.support.installed import install
from tests.support.transcripts import append, listing_record

PROJECT = "proj/.claude/skills"


def write(home, *names):
    files = []
    for name in names:
        where, _, folder = name.rpartition("/")
        under = {"": ".claude/skills", "project": PROJECT}.get(where) or home.plugin(where)
        files.append(str(home.skill(folder, f"About {name}.", under=under)))
    return files


def collisions(home):
    return [finding for finding in doctor(home) if finding.code != "near-duplicate"]


# Skills, and the code that they draw together.
GROUPS = [
    (["one", "project/two", "docs/three"], None),
    (["a", "project/a"], "same-name"),
    (["deploy", "project/Deploy"], "same-name-but-case"),
    (["my.skill", "my_skill"], "same-slug"),
    (["docs/own.slug", "docs/own-slug"], "same-name"),
    (["c++", "c#"], None),  # Symbols are not separators.
    (["docs/review", "git/review"], "shared-bare-name"),
    (["commit", "git/commit"], None),  # One plugin shares with nobody.
]


def test_collisions_name_every_origin(home):
    files = [write(home, *names) for names, _ in GROUPS]
    found = collisions(home)
    for group, (_, code) in zip(files, GROUPS):
        about = [finding for finding in found if finding.subject in group]
        assert [finding.code for finding in about] == ([code] if code else [])
        assert all(path in f.message for path in group for f in about)


def test_the_winner_is_named_and_the_loser_is_the_subject(home):
    winner, loser = home.skill("a", "User's."), home.skill("a", "Project's.", under=PROJECT)
    [finding] = collisions(home)
    assert finding.subject == str(loser)
    assert f"The model gets {winner}." in finding.message


def test_a_manual_only_twin_leaves_the_model_the_other(home):
    home.skill("a", "User's.", extra="disable-model-invocation: true")
    called = home.skill("a", "Project's.", under=PROJECT)
    [finding] = collisions(home)
    assert f"The model gets {called}" in finding.message


def test_replacing_a_builtin_is_a_collision(home):
    append(home, "s", listing_record(home, {"loop": "Repeat a prompt."}))
    assert home.tss("index").returncode == 0
    write(home, "loop")
    [finding] = collisions(home)
    assert "built-in" in finding.message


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
    assert home.names("pdf") == ["docs:pdf"]
    assert collisions(home) == []


def test_install_sums_them_up_in_one_line_or_says_nothing(home):
    assert "collision" not in install(home, "--dry-run").stdout
    write(home, "a", "project/a", "my.skill", "my_skill")
    summary = "2 name collisions (a, my.skill): `tss doctor` explains."
    assert summary in install(home, "--dry-run").stdout


def test_skills_that_say_what_sets_them_apart_are_no_near_duplicates(home):
    jobs = "GitLab CI pipelines with their stages, jobs, caches, runners and artifacts."
    home.skill("ci-generator", f"Generate {jobs}")
    home.skill("ci-validator", f"Validate {jobs}")
    beans = "Write Spring Boot services with beans, profiles, actuators and repositories"
    home.skill("boot", f"{beans}.")
    home.skill("boot-kotlin", f"{beans} in Kotlin.")
    tables = "Extract tables, footnotes, captions and figures from scanned journal articles."
    home.skill("extract-one", f"{tables} For many, see extract-all.")
    home.skill("extract-all", tables)
    assert doctor(home) == []


def test_a_family_of_near_duplicates_is_one_finding(home):
    text = "Merge, split and rotate PDF files, and extract their text and tables"
    for name in ("pdf-one", "pdf-two", "pdf-three"):
        home.skill(name, f"{text}.")
    home.skill("pdf-manual", f"{text}.", extra="disable-model-invocation: true")
    home.skill("bisect", "Find the commit that broke a test.")
    [finding] = doctor(home)
    assert finding.message.split("`")[1::2] == ["pdf-one", "pdf-three", "pdf-two"]


def test_many_copies_are_one_short_finding(home):
    for number in range(200):
        home.skill(f"pdf-{number}", "Merge, split and rotate PDF files, and extract their tables.")
    [finding] = doctor(home)
    assert "and 195 more" in finding.message
