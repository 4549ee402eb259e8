"""`tss check --spec`, and the checks of links and of frontmatter values."""

from tests.doctor.running import report

ABOUT = "description: Merge and split PDF files."
# A folder, its frontmatter (in which NAME stands for the folder), and the codes that it draws.
SPEC_CASES = [
    ("plain", f"name: NAME\n{ABOUT}", []),
    ("проверка-2", f"name: NAME\n{ABOUT}", []),
    ("cafe\u0301", f"name: caf\u00e9\n{ABOUT}", []),
    ("123", f"name: NAME\n{ABOUT}", []),
    ("a" * 64, f"name: NAME\ndescription: {'é' * 1024}\ncompatibility: {'c' * 500}", []),
    ("full", f"name: NAME\n{ABOUT}\nlicense: MIT\nallowed-tools: Read\nmetadata:\n  v: 1.0", []),
    ("crlf", f"name: NAME\r\n{ABOUT}\r", []),
    ("a" * 65, f"name: NAME\n{ABOUT}", ["spec-name"]),
    ("Capital", f"name: NAME\n{ABOUT}", ["spec-name"]),
    ("under_score", f"name: NAME\n{ABOUT}", ["spec-name"]),
    ("two--hyphens", f"name: NAME\n{ABOUT}", ["spec-name"]),
    ("trailing-", f"name: NAME\n{ABOUT}", ["spec-name"]),
    ("folder", f"name: other\n{ABOUT}", ["spec-name"]),
    ("nameless", ABOUT, ["spec-name"]),
    ("group/nested", ABOUT, ["spec-name"]),
    ("long", f"name: NAME\ndescription: {'d' * 1025}", ["spec-description"]),
    ("blank", 'name: NAME\ndescription: " "', ["spec-description"]),
    ("silent", "name: NAME", ["spec-description"]),
    ("needs", f"name: NAME\n{ABOUT}\ncompatibility: {'c' * 501}", ["spec-value"]),
    ("tools", f"name: NAME\n{ABOUT}\nallowed-tools:\n  - Read", ["spec-value"]),
    ("tags", f"name: NAME\n{ABOUT}\nmetadata:\n  tags:\n    - a", ["spec-value"]),
    ("meta", f"name: NAME\n{ABOUT}\nmetadata: text", ["spec-value"]),
    ("extra", f"name: NAME\n{ABOUT}\ncontext: fork", ["spec-extra-field"]),
    ("colon", "name: NAME\ndescription: Use when: merging PDF files", ["spec-frontmatter"]),
    ("twice", f"name: NAME\n{ABOUT}\n{ABOUT}", ["spec-frontmatter"]),
    ("braces", f"name: NAME\n{ABOUT}\nmetadata: {{a: b}}", ["spec-frontmatter"]),
    ("anchor", f"name: &a NAME\n{ABOUT}", ["spec-frontmatter"]),
    ("list", "- a", ["spec-frontmatter"]),
    ("deep", "- " * 5000, ["spec-frontmatter"]),
]


def test_each_breach_of_the_specification_is_an_error(home):
    expected = []
    for folder, fields, codes in SPEC_CASES:
        text = f"---\n{fields.replace('NAME', folder)}\n---\nWork.\n"
        path = home.write(f"proj/.claude/skills/{folder}/SKILL.md", text)
        expected += [(str(path), code) for code in codes]
    expected.append((str(home.write("proj/.claude/skills/b/SKILL.md", "Go.")), "spec-frontmatter"))
    home.write("proj/.claude/commands/no-skill.md", "---\ndescription: Push a branch\n---\nGo.")
    done = report(home, "check", "--spec", ".")
    errors = [(found.subject, found.code) for found in done.findings if found.level == "error"]
    assert (done.status, sorted(errors)) == (1, sorted(expected))
    assert report(home, "check", ".").status == 0


def test_an_ignored_code_is_neither_shown_nor_fatal(home):
    home.skill("pdf", "Merge PDF files.", under="proj", extra="name: pdf\ncontext: frok")
    arguments = ("check", "--spec", "--strict", "pdf", "--ignore", "spec-extra-field")
    assert [found.code for found in report(home, *arguments).findings] == ["unknown-value"]
    done = report(home, *arguments, "--ignore", "unknown-value")
    assert (done.status, done.findings) == (0, [])
    refused = home.tss("check", "pdf", "--ignore", "near-duplicates")
    assert (refused.returncode, "near-duplicate?" in refused.stderr) == (2, True)


MISSING = {
    "[the planner](scripts/fire.py)": "scripts/fire.py",
    '![chart](./assets/chart.png "A title")': "./assets/chart.png",
    "[part](guide.md#part) and [again](guide.md)": "guide.md",
    "[spaced](my%20notes.md)": "my notes.md",
    "[angled](<references/two words.md>)": "references/two words.md",
    "[run](${CLAUDE_SKILL_DIR}/run)": "${CLAUDE_SKILL_DIR}/run",
    "See [forms][f].\n\n[f]: forms.md 'Forms'": "forms.md",
    "[unused]: unused.md": "unused.md",
    "1. Step\n\n    - Read [`api`](docs/api)": "docs/api",
    "For example, see [this](references/example.md).": "references/example.md",
}
HARMLESS = [
    "[here](docs/there%20too.md#top), [folder](docs/), [line](docs/there%20too.md:12)",
    "[here](${CLAUDE_SKILL_DIR}/docs) and [the project's](src/app.py)",
    "[web](https://example.com/a.md) [mail](mailto:a@b.c) [top](#top) [site](www.example.com/a.md)",
    "[root](/docs/a.md) [home](~/a.md) [beside](../other/SKILL.md)",
    "[a](url) [b](path/to/file.md) [c](docs/{name}.md) [d]($ARGUMENTS/x.md) [e](docs/<topic>.md)",
    "`[code](gone.md)` <!-- [comment](gone.md) -->",
    "````md\n```\n[fenced](gone.md)\n```\n````",
    "Indented:\n\n    [code](gone.md)",
    "Link each record, e.g. [ADR 1](0001-first.md).",
    "[^1]: Smith.et.al",
]


def test_a_link_to_a_missing_file_of_the_skill(home):
    body = "\n\n# Next\n\n".join([*HARMLESS, *MISSING])
    home.skill("fire", "Plan for retirement.", body, under="proj/.claude/skills")
    home.write("proj/.claude/skills/fire/docs/there too.md", "")
    home.write("proj/src/app.py", "")
    findings = report(home, "check", ".").findings
    assert {found.code for found in findings} == {"missing-file"}
    assert sorted(found.message.split("`")[3] for found in findings) == sorted(MISSING.values())


UNKNOWN = ["context: frok", "effort: hard", "model: sonet", "shell: zsh", "user-invocable: flase"]
KNOWN = [
    *("context: fork", "effort: xhigh", "effort: 50", "shell: powershell", "user-invocable: No"),
    *("model: opus[1m]", "model: inherit", "model: us.anthropic.claude-opus-4-1-v1:0", "model:"),
]


def test_a_value_that_claude_code_does_not_know(home):
    for number, line in enumerate(UNKNOWN + KNOWN):
        home.skill(f"s{number}", f"Topic{number}.", under="proj/skills", extra=line)
    findings = report(home, "check", "skills").findings
    assert {(found.level, found.code) for found in findings} == {("warning", "unknown-value")}
    assert sorted(found.message.split("`")[1] for found in findings) == UNKNOWN
