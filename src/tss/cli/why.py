"""`tss why`: what a prompt would be offered, and why not the other skills."""

from typing import Annotated

import typer

from tss.agents import events
from tss.agents.events import Event
from tss.cli import loading
from tss.cli.arguments import For, Json
from tss.cli.console import note, out, paragraph, print_json
from tss.common.errors import TssError
from tss.common.text import flatten, shorten
from tss.context import offers
from tss.context.offers import Known, Offer
from tss.search.chance import Candidate

_MAX_WORDS = 8


def why(
    prompt: Annotated[list[str], typer.Argument(metavar="PROMPT", hidden=True)],
    after: Annotated[str, typer.Option(metavar="TEXT", help="The message before it.")] = "",
    agent: For = "claude",
    json: Json = False,
) -> None:
    """Show what a prompt would be offered, and why not the others."""
    text = " ".join(prompt)
    if not text.strip():
        raise TssError("The prompt is empty.", remedy='Give one: tss why "fill out this PDF form"')
    catalog, inventory = loading.skills_here(agent)
    chosen, conversation = catalog.preferences, catalog.conversation
    listed = conversation.described or catalog.agent.carried(catalog, inventory).described
    known = Known(listed=listed, told=conversation.told, hinted=conversation.hinted)
    event = Event({"hook_event_name": events.PROMPT, "prompt": text})
    catalog.agent.translate(event, catalog.place)

    # The prompt hook's own steps, with the reason wherever it would stop.
    message, reason = event.text("prompt"), ""
    if not message:
        reason = "This is a message from an agent, not from a person."
    elif inventory.skills_off:
        message, reason = "", f"Skills are off here: {inventory.skills_off}."
    elif events.typed_command(message):
        message, reason = "", "This is a command, so the skill is already chosen."
    chance = offers.read(catalog.quick_skills(), message, lambda: after)
    offer = Offer(chance, known, catalog.routes())
    if not chosen.suggest:
        note("Offers are turned off here. `tss install --suggest` turns them on.")
    if json:
        print_json(_as_json(offer, reason or _summary(offer), enabled=chosen.suggest))
    else:
        _print(offer, reason or _summary(offer))


def _summary(offer: Offer) -> str:
    chance = offer.chance
    if not chance.candidates:
        return "No skill holds any word of this prompt."
    if not chance.eligible:
        return "Every match is ruled out."
    reading = ", read with the message before it," if chance.prompt.is_follow_up else ""
    return (
        f"The chance that this prompt{reading} calls for one of these is {chance.need:.0%}. "
        f"Offers start at {offers.MIN_NEED:.0%}. A skill is described once its own chance is "
        f"{offers.CONFIDENT_CHANCE:.0%}."
    )


def _matched_words(offer: Offer, candidate: Candidate) -> list[str]:
    """As they were typed, those that add most first."""
    query = offer.chance.prompt.query
    typed = {word.term: word.text for word in reversed(query.request + query.pasted)}
    best_first = sorted(candidate.gains, key=candidate.gains.__getitem__, reverse=True)
    return [typed.get(term, term) for term in best_first[:_MAX_WORDS]]


def _as_json(offer: Offer, summary: str, *, enabled: bool) -> dict[str, object]:
    tiers = dict.fromkeys(offer.described, "description") | dict.fromkeys(offer.named, "name")
    candidates = [
        {
            "name": candidate.skill.name,
            "offered": tiers.get(candidate),
            "chance": round(candidate.chance, 3),
            "score": round(candidate.score, 4),
            "words": _matched_words(offer, candidate),
            "trigger": candidate.trigger or None,
            "reason": offer.verdicts[candidate.skill.name],
        }
        for candidate in offer.chance.candidates
    ]
    return {
        "enabled": enabled,
        "summary": summary,
        "need": round(offer.chance.need, 3),
        "text": offer.text,
        "candidates": candidates,
    }


def _print(offer: Offer, summary: str) -> None:
    offered = offer.described + offer.named
    runners_up = [candidate for candidate in offer.chance.candidates if candidate not in offered]
    if not offered:
        out.print("Nothing is offered.", style="bold")
    paragraph(summary)
    _print_group(offer, "Offered with its description", offer.described)
    _print_group(offer, "Offered by name", offer.named)
    _print_group(offer, "Runners-up", runners_up)


def _print_group(offer: Offer, heading: str, candidates: list[Candidate]) -> None:
    if candidates:
        out.print(f"\n{heading}", style="bold")
    for candidate in candidates:
        name = candidate.skill.name
        paragraph(name, label=f"{candidate.chance:5.0%}  ", style="cyan")
        matched = ", ".join(_matched_words(offer, candidate))
        if candidate.trigger:
            matched = f'its trigger phrase "{shorten(flatten(candidate.trigger), 80)}"'
        verdict = offer.verdicts[name]
        paragraph(
            f"{verdict[0].upper()}{verdict[1:]}. Matched: {matched or 'nothing else'}", indent=7
        )
