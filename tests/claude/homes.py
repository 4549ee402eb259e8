"""Seeded homes, as untidy as real ones. Names come from a small pool, so that they collide."""

import json
import random

NAMES = [
    *("deploy", "review-pr", "lint", "pdf", "notes", "Deploy", "two words", "v1.2", "my_skill"),
    *("报告", ".dotted", "team:lint", "kit:pdf", "simplify", "init", "synced", "a<b", "x (y)"),
]
WORDS = [
    *["Build", "charts", "from", "tables", "and", "notes."] * 4,
    *("when:", "#12", "# why", "<b>", "a&b", "*bold*", "[x]", "{y}", "`jq`", '"so"', "it's", "50%"),
    *("@me", "café", "日本語", "🙂", "⚠️", "C:\\dir", "a|b", "---", "-", "?", "!", "a,b", "\t", " "),
    *("\u200b", "\xa0", "http://x.example/a#b", "1.50", "true", "null", "—"),
]
OTHER_LINES = [
    *("license: MIT", "version: 1.0", "allowed-tools: Read, Bash(git:*)", "# a comment", ""),
    *("argument-hint: [from] [to]", "argument-hint: <file>", "argument-hint: [file]", "model:"),
    *("metadata:\n  author: me\n  tags: [a, b]", "metadata:\n\tauthor: me", "tags:\n- a\n- b"),
    *("metadata:\n  note: a: b", "tags: [a,\n  b]", "tags: [a,\nb]", "key2: a: b", "stray words"),
    *("user-invocable: false", "disable-model-invocation: false", "paths: '**'", "paths: []"),
    *("disable-model-invocation: true", "disable-model-invocation: Yes", "paths:\n  - src/**"),
]
BODIES = ["Body.\n", "\n# Title\n\nText.\n", "", "## <Tag> " + "long " * 30, "Text\n---\nmore\n"]
OVERRIDES = ["on", "off", "name-only", "user-invocable-only"]
STAMP = "2026-01-01T00:00:00.000Z"


