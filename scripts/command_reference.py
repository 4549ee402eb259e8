"""Write docs/commands.md from each command's `--help`.

python scripts/command_reference.py
"""

from pathlib import Path

import typer
from typer.testing import CliRunner

from tss.cli.app import app
from tss.cli.tss_search import HELP as SEARCH_HELP

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"

INTRODUCTION = """\
# Commands

<!-- Written by scripts/command_reference.py. Change that, or the help, and run it again. -->

| Exit code | Meaning |
|---|---|
| 0 | Done. A search with no match is done too |
| 1 | A problem you can fix. The message says how |
| 2 | Wrong usage |
| 130 | Ctrl-C, or Esc in the picker |

Results go to stdout and remarks to stderr. There is colour only on a terminal, and never with
`NO_COLOR`. `tss --install-completion` sets up completion of commands, options and skill names.
"""

LABELS = """\
## Labels

`tss list` and `tss show` say who can run a skill in a new conversation in this folder: `/name`
(you), `model` (Claude), `both` or `neither`.

| Label | Meaning |
|---|---|
| `pinned` | Its description is given to Claude at the start of each conversation |
| `manual-only` | `disable-model-invocation`, or the override `user-invocable-only` |
| `off` | The override `off`, `disableBundledSkills`, or its folder is a plugin that is disabled |
| `shadowed` | Another skill has its name or its file |
| `conditional` | It has `paths`, so it loads once Claude reads a matching file |
| `no-description` | A plugin skill with no description: it runs if named, but is not listed |
| `denied` | A `Skill(name)` deny rule refuses it to Claude |

## JSON

| Command | Output |
|---|---|
| `tss-search`, `tss search` | `results`, each with `name`, `description`, `listed` (the text as \
Claude Code would list it uncapped), `source` and `path`. A query adds `score` and `weak` to each, \
and `total` |
| `tss list` | `results`, each with those five and `plugin`, `alias`, `command` (`/name`, or \
`null` if typing it would not reach the skill), `model_invocable`, `labels`, `shadowed_by` and \
`argument_hint` |
| `tss show` | One such result, with `namesakes`, `pins` and `activity` (`offered`, `found`, \
`used`, `last_used`), and `body` if asked for |
| `tss doctor` | `findings`, each with `level`, [`code`](troubleshooting.md#doctors-codes), \
`subject`, `message` and `remedy`. With a name, `summary` too |
| `tss check` | `findings`, as for doctor. [check.md](check.md) has its codes |
| `tss pin` | `pins`, each with `name`, `scope`, `file`, `state` and `chars` |
| `tss why` | `enabled`, `summary`, `need` (the chance that any hit fits), `text` (what Claude \
would read) and `candidates`, each with `name`, `offered`, `chance`, `score`, `words`, `trigger` \
and `reason` |
| `tss listing` | `text`, `chars`, `layer` (`mod`, `base` or `none`), `budget` and `described` |
| `tss stats` | `installed`, `layer`, `budget`, `skills_off`, `skills`, `windows`, `verdict`, \
`subagents`, `by_plugin`, `most_used`, `never_used`, `searches`, `offers` and `transcripts` |
| `tss stats --unused` | `unused` and `in_use`, each entry with `kind`, `name`, `chars`, `uses`, \
`last_used` and the `command` that switches it off; `unused_after_days` and `evidence` |
| `tss index` | `path`, `skills`, `sources` and `notes` |

## How stats counts

| Figure | Method |
|---|---|
| Listing | A model of the budget of Claude Code 2.1.358, in UTF-16 units: 8,000 for a 200k window \
(Haiku 4.5) and 30,000 for 1M (the default Opus), or the budget you have set. \
`tests/claude/test_budget.py` holds it within 3% of the real listing. Other models have other \
budgets |
| With tss | The fitted listing, or without the mod the capped one and the hook's note. Under \
`--no-listing`, also what Claude Code adds to its other tools. Offers and search results come on \
top, and stay in the conversation |
| Tokens | An estimate: characters divided by 4 |
| Uses | The larger of Claude Code's own count and the count in the transcripts. "Never used" \
leaves out built-ins |
| Led to an invocation | A skill it named was invoked later in that conversation, and no later \
search (or offer) had named it. That shows order, not cause. `tss-search --json` is not counted |
| Transcripts | The newest 500 conversations with their subagents, and at most 256 MiB of new \
text for one command. Stats says when it reached a limit |
"""


def _section(command, text):
    return f"## `{command}`\n\n```text\n{text.rstrip()}\n```\n"


def page():
    sections = [INTRODUCTION, _section("tss-search", SEARCH_HELP)]
    for words in [[], *([name] for name in typer.main.get_command(app).commands)]:
        shown = CliRunner().invoke(app, [*words, "--help"], prog_name="tss", terminal_width=80)
        assert shown.exit_code == 0, shown.output
        sections.append(_section(" ".join(["tss", *words]), shown.output))
    return "\n".join([*sections, LABELS])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
