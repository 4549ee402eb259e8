"""Seeded homes of the ordinary kind. Names come from a small pool, so that they collide."""

import random

NAMES = ["deploy", "review-pr", "lint", "pdf", "Notes", "v1.2", "my_skill", "报告", "init"]
DESCRIPTIONS = [
    *("Build charts.", '"Quoted: text"', "Use when: asked", ">-\n  Folded\n  text", "Fix #12"),
    *("**Bold** café 🙂", "|\n  One\n  - two", "Use when: it\n  wraps", ""),
]
OTHER_LINES = [
    *("license: MIT", "allowed-tools: Read, Bash(git:*)", "argument-hint: [from] [to]"),
    *("metadata:\n  tags: [a, b]", "name: nick", "user-invocable: false", "paths:\n  - src/**"),
    "disable-model-invocation: true",
]
OVERRIDES = ["on", "off", "name-only", "user-invocable-only"]
STAMP = "2026-01-01T00:00:00.000Z"


class Builder:
    def __init__(self, home, seed):
        self.home = home
        self.random = random.Random(seed)

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, pool, most):
        return self.random.sample(pool, self.random.randint(0, most))

    def markdown(self):
        lines = [f"description: {self.random.choice(DESCRIPTIONS)}", *self.some(OTHER_LINES, 2)]
        text = "\n".join(["---", *lines, "---", "Body.", ""])
        if self.chance(0.1) and "#" not in text:  # With a comment, CRLF is under Limits.
            return text.replace("\n", "\r\n")
        return text

    def fill(self, folder):
        """Give a `.claude` folder or a plugin some skills and commands."""
        for name in self.some(NAMES, 5):
            self.home.write(f"{folder}/skills/{name}/SKILL.md", self.markdown())
        for name in self.some(NAMES, 2):
            file = self.random.choice([f"{name}.md", f"team/{name}.md"])
            self.home.write(f"{folder}/commands/{file}", self.markdown())

    def plugin(self, name, root):
        """Write a plugin. Returns its entry in the catalogue."""
        self.fill(root)
        self.home.write(f"{root}/more/extra/SKILL.md", self.markdown())
        if self.chance(0.8):
            keys = self.random.choice([{}, {}, {"skills": "./more"}, {"skills": ["./more/extra"]}])
            self.home.write(f"{root}/.claude-plugin/plugin.json", {"name": name, **keys})
        return {"name": name, "source": f"./{name}"}

    def marketplace(self, name, folder, source, entries):
        catalogue = {"name": name, "owner": {"name": "Shop"}, "plugins": entries}
        self.home.write(f"{folder}/.claude-plugin/marketplace.json", catalogue)
        location = str(self.home.path / folder)
        return {name: {"source": source, "installLocation": location, "lastUpdated": STAMP}}

    def marketplaces(self):
        """One that is read in place, and one that was fetched. Returns the keys of the plugins."""
        in_place = {"source": "directory", "path": str(self.home.path / "shop")}
        entries = [self.plugin(name, f"shop/{name}") for name in ("kit", "ops")]
        known = self.marketplace("local", "shop", in_place, entries)

        fetched = {"source": "git", "url": "https://example.invalid/hub.git"}
        root = ".claude/plugins/cache/hub/docs/1.0.0"
        clone = ".claude/plugins/marketplaces/hub"
        known.update(self.marketplace("hub", clone, fetched, [self.plugin("docs", root)]))
        record = {"scope": "user", "installPath": str(self.home.path / root), "version": "1.0.0"}
        installs = {"docs@hub": [{**record, "installedAt": STAMP, "lastUpdated": STAMP}]}
        self.home.write(".claude/plugins/known_marketplaces.json", known)
        self.home.write(
            ".claude/plugins/installed_plugins.json", {"version": 2, "plugins": installs}
        )
        return ["kit@local", "ops@local", "docs@hub"]

    def settings(self, path, keys, share_named):
        values = {
            "enabledPlugins": {key: self.chance(0.85) for key in keys if self.chance(share_named)},
            "skillOverrides": {name: self.random.choice(OVERRIDES) for name in self.some(NAMES, 2)},
        }
        if self.chance(0.05):
            values["disableBundledSkills"] = True
        self.home.write(path, values)


def build(home, seed):
    """Fill the home. Returns the working folder."""
    builder = Builder(home, seed)
    builder.fill(".claude")
    home.write("library/shared/SKILL.md", builder.markdown())
    home.write_tree({".claude/skills/linked": {"symlink": "{HOME}/library/shared"}})
    keys = builder.marketplaces()
    if builder.chance(0.3):
        builder.plugin("bundle", ".claude/skills/bundle")
    builder.settings(".claude/settings.json", keys, 0.9)
    if builder.chance(0.7):
        home.write("work/repo/.git/HEAD", "ref: refs/heads/main\n")
    for project in ("work", "work/repo", "work/repo/pkg"):
        (home.path / project).mkdir(parents=True, exist_ok=True)
        if builder.chance(0.6):
            builder.fill(f"{project}/.claude")
        for file in builder.some(["settings.json", "settings.local.json"], 2):
            builder.settings(f"{project}/.claude/{file}", keys, 0.25)
    return home.path / builder.random.choice(["work/repo", "work/repo", "work/repo/pkg", ""])