class Builder:
    def __init__(self, home, seed):
        self.home = home
        self.random = random.Random(seed)
        self.targets = []  # Skill folders that a link may lead to.

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, pool, most):
        return self.random.sample(pool, self.random.randint(0, min(most, len(pool))))

    def sentence(self):
        return " ".join(self.random.choices(WORDS, k=self.random.randint(1, 6)))

    def scalar(self):
        text, more = self.sentence(), self.sentence()
        return self.pick(
            *[text] * 5,
            *(json.dumps(text), json.dumps(text, ensure_ascii=False), f'"{text}"', f"'{text}'"),
            *(f"|\n  {text}\n  {more}", f">-\n  {text}\n\n  {more}", f">\n    {text}\n  {more}"),
            *(f"{text}\n  {more}", f"\n  {text}", f'"{text}\n  {more}"', f"{text}\n{more}", ""),
        )

    def markdown(self):
        lines = self.some(OTHER_LINES, 2)
        if self.chance(0.9):
            lines.append(f"description: {self.scalar()}")
        if self.chance(0.15):
            lines.append(f"when_to_use: {self.scalar()}")
        if self.chance(0.3):
            lines.append(f"name: {self.pick(*NAMES, 'nick', 'kit:nick', 'Nice Name')}")
        self.random.shuffle(lines)
        opening = self.pick(*["---\n"] * 20, "\n---\n", "--- \n\n", "\ufeff---\n", "")
        closing = self.pick(*["\n---\n"] * 20, "\n", "\n----\n", "\n...\n")
        text = opening + "\n".join(lines) + closing + self.pick(*BODIES)
        if self.chance(0.15):
            text = text.replace("\n", "\r\n")
        return text.encode(self.pick(*["utf-8"] * 30, "utf-16", "cp1252"), "replace")

    def skills(self, folder, most, *, links=True):
        for name in self.some(NAMES, most):
            path = f"{folder}/{name}"
            if (self.home.path / path).is_symlink() or (self.home.path / path).exists():
                continue
            if links and self.chance(0.12):
                target = self.pick("missing", name, *(f"{{HOME}}/{t}" for t in self.targets[-4:]))
                self.home.write_tree({path: {"symlink": target}})
            else:
                file = self.pick(*["SKILL.md"] * 15, "skill.md", "inner/SKILL.md")
                self.home.write(f"{path}/{file}", self.markdown())
                self.targets.append(path)

    def commands(self, folder, most):
        for name in self.some(NAMES, most):
            file = self.pick(
                *[f"{name}.md"] * 5, f"team/{name}.md", f"{name}/SKILL.md", f"{name}/a/b.md"
            )
            self.home.write(f"{folder}/{file}", self.markdown())

    def components(self, root):
        """Fill a plugin's folder. Returns what a manifest or an entry might say about it."""
        if self.chance(0.8):
            self.skills(f"{root}/skills", 4, links=False)
        if self.chance(0.5):
            self.commands(f"{root}/commands", 3)
        if self.chance(0.2):
            self.home.write(f"{root}/SKILL.md", self.markdown())
        self.skills(f"{root}/more", 2, links=False)
        self.commands(f"{root}/cmds", 2)
        for file in ("one/SKILL.md", "go.md"):
            self.home.write(f"{root}/{file}", self.markdown())
        skills = ["./more", "./one/", "./skills", "./skills/pdf", "./", "./absent"]
        commands = ["./cmds", "./go.md", "./commands/", "./absent.md"]
        inline = {"lint": {"source": "./go.md"}, "say": {"content": "Say.", "description": "Hi"}}
        keys = {}
        if self.chance(0.35):
            keys["skills"] = self.pick(
                self.some(skills, 3), self.some(skills, 3), *skills[:2], "more"
            )
        if self.chance(0.25):
            keys["commands"] = self.pick(self.some(commands, 2), commands[0], inline)
        return keys

    def plugin(self, name, root, source):
        """Write a plugin. Returns its entry in the catalogue."""
        keys, entry = self.components(root), {"name": name, "source": source}
        if self.chance(0.35):
            entry.update(keys, **self.pick({}, {"strict": False}))
            keys = self.pick({}, {}, {"skills": "./more"})
        if self.chance(0.75):
            manifest = {"name": self.pick(name, name, name, name, "kit", "Re.named"), **keys}
            if self.chance(0.15):
                manifest["dependencies"] = [self.pick("kit", "docs", "absent", {"name": "team"})]
            content = self.pick(*[manifest] * 15, "{oops", {**manifest, "version": 1})
            self.home.write(f"{root}/.claude-plugin/plugin.json", content)
        return entry

    def marketplaces(self, projects):
        """Returns the keys of the plugins."""
        known, installed, keys = {}, {}, []
        for shop, names in (("local", ["kit", "team", "ops"]), ("hub", ["docs", "kit", "web"])):
            location = "shop" if shop == "local" else f".claude/plugins/marketplaces/{shop}"
            full, listed = str(self.home.path / location), []
            source = {"source": "directory", "path": full}
            if shop == "hub":
                source = {"source": "git", "url": "https://example.invalid/hub.git"}
            known[shop] = {"source": source, "installLocation": full, "lastUpdated": STAMP}
            for name in self.some(names, 3):
                keys.append(f"{name}@{shop}")
                root, relative = f"shop/{name}", f"./{name}"
                if shop == "hub":
                    root, relative = (
                        f".claude/plugins/cache/hub/{name}/1.0.0",
                        self.pick(relative, "./"),
                    )
                    installed[keys[-1]] = self.records(root, projects)
                listed.append(self.plugin(name, root, relative))
            catalogue = {"name": shop, "owner": {"name": "Shop"}, "plugins": listed}
            self.home.write(f"{location}/.claude-plugin/marketplace.json", catalogue)
        self.home.write(".claude/plugins/known_marketplaces.json", known)
        self.home.write(
            ".claude/plugins/installed_plugins.json", {"version": 2, "plugins": installed}
        )
        return keys

    def records(self, root, projects):
        def record(folder, **scope):
            times = {"installedAt": STAMP, "lastUpdated": STAMP}
            path = str(self.home.path / folder)
            return {**scope, "installPath": path, "version": folder[-5:], **times}

        other = root.replace("1.0.0", "2.0.0")
        self.home.write(f"{other}/skills/newer/SKILL.md", self.markdown())
        project = str(self.home.path / self.pick(*projects))
        records = [record(root, scope="user")]
        if self.chance(0.4):
            records.append(record(other, scope=self.pick("project", "local"), projectPath=project))
        self.random.shuffle(records)
        return records

    def settings(self, path, keys, share_on):
        values = {
            "enabledPlugins": {k: self.chance(0.85) for k in keys if self.chance(share_on)},
            "skillOverrides": {name: self.pick(*OVERRIDES) for name in self.some(NAMES, 2)},
        }
        if self.chance(0.1):
            values.update(self.pick({"model": 1}, {"skillOverrides": {"x": "no"}}, {"theme": 1}))
        if self.chance(0.05):
            values["disableBundledSkills"] = True
        self.home.write(path, self.pick(*[values] * 20, "{,}", ""))

    def repository(self):
        kind = self.pick("none", "plain", "plain", "worktree")
        if kind == "plain":
            self.home.write("work/repo/.git/HEAD", "ref: refs/heads/main\n")
        elif kind == "worktree":
            self.home.write_tree(
                {
                    "main/.git/HEAD": "ref: refs/heads/main\n",
                    "main/.git/worktrees/w/HEAD": "ref: refs/heads/w\n",
                    "main/.git/worktrees/w/commondir": "../..\n",
                    "main/.git/worktrees/w/gitdir": "{HOME}/work/repo/.git\n",
                    "work/repo/.git": "gitdir: {HOME}/main/.git/worktrees/w\n",
                }
            )


def build(home, seed):
    """Fill the home. Returns the working folder and the `--add-dir` folders."""
    builder = Builder(home, seed)
    projects = ["main", "work", "work/repo", "work/repo/pkg", "extra"]
    builder.repository()
    builder.skills("library", 3)
    builder.skills(".claude/skills", 10)
    builder.commands(".claude/commands", 4)
    keys = builder.marketplaces(projects)
    if builder.chance(0.3):
        name = builder.plugin("bundle", ".claude/skills/bundle", "")["name"]
        keys.append(f"{name}@skills-dir")
    builder.settings(".claude/settings.json", keys, 0.9)
    for project in projects:
        (home.path / project).mkdir(parents=True, exist_ok=True)
        if builder.chance(0.6):
            builder.skills(f"{project}/.claude/skills", 5)
        if builder.chance(0.4):
            builder.commands(f"{project}/.claude/commands", 3)
        for file in builder.some(["settings.json", "settings.local.json"], 2):
            builder.settings(f"{project}/.claude/{file}", keys, 0.25)
    cwd = builder.pick("work/repo", "work/repo", "work/repo/pkg", "work/repo/pkg", "")
    return home.path / cwd, [str(home.path / "extra")] if builder.chance(0.25) else []
