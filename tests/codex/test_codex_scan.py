"""The scan, beside what Codex itself says that it loads."""

import json
import os
import re

from tests.support import codex

USER = ".agents/skills"


def _fill(home):
    def skill(name, under=USER, **options):
        return home.skill(name, f"About {name} in {under}.", under=under, **options)

    for name in ("plain", "plain/inner", ".hidden/no", "1/2/3/4/5/deep", "1/2/3/4/5/6/too-deep"):
        skill(name)
    skill("folder", extra="name: Other  Name")
    skill("long", extra=f"name: {'x' * 65}")
    skill("for-claude", extra="disable-model-invocation: true")
    home.write(f"{USER}/bare/SKILL.md", "No description.\n")
    for under in (".codex", "proj/.agents", "proj/.codex", "proj/sub/.agents", ".claude"):
        skill(re.sub(r"\W", "", under), f"{under}/skills")
    skill("plain", "proj/.agents/skills")
    skill("manual")
    home.write(f"{USER}/manual/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")

    home.write("pack/.codex-plugin/plugin.json", {"name": "pack"})
    target = skill("linked", "pack/skills")
    for link in ("once", "twice"):
        (home.path / USER / link).symlink_to(target.parent)
    (home.path / USER / "loop").symlink_to("loop")
    (home.path / USER / "file-link").mkdir()
    (home.path / USER / "file-link/SKILL.md").symlink_to(skill("file", "elsewhere"))

    for plugin in ("docs", "gone", "custom"):
        skill("usual", home.plugin(plugin))
    home.write("shop/docs/commands/tidy.md", "---\ndescription: Tidies up.\n---\nTidy.\n")
    home.write("shop/custom/.claude-plugin/plugin.json", {"name": "custom", "skills": ["./more"]})
    skill("listed", "shop/custom/more")
    home.run("codex", "plugin", "marketplace", "add", home.path / "shop")
    for plugin in ("docs", "gone", "custom"):
        assert home.run("codex", "plugin", "add", f"{plugin}@shop").returncode == 0

    skill("off-by-name")
    config = home.path / ".codex/config.toml"
    text = config.read_text().replace('gone@shop"]\nenabled = true', 'gone@shop"]\nenabled = false')
    for rule in ('name = "off-by-name"', f'path = "{skill("off-by-path")}"'):
        text += f"[[skills.config]]\n{rule}\nenabled = false\n"
    config.write_text(text)


def test_the_scan_finds_what_codex_finds(home):
    _fill(home)
    home.cwd /= "sub"
    loaded = codex.ask(home, "skills/list", cwds=[str(home.cwd)])["data"][0]["skills"]
    listed = re.findall(r"(?m)^- (.+): \(file", codex.converse(home)[0].stock_listing)

    found = home.results("--for", "codex", "--all", "--list")
    ours = {
        (skill["name"].removesuffix("~2"), os.path.realpath(skill["path"]), skill["state"] != "off")
        for skill in found
        if skill["state"] != "plugin-disabled" and skill["source"] != "builtin"
    }
    assert ours == {(s["name"], s["path"], s["enabled"]) for s in loaded if s["scope"] != "system"}
    live = [skill["name"] for skill in found if skill["state"] == "live"]
    assert sorted(name.removesuffix("~2") for name in live) == sorted(listed)
    assert {"plain", "plain~2", "pack:linked", "custom:listed", "docs:usual"} <= set(live)

    hows = {skill["name"]: skill["how"] for skill in found}
    assert (hows["manual"], hows["gone:usual"]) == ("$manual", "/plugins")
    assert home.search("--for", "codex", "--show", "manual").returncode == 1
    for name, code in (("gone:usual", "plugin-disabled"), ("bare", "no-description")):
        answer = json.loads(home.tss("doctor", name, "--for", "codex", "--json").stdout)
        assert code in [finding["code"] for finding in answer["findings"]]
