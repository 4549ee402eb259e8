"""Every finding's code, with its level, its message and its remedy.

A key is a code, or `code/case` where one code has several wordings. A check fills in the
`{placeholders}` through `finding()`. docs/troubleshooting.md or docs/check.md lists each code.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tss.common.errors import TssError
from tss.common.problems import Problem
from tss.skill import Skill, meant_name

MAX_NAMED_SKILLS = 5

Level = Literal["error", "warning"]


class Wording(NamedTuple):
    level: Level
    message: str
    remedy: str


def _error(message: str, remedy: str) -> Wording:
    return Wording("error", message, remedy)


def _warning(message: str, remedy: str) -> Wording:
    return Wording("warning", message, remedy)


def _skipped(reason: str, remedy: str) -> Wording:
    return _warning(f"This file does not load: {reason}.", remedy)


def _misread(cause: str, remedy: str) -> Wording:
    return _warning(cause + ", so Claude Code {effect}.", remedy)


_INSTALL = "Run `tss install`."
_REINSTALL = "Run `tss install`, or `python3 install.py` in a clone if `tss` does not start."
_WITHOUT_CACHE = "Offers may repeat, and changed skills are read again for each prompt."
_FOLLOW_SPEC = "See https://agentskills.io/specification."
_UNLESS_MEANT = "Change that, unless it is meant."
_SKIPPED_BY_CODEX = "Codex skips tss's hook for {events}: it is untrusted, switched off or missing."
_TRUST_HOOKS = "Trust tss's hooks in Codex's /hooks, then run `tss install --for codex`."
_REMOVE_IT = "Remove that setting."
_RENAME_ONE = "Rename one of them."

CODES = {
    # The install.
    "not-installed": _warning(
        "tss is not installed: you can search, but the model is not told how.",
        "Run `tss install{options}`.",
    ),
    "settings-rejected": _error(
        "Claude Code ignores this whole file: {reason}.",
        "Fix the file. Until then none of its hooks, rules or plugins apply.",
    ),
    "settings-rejected/codex": _error("{reason}", "{remedy}"),
    "hook-missing": _warning("The tss hook is missing for {events}.", _INSTALL),
    "hook-missing/pointer-lost": _error(
        "The tss hook is missing for {events}. "
        "The cap is on, and Claude is not told how to search.",
        _INSTALL,
    ),
    "hook-missing/cap-alone": _error(
        "The cap hides every description, and no tss hook tells Claude how to search.",
        "Run `tss install`, or remove `skillListingMaxDescChars` from that file.",
    ),
    "hook-missing/untrusted": _warning(_SKIPPED_BY_CODEX, _TRUST_HOOKS),
    "hook-missing/no-list": _error(
        _SKIPPED_BY_CODEX + " Its own list is hidden too, so the model is only told how to search.",
        _TRUST_HOOKS + " Without trust, that gives Codex's own list back.",
    ),
    "hook-missing/unasked": _warning(
        "Codex could not be asked whether it trusts tss's hooks.", "Put `codex` on PATH."
    ),
    "hook-broken": _error("The hook does not work: {reason}", _REINSTALL),
    "hooks-disabled": _error(
        "`{setting}` turns the tss hook off. Claude sees names only, and no rule to search.",
        "Have that setting removed, or run `tss install --no-cap` to get descriptions back.",
    ),
    "hooks-disabled/no-cap": _warning(
        "`{setting}` turns the tss hook off. There is no cap, so Claude Code lists skills as it "
        "does without tss.",
        "Nothing is lost. For search and offers, have that setting removed.",
    ),
    "not-fitted/guard": _warning(
        "The listing is not fitted. Under {cause}, Claude Code lets no user's mod change it. "
        "Search and offers still work.",
        "An administrator can seat tss as the organisation's plugin: see docs/teams.md. "
        "`tss install --no-cap` gives the stock listing.",
    ),
    "not-fitted/no-mod": _warning(
        "The listing is not fitted: Claude Code {version} did not run the mod. Mods need 2.1.287, "
        "and `allowManagedModsOnly`, `--safe-mode` or a server-side flag can turn them off.",
        "Update Claude Code or ask your administrator. `tss install --no-mod` ends this warning.",
    ),
    "not-fitted/old": _warning(
        "The listing is not fitted: the `claude` on PATH runs no mods, which need 2.1.287.",
        "Update Claude Code. `tss install --no-mod` ends this warning.",
    ),
    "not-fitted/other-mod": _warning(
        "The listing is not fitted: another mod dropped or replaced it. These had a say: {mods}.",
        "Disable that mod in /plugin, unless it is meant.",
    ),
    "not-fitted/no-answer": _warning(
        "The listing is not fitted: the mod had no answer from tss in time.",
        "Start a new conversation. If it happens again, `tss doctor` has the logged error.",
    ),
    "not-fitted/missing": _warning("The listing is not fitted: the mod is missing.", _INSTALL),
    "not-fitted/linked": _warning(
        "The listing is not fitted: Claude Code runs no mod whose files are links.",
        "Link the mod's folder as a whole instead.",
    ),
    "not-fitted/disabled": _warning(
        "The listing is not fitted: `enabledPlugins` turns off `{key}`, which is the mod.",
        "Remove that entry, or run `tss install --no-mod`.",
    ),
    "not-fitted/plugin": _warning(
        "The listing is not fitted: OpenCode's plugin had no answer from tss, or found no listing.",
        "Start a new conversation. If it happens again, run `tss install --for opencode`.",
    ),
    "not-fitted/plugin-changed": _warning(
        "OpenCode's plugin is missing, or is not the one that this tss writes.",
        "Run `tss install --for opencode`.",
    ),
    "not-fitted/version-1": _warning(
        "The listing is not fitted: the `opencode` on PATH is version 1, which is not supported.",
        "Install version 2, the npm package @opencode/cli.",
    ),
    "not-fitted/unfinished": _warning(
        "The listing is not fitted: Codex trusts the hooks, and still sends its own list.",
        "Run `tss install --for codex` once more.",
    ),
    "hook-errors": _warning(
        "The hook logged {errors} in the last three days. The latest: {latest}",
        "Run `tss install` to repair, then delete the log to see whether they return.",
    ),
    "search-broken": _error("tss-search does not work: {reason}", _REINSTALL),
    "python-gone": _error("The Python that tss was installed with is gone.", _REINSTALL),
    "python-gone/replaced": _warning(
        "The Python that tss was installed with is gone. "
        "The python3 on PATH stands in for it, more slowly.",
        _INSTALL,
    ),
    "python-changed": _warning(
        "This Python has changed since the install, so tss runs on its slower fallbacks.", _INSTALL
    ),
    "cap-changed": _warning(
        "tss set the cap to {chosen}, but it is now {actual}.",
        "Run `tss install` to set it again, with `--cap N` if you want another.",
    ),
    "cap-overridden": _warning(
        "These {scope} settings set the cap to {actual}, which beats tss's {chosen}.",
        "Remove `skillListingMaxDescChars` from that file, unless it is meant.",
    ),
    "allow-rule-missing": _warning(
        "The allow rule `Bash(tss-search *)` is missing, so each search needs approval.", _INSTALL
    ),
    "allow-rule-void": _warning(
        "The {kind} rule `{rule}` beats the rule that allows tss-search.",
        "Narrow that rule, or rely on the `tss` skill, which needs no shell.",
    ),
    "allow-rule-void/policy": _warning(
        "The managed policy `allowManagedPermissionRulesOnly` voids the rule that lets Claude run "
        "tss-search without asking.",
        "Ask your administrator for `Bash(tss-search *)`. The `tss` skill needs none.",
    ),
    "deny-rule-missing": _warning(
        "tss was installed with --no-listing, but its deny rule `Skill` is gone.",
        "Run `tss install` to put it back, or `tss install --listing`.",
    ),
    "skill-tool-denied": _warning(
        "The deny rule `{rule}` removes the Skill tool, so Claude can use no skill, and tss "
        "offers none.",
        "Remove that rule. To do without the tool and keep search, run `tss install --no-listing` "
        "in its place.",
    ),
    "skill-tool-denied/no-rule": _warning(
        "Claude can use no skill here, and tss offers none: {reason}.",
        _UNLESS_MEANT,
    ),
    "skill-tool-asks": _warning(
        "The ask rule `{rule}` makes every skill wait for your approval, the `tss` skill too, and "
        "`tss-search --show` prints none.",
        "Narrow that rule to the skills that need it, unless it is meant.",
    ),
    "options-unreadable": _error("{reason}", "{remedy}"),
    "receipt-missing": _warning(
        "The receipt is missing or damaged, so uninstall cannot restore an earlier cap.", _INSTALL
    ),
    "receipt-newer": _error("{reason}", "{remedy}"),
    "pin-hidden": _warning(
        "`{name}` is pinned, but Claude may not be shown it.",
        "`tss doctor {name}` says why, and `{unpin}` removes the pin.",
    ),
    "pin-gone": _warning(
        "`{name}` is pinned, but no skill here has that name.",
        "Install it, or remove the pin with `{unpin}`.",
    ),
    "pin-does-not-fit": _warning(
        "`{name}` is pinned, but its {chars:,} characters do not fit in the budget.",
        "Unpin another skill, or raise the budget with `tss install --budget N`.",
    ),
    "pins-unreadable": _warning("{reason}", "{remedy}"),
    # The index.
    "index-damaged": _error(
        "The index is damaged, or was written by another tool.",
        "Run `tss index`. It sets the file aside and keeps what can be read.",
    ),
    "index-set-aside": _warning(
        "An index that was damaged, or another tool's, was set aside here.",
        "What could be read has been kept. Delete the file once search works for you.",
    ),
    "index-unusable": _error("{reason}", "{remedy}"),
    "index-not-updated": _error(
        "tss cannot write its index here: {reason}.", "Check the folder's owner and permissions."
    ),
    "too-many-files": _error("{reason}", "{remedy}"),
    "disk-full": _error(
        "tss cannot write here: {reason}. " + _WITHOUT_CACHE, "Free some space on this disk."
    ),
    "cache-unwritable": _warning(
        "tss cannot write here: {reason}. " + _WITHOUT_CACHE,
        "Check the folder's owner and permissions. Deleting the cache folder loses nothing.",
    ),
    # Files that are skipped.
    "category-folder": _warning(
        "Claude Code looks only one folder deep, so in this category folder it misses {missed}.",
        "Move or link each into {target}.",
    ),
    "wrong-file-name": _warning(
        "Claude Code skips `{file}`: it reads only `SKILL.md`.", "Rename it to SKILL.md."
    ),
    "loose-file": _skipped("a skill needs a folder of its own", "{verb} it to {target}."),
    "other-agents-folder": _warning(
        "Claude Code does not read this folder, so it misses {missed}.",
        "Link each one that you want into {target}.",
    ),
    "dead-link": _warning(
        "This link leads nowhere, or back to itself.",
        "Point it at its target, or delete it.",
    ),
    "link-leaves-plugin": _skipped("it is a link out of its plugin", "Copy it into the plugin."),
    "link-to-other-file": _warning(
        "tss does not read this link: it leads to a file that may be private. Claude Code does.",
        "If you trust it, replace the link with a copy. If not, delete it.",
    ),
    "unreadable": _warning("This does not load: it cannot be read.", "Check its permissions."),
    "not-a-file": _skipped(
        "it is a folder, a pipe or a device", "Replace it with a Markdown file."
    ),
    "file-too-large": _skipped(
        "it is over the size limit of about 1 MB", "Move reference material into files beside it."
    ),
    "frontmatter-too-large": _skipped(
        "its frontmatter is over 64 KiB", "Move that text into the body."
    ),
    "bad-name": _skipped(
        "its name holds `<`, `>`, an invisible character, or a stray space or colon",
        "Rename it, with letters, digits and hyphens.",
    ),
    "reserved-name": _skipped(
        "its name is reserved for skills synced from claude.ai", "Rename it."
    ),
    "plugin-not-loaded": _warning("A plugin does not load: {reason}.", "{remedy}"),
    # Files that Claude Code misreads.
    "encoding": _warning(
        "The file is not UTF-8, so letters are misread. It may be UTF-16, or cp1251 or the like.",
        "Save it as UTF-8.",
    ),
    "colour-codes": _misread("The frontmatter holds terminal colour codes", "Remove them."),
    "misplaced-frontmatter": _misread(
        "The file does not begin with a line of exactly `---`",
        "Make `---` the very first line, with LF or CRLF line ends.",
    ),
    "unclosed-frontmatter": _misread(
        "The frontmatter is never closed", "End it with a `---` line."
    ),
    "broken-frontmatter": _misread(
        "The frontmatter is not valid YAML, and every key in it is lost",
        "Quote each value that holds `: ` or starts with a symbol, and indent wrapped lines.",
    ),
    "dashes-in-frontmatter": _misread(
        "A `---` inside the frontmatter ends it early", "Remove it, or write `—` in its place."
    ),
    "misread-description": _misread(
        "YAML does not read the description as it is written",
        "Put the description on one line, in double quotes.",
    ),
    "yaml-limit": _warning(
        "Its YAML is too intricate for tss to read.", "Simplify the frontmatter."
    ),
    "no-description": _misread("It has no description", "Add a `description` to its frontmatter."),
    "no-description/codex": _skipped(
        "Codex needs a `description`, and a name of at most 64 characters", "Mend its frontmatter."
    ),
    "empty-body": _warning(
        "`{name}` has no instructions, so invoking it does nothing.",
        "Write them below the frontmatter.",
    ),
    # Names and descriptions that collide.
    "same-name": _warning(
        "{skills} have one name. The model gets {winner}.",
        "Rename or remove one of them, unless the one is meant to replace the other.",
    ),
    "same-name-but-case": _warning(
        "{skills} differ only in case. Each wins under its exact spelling, and one folder cannot "
        "hold both on macOS or Windows.",
        _RENAME_ONE,
    ),
    "same-slug": _warning(
        "{skills} have the same slug, `{slug}`. "
        "Each wins under its exact spelling, so a slip runs the other.",
        _RENAME_ONE,
    ),
    "shared-bare-name": _warning(
        "{skills} share the bare name `{bare}`, so it does not say which is meant.",
        "Write the full plugin:skill name, or disable a plugin that you do not need.",
    ),
    "near-duplicate": _warning(
        "{skills} are described almost alike, and compete for the same requests.",
        "Remove one, or say in each description what sets it apart.",
    ),
    # Subagents.
    "agent-skill-unresolved": _warning("Its `skills:` entry `{entry}` loads nothing.", "{remedy}"),
    "agent-skill-ambiguous": _warning("Its `skills:` entry `{entry}` fits several.", "{remedy}"),
    # Only `tss doctor NAME` reports these, since they are usually meant.
    "unknown-skill": _error("No skill of this name loads in this folder.", "{hint}"),
    "dormant": _warning("`{name}` is on this machine, {where}.", "{how}"),
    "plugin-disabled": _warning("`{name}` is {where}.", "{how}"),
    "muted": _warning(
        "`{name}` is muted: it is left out of the fitted listing, and is never offered.",
        "Run `tss unmute {name}`.",
    ),
    "manual-only": _warning(
        "Its frontmatter has `disable-model-invocation`, which hides it from the model.",
        "Remove that line to let the model use it.",
    ),
    "manual-only/setting": _warning("`{setting}` in {file} hides it from Claude.", _REMOVE_IT),
    "switched-off": _warning("`{setting}` in {file} turns it off.", _REMOVE_IT),
    "switched-off/unsaid": _warning(
        "It is on disk, but {agent} has not loaded it.",
        "Look for a flag, a variable or a setting that leaves it out, or start a new conversation.",
    ),
    "denied": _warning(
        "The deny rule `{rule}` in {file} refuses it to Claude.",
        "Remove that rule from `permissions.deny`.",
    ),
    "denied/no-rule": _warning("The model cannot load it: {reason}.", _UNLESS_MEANT),
    "conditional": _warning(
        "It has `paths`: Claude Code loads it only once Claude reads a matching file.",
        "Remove `paths` to have it in every conversation.",
    ),
    "shadowed": _warning("{winner} has the same name or file, and wins.", "Rename or remove one."),
    "other-folder": _warning(
        "It lies below the working folder, so Claude Code does not load it at the start.",
        "Start Claude Code in {folder}, or move the skill up.",
    ),
    "needs-listing": _warning(
        "It has no file, and under --no-listing Claude can only read a skill's file.",
        "Type its name, or run `tss install --listing`.",
    ),
    # Only `tss check` reports these, since they are for a skill's author.
    "vague-description": _warning(
        'The description of `{name}` says no more than its name: "{text}"',
        "Say what the skill does and when to use it, in the words people ask with.",
    ),
    "vague-first-sentence": _warning(
        "Where room is short, Claude sees only the opening of `{name}`, which names no topic: "
        '"{text}"',
        "Begin with what the skill does.",
    ),
    "description-cut": _warning(
        "The description of `{name}` has {length:,} characters, and Claude Code lists only the "
        "first {limit:,}.",
        "Shorten it, and move the detail into the body.",
    ),
    "misspelt-key": _warning(
        "Claude Code ignores the frontmatter key `{written}`.", "Write `{meant}`."
    ),
    "trigger-lost": _warning(
        "`{name}` quotes {phrases}, but {rival} is as good a match or better.",
        "Quote words that only this skill is for, or say when to use the other one.",
    ),
    "unknown-value": _warning(
        "Claude Code does not know `{field}: {value}`.",
        "Write {known}, unless a newer Claude Code has added that value.",
    ),
    "missing-file": _warning(
        "`{name}` links to `{link}`, which does not exist.", "Add the file, or mend the link."
    ),
    "spec-frontmatter": _error("The frontmatter cannot be read: {fault}.", _FOLLOW_SPEC),
    "spec-frontmatter/strict": _error(
        "The specification's validator refuses {fault}.",
        "Write each key once, with text in quotes or with its items on lines of their own.",
    ),
    "spec-name": _error(
        "`name` {faults}.", "Give the skill and its folder one name, such as `pdf-tools`."
    ),
    "spec-description": _error("`description` {faults}.", "Write 1 to 1,024 characters of text."),
    "spec-value": _error("`{field}` {faults}.", _FOLLOW_SPEC),
    "spec-extra-field": _error(
        "The specification has no field {keys}.",
        "Move it under `metadata`. To keep an agent's own, give `--ignore spec-extra-field`.",
    ),
}

# Earlier releases raised these, so `--ignore` takes them.
_RETIRED = ("folder-too-deep", "setting-ignored", "transcripts-unread", "yaml-cycle")
KNOWN_CODES = sorted({key.partition("/")[0] for key in CODES}.union(_RETIRED))


@dataclass(frozen=True)
class Finding:
    level: Level
    code: str
    subject: str  # The file, where there is one.
    message: str
    remedy: str
    # These relate a finding to skills and to other findings. They are not printed.
    names: tuple[str, ...] = ()  # The skills that it is about, or that its files were meant to be.
    files: tuple[str, ...] = ()  # Its files, where the subject is not the only one.

    def as_json(self) -> dict[str, str]:
        fields = ("level", "code", "subject", "message", "remedy")
        return {field: getattr(self, field) for field in fields}


def finding(
    key: str,
    subject: str,
    /,
    *,
    names: Iterable[str] = (),
    files: Iterable[str] = (),
    **details: object,
) -> Finding:
    """The finding for a row of CODES. `details` fill in its message and its remedy."""
    wording = CODES[key]
    return Finding(
        level=wording.level,
        code=key.partition("/")[0],
        subject=subject,
        message=wording.message.format(**details),
        remedy=wording.remedy.format(**details),
        names=tuple(names),
        files=tuple(files),
    )


def from_problem(problem: Problem) -> Finding:
    names = problem.names or [meant_name(problem.subject)]
    return finding(
        problem.code, problem.subject, names=names, files=problem.files, **problem.details
    )


def from_error(code: str, subject: str, error: TssError) -> Finding:
    return finding(code, subject, reason=error, remedy=error.remedy)


def about(key: str, skill: Skill, /, **details: object) -> Finding:
    subject = skill.path or skill.name
    return finding(key, subject, names=[skill.name], files=(), name=skill.name, **details)


def about_group(key: str, group: Sequence[Skill], /, **details: object) -> Finding:
    """A finding whose subject is the group's last file: in order of precedence, a loser's."""
    named = [f"`{skill.name}` ({skill.origin(str)})" for skill in group[:MAX_NAMED_SKILLS]]
    if more := len(group) - len(named):
        named.append(f"{more:,} more")
    skills = f"{', '.join(named[:-1])} and {named[-1]}"
    names = [skill.name for skill in group]
    files = [skill.path for skill in group if skill.path]
    return finding(key, (files or names)[-1], names=names, files=files, skills=skills, **details)
