import pytest

from tests.claude.oracle import discover, entries, our_entries, pinned_only, run_uncapped

TEXT = "---\ndescription: Text\n---\nBody.\n"
NAMED = "---\nname: Own.name\ndescription: Text\n---\nBody.\n"
FILES = {"skills/s/SKILL.md": TEXT, "one/SKILL.md": NAMED, "go.md": TEXT}
INLINE = {"say": {"content": "Say.", "description": "Text"}, "run": {"source": "./go.md"}}

# A plugin's manifest (None: it has none), its entry, more files, and what is listed of it.
PLUGINS = {
    "lax-metadata": ({"author": "me", "keywords": "a"}, {}, {}, "s"),
    "agents-folder": ({"agents": "./agents/"}, {}, {}, ""),
    "bare-path": ({"skills": "one"}, {}, {}, ""),
    "path-leaves": ({"skills": "./../lax-metadata/one"}, {}, {}, "s"),
    "lone-skill": ({"skills": "./one"}, {}, {}, "s Own-name"),
    "entry-adds": ({}, {"commands": "./go.md"}, {"commands/old.md": TEXT}, "s go old"),
    "not-strict": (None, {"strict": False, "skills": "./one"}, {}, "s Own-name"),
    "needs-one": ({"dependencies": ["lone-skill"]}, {}, {}, "s"),
    "needs-a-broken-one": ({"dependencies": [{"name": "bare-path"}]}, {}, {}, ""),
    "one-skill-only": ({}, {}, {"skills/SKILL.md": TEXT}, "skills"),
    "link-inside": ({}, {}, {"skills/in": {"symlink": "../one"}}, "s in"),
    "link-to-sibling": ({}, {}, {"skills/in": {"symlink": "../../lax-metadata/one"}}, "s in"),
    "link-outside": ({}, {}, {"skills/out": {"symlink": "{HOME}/elsewhere"}}, "s"),
    "linked-command": ({}, {}, {"commands/go.md": {"symlink": "../go.md"}}, "s"),
}


def write_plugins(home):
    home.write("elsewhere/SKILL.md", TEXT)
    catalogue = {"name": "shop", "owner": {"name": "Shop"}, "plugins": []}
    for name, (manifest, entry, files, _) in PLUGINS.items():
        home.plugin(name)
        home.write_tree({f"shop/{name}/{path}": text for path, text in {**FILES, **files}.items()})
        path = home.write(
            f"shop/{name}/.claude-plugin/plugin.json", {"name": name, **(manifest or {})}
        )
        if manifest is None:
            path.unlink()
        catalogue["plugins"].append({"name": name, "source": f"./{name}", **entry})
    home.write("shop/.claude-plugin/marketplace.json", catalogue)
    return {f"{name}:{skill}" for name, row in PLUGINS.items() for skill in row[3].split()}


def test_manifests_and_entries_decide_what_loads(home):
    expected = write_plugins(home)
    assert set(our_entries(home)) == expected


@pinned_only
def test_the_real_cli_agrees_with_the_table(home):
    expected = write_plugins(home)
    assert {name for name in entries(run_uncapped(home)) if ":" in name} == expected


def test_each_plugin_that_does_not_load_is_named(home):
    write_plugins(home)
    named = {f.subject for f in discover(home.place).skipped if f.code == "plugin-not-loaded"}
    assert named == {f"{name}@shop" for name, row in PLUGINS.items() if not row[3]}


def declare_in_settings(home):
    (home.config / "plugins/known_marketplaces.json").unlink()
    shops = {"shop": {"source": {"source": "directory", "path": str(home.path / "shop")}}}
    home.merge_json(home.settings, lambda values: values.update(extraKnownMarketplaces=shops))


def use_plugin_root(home):
    home.skill("moved", "Text", under="shop/all/kit/skills")
    change = {"metadata": {"pluginRoot": "./all"}, "plugins": [{"name": "kit", "source": "kit"}]}
    home.merge_json("shop/.claude-plugin/marketplace.json", lambda values: values.update(change))


def drop_owner(home):
    home.merge_json("shop/.claude-plugin/marketplace.json", lambda values: values.pop("owner"))


@pinned_only
@pytest.mark.parametrize(
    ("change", "expected"),
    [(declare_in_settings, {"kit:s"}), (use_plugin_root, {"kit:moved"}), (drop_owner, set())],
)
def test_marketplaces_load_as_in_the_real_cli(home, change, expected):
    home.skill("s", "Text", under=home.plugin("kit"))
    change(home)
    assert set(our_entries(home)) == expected
    assert {name for name in entries(run_uncapped(home)) if ":" in name} == expected


@pytest.mark.parametrize(
    "junk", [None, 1, "\0", [], [1], {}, {"name": []}, {"source": ["x"]}], ids=repr
)
def test_junk_anywhere_in_plugin_state_never_stops_the_rest(home, junk):
    home.skill("good", "Text")
    home.write("kit/one/SKILL.md", NAMED)
    hub = {"source": {"source": "git"}, "installLocation": str(home.path / "shop")}
    record = {"scope": "local", "projectPath": str(home.cwd), "installPath": str(home.path / "kit")}
    entry = {"name": "kit", "source": "./kit", "skills": ["./one"], "commands": INLINE}
    files = {
        ".claude/plugins/known_marketplaces.json": {"hub": hub},
        ".claude/plugins/installed_plugins.json": {"plugins": {"kit@hub": [record]}},
        "shop/.claude-plugin/marketplace.json": {
            "name": "h",
            "owner": {"name": "h"},
            "plugins": [entry],
        },
        "kit/.claude-plugin/plugin.json": {
            "name": "kit",
            "commands": INLINE,
            "dependencies": [{"name": "kit"}],
        },
    }
    home.write(home.settings, {"enabledPlugins": {"kit@hub": True}})
    for path, value in files.items():
        home.write(path, value)
    assert "kit:Own-name" in our_entries(home)
    for path, value in files.items():
        for spoilt in spoil(value, junk):
            home.write(path, spoilt)
            assert "good" in our_entries(home)
        home.write(path, value)


def spoil(value, junk):
    """`value` with `junk` in each of its places in turn."""
    yield junk
    if isinstance(value, dict):
        yield from ({**value, key: bad} for key in value for bad in spoil(value[key], junk))
    elif isinstance(value, list):
        yield from ([bad] for bad in spoil(value[0], junk))


@pinned_only
def test_switching_off_a_plugin_among_the_skills_hides_the_folders_own_skill_too(home):
    for folder in ("on", "off"):
        home.skill(folder, "Text")
        home.write(f".claude/skills/{folder}/.claude-plugin/plugin.json", {"name": f"{folder}-kit"})
    home.write(home.settings, {"enabledPlugins": {"off-kit@skills-dir": False}})
    assert set(our_entries(home)) == {"on"} == entries(run_uncapped(home)).keys() & {"on", "off"}
