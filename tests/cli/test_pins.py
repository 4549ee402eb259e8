import pytest

from tss.store import preferences


def pins(home):
    return preferences.load(home.place).pins


def test_a_pin_is_canonical_kept_once_and_reaches_the_session(home):
    home.skill("pdf", "Read PDF files.", under=home.plugin("docs"))
    preferences.save(home.place, preferences.Preferences(cap=7, suggest=False))
    assert home.tss("pin", "PDF").stdout == "Pinned docs:pdf.\n"
    assert "already" in home.tss("pin", "@docs.pdf").stdout
    stored = preferences.load(home.place)
    assert (stored.pins, stored.cap, stored.suggest) == (("docs:pdf",), 7, False)
    assert "- docs:pdf: Read PDF files." in str(home.hook("SessionStart", source="startup"))


def test_pin_says_when_it_will_not_fit(home):
    for name in "abcd":
        home.skill(name, "Long text. " * 190)
    preferences.save(home.place, preferences.Preferences(pins=("a", "b")))
    assert "will not fit" not in home.tss("pin", "c").stderr
    assert "will not fit" in home.tss("pin", "d").stderr
    assert pins(home) == ("a", "b", "c", "d")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("manual", "disable-model-invocation"),
        ("review", "docs:review, git:review"),
        ("nope", "nope"),
    ],
)
def test_what_cannot_be_offered_is_not_pinned(home, name, says):
    home.skill("manual", "Text.", extra="disable-model-invocation: true")
    for plugin in ("docs", "git"):
        home.skill("review", "Text.", under=home.plugin(plugin))
    done = home.tss("pin", name)
    assert (done.returncode, pins(home)) == (1, ())
    assert says in done.stderr


@pytest.mark.parametrize(
    ("name", "code", "left"),
    [
        pytest.param("old:gone", 0, ("docs:review", "docs:pdf"), id="a skill that is gone"),
        pytest.param("GONE", 0, ("docs:review", "docs:pdf"), id="gone, by a bare name"),
        pytest.param("review", 0, ("old:gone", "docs:pdf"), id="only one of two is pinned"),
        pytest.param("pdf", 0, ("old:gone", "docs:review", "docs:pdf"), id="another skill's name"),
        pytest.param("nope", 1, ("old:gone", "docs:review", "docs:pdf"), id="unknown"),
    ],
)
def test_unpin(home, name, code, left):
    for plugin, skill in (("docs", "review"), ("git", "review"), ("docs", "pdf")):
        home.skill(skill, "Text.", under=home.plugin(plugin))
    home.skill("pdf", "Text.")
    stored = preferences.Preferences(pins=("old:gone", "docs:review", "docs:pdf"))
    preferences.save(home.place, stored)
    assert (home.tss("unpin", name).returncode, pins(home)) == (code, left)


def test_damaged_preferences_are_not_overwritten(home):
    home.skill("a", "Text.")
    path = home.write(".claude/skill-tools/preferences.json", "{oops")
    assert home.tss("pin", "a").returncode == 1
    assert path.read_text() == "{oops"


def test_a_folder_that_cannot_be_written_gets_a_remedy(home):
    home.skill("a", "Text.")
    home.write(".claude/skill-tools/cache", "a file where a folder belongs")
    done = home.tss("pin", "a")
    assert (done.returncode, "Cannot write" in done.stderr) == (1, True)
