"""`tss listing`."""

from tss.agents.claude.budget import DEFAULT_WINDOW
from tss.agents.claude.listing import HEADING
from tss.agents.claude.paths import here
from tss.cli import loading
from tss.cli.arguments import Json
from tss.cli.console import err, paragraph, print_json, print_verbatim
from tss.common.text import printable, units
from tss.hooks.event import is_switched_off
from tss.stats.cost import costs, setup_here
from tss.stats.layer import layer_here


def listing(json: Json = False) -> None:
    """Print what Claude would read about skills here.

    That is the start of a new conversation in this folder, on a 1M window. Where no mod runs,
    the hook's note follows Claude Code's own listing.
    """
    place = here()
    discovery = loading.skills_here(place).discovery
    setup = setup_here(place, discovery)
    [cost] = costs(place, discovery, setup.chosen, setup.layer, [DEFAULT_WINDOW])
    lines, note = (cost.listing, cost.note) if setup.installed else (cost.stock.text, "")
    is_on = setup.installed and not is_switched_off()
    if setup.installed and not is_on:  # The mod then sends the stock listing, whatever the cap.
        setup.chosen.cap = None
        has_mod = layer_here(place, setup.chosen, discovery.layers).name == "mod"
        lines, note = cost.stock.text if has_mod else lines, ""
    text = "\n\n".join(filter(None, [lines and HEADING, lines, note]))
    if json:
        print_json(
            {
                "text": text,
                "chars": units(text),
                "layer": setup.layer.name if setup.installed else "none",
                "budget": setup.chosen.budget,
                "described": list(cost.descriptions) if is_on else [],
            }
        )
        return
    if text:
        print_verbatim(printable(text))
    if discovery.skills_off:
        paragraph(f"Claude reads nothing about skills: {discovery.skills_off}.", console=err)
    elif not setup.installed:
        paragraph("tss is not installed, so this is Claude Code's own listing.", console=err)
    elif not is_on:
        paragraph("TSS_OFF is set, so this is Claude Code's own listing.", console=err)
    elif setup.layer.reason:
        paragraph(setup.layer.in_words(setup.chosen), console=err)
