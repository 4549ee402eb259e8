"""The answers to the mod, hooks/mod/hooks/register.js. With no answer, it changes nothing."""

from __future__ import annotations

from tss.agents.claude.budget import DEFAULT_WINDOW, Window
from tss.agents.claude.listing import AgentListing, Listing, SentListing, is_complete
from tss.agents.claude.paths import STUB_NAME
from tss.common.lightjson import as_object
from tss.common.text import flatten, inert, units
from tss.context import agents
from tss.context.rule import SKILL_TOOL_EDIT
from tss.hooks import stub
from tss.hooks.event import Event, is_switched_off
from tss.hooks.opening import Opening, Text
from tss.skill import Skill
from tss.store import conversation
from tss.store.preferences import MIN_BUDGET_CHARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.skill import Source

_ADDITION_SHARE = 0.25  # Of the budget, for skills that arrive in mid-conversation.
_SOURCES: dict[object, Source] = {"builtin": "builtin", "plugin": "plugin", "user": "user"}


def handle(event: Event) -> None:
    if event.name == "ModSkillListing":
        _skill_listing(event)
    elif is_switched_off():
        return
    elif event.name == "ModAgentListing" and event.preferences.agent_budget:
        listing = AgentListing(event.text("text"))
        event.for_mod["text"] = agents.fitted(listing, event.preferences.agent_budget)
    elif event.name == "ModCommand" and event.has_stub():
        event.for_mod["text"] = stub.run_command(event, event.text("text"))


def _skill_listing(event: Event) -> None:
    # The folder's skills, not the conversation's: the listing in hand says what that has.
    live = event.folder_skills()
    opening = Opening(event.place, event.preferences, live)
    indexed = {skill.name: skill for skill in live.listed()} if live else {}
    commands = _commands(event)
    sent = SentListing(event.text("text"), {*indexed, *commands})
    if not sent.texts:
        return
    names = [name for name in sent.texts if not (name == STUB_NAME and event.has_stub())]
    unknown = [name for name in names if name not in indexed or not indexed[name].description]
    if unknown and "commands" not in event.fields:
        event.for_mod["needs_commands"] = True
        return
    extra = _from_commands(commands, sent, unknown)
    if live is None:
        _mark_the_projects(event.place.cwd, extra)
    skills = [_as_sent(extra.get(name) or indexed[name], sent) for name in names]
    is_whole = _is_whole(event, names, list(indexed), has_stub=len(names) < len(sent.texts))

    window = _window(event)
    if is_switched_off():
        stock = opening.host_listing(skills, window, None)
        event.for_mod["text"] = f"{sent.heading}\n\n{stock.text}"
        return
    answer = Text(event.text("text"), {})
    if opening.mod_fits_listing and names:
        others = [skill for name, skill in indexed.items() if name not in sent.texts]
        with_rule = is_whole or not opening.needs_rule(others, window)
        answer = opening.fitted_listing(
            skills, window, _budget_chars(event, is_whole), sent.heading, with_rule=with_rule
        )
        if opening.rule() in answer.text:
            event.for_mod["skill_tool_edit"] = SKILL_TOOL_EDIT
    event.for_mod["text"] = answer.text
    if not event.text("agent_id"):
        _remember(event, sent, skills, extra, is_whole)
        if opening.mod_fits_listing:
            earlier = [] if is_whole else event.conversation.described or []
            event.conversation.described = [*earlier, *answer.descriptions]
        conversation.save(event.place, event.conversation)
        if live and any(skill.source == "builtin" and skill.listed for skill in extra.values()):
            event.refresh()  # The index learns these built-ins, and need not ask again.


def _window(event: Event) -> Window:
    tokens = event.fields.get("window")
    if isinstance(tokens, int) and tokens > 0:
        return Window.of_model(event.text("model"), tokens)
    return DEFAULT_WINDOW


def _budget_chars(event: Event, is_whole: bool) -> int:
    budget_chars = event.preferences.budget
    if not is_whole:
        share = max(int(budget_chars * _ADDITION_SHARE), 2 * MIN_BUDGET_CHARS)
        budget_chars = min(budget_chars, share)
    if event.preferences.cap is None:  # The text in hand is then the stock listing itself.
        return min(budget_chars, units(event.text("text")))
    return budget_chars


def _commands(event: Event) -> dict[str, dict[str, object]]:
    """Claude Code's list of commands, once asked for. It goes by alias, and the first one wins."""
    listed = event.fields.get("commands")
    commands = map(as_object, listed[::-1] if isinstance(listed, list) else ())
    return {str(command.get("name")): command for command in commands}


def _from_commands(
    commands: dict[str, dict[str, object]], sent: SentListing, names: list[str]
) -> dict[str, Skill]:
    """Skills that the index lacks."""
    skills = {}
    for name in names:
        command = commands.get(sent.aliases.get(name, name)) or commands.get(name) or {}
        source = _SOURCES.get(command.get("source"), "unknown")
        text = str(command.get("description", ""))
        skills[name] = Skill(
            name, source, flatten(text), text if source == "builtin" else inert(text)
        )
    return skills


def _mark_the_projects(project: str, skills: dict[str, Skill]) -> None:
    """The list of commands calls them the user's, who may have a thousand more."""
    from tss.agents.claude.skill_locations import project_files_named  # Slow, but so is a rebuild.

    for name, skill in skills.items():
        if skill.source == "user" and project_files_named(project, name):
            skill.source = "project"


def _as_sent(skill: Skill, sent: SentListing) -> Skill:
    """Where Claude Code's own line is complete, it is the truth."""
    skill.alias = sent.aliases.get(skill.name, "")
    if is_complete(sent.texts[skill.name]):
        skill.listed = sent.texts[skill.name]
    return skill


def _is_whole(event: Event, names: list[str], indexed: list[str], *, has_stub: bool) -> bool:
    """Whether this is a whole listing. An addition looks just the same, but has other names."""
    if has_stub:
        return bool(names) or not event.conversation.listings
    expected = set(event.conversation.listed_names.split("\n")) - {""} or set(indexed)
    return not expected or 2 * len(expected.intersection(names)) > len(expected)


def _remember(
    event: Event, sent: SentListing, skills: list[Skill], extra: dict[str, Skill], is_whole: bool
) -> None:
    """Searches then know what has loaded, long before the transcript is written."""
    texts = {name: extra[name].listed if name in extra else "" for name in sent.texts}
    listing = Listing(texts, initial=is_whole, cwd=event.place.cwd, time=conversation.now())
    listing.version = event.text("version")
    listing.marked_builtins = [skill.name for skill in skills if skill.source == "builtin"]
    event.conversation.note_listing(listing, listing.as_record())
    if is_whole:
        event.conversation.mod_digest = event.conversation.listed_digest
