"""`tss listing`."""

from tss.agents.catalog import Catalog, is_switched_off
from tss.agents.reports import Carried
from tss.cli import loading
from tss.cli.arguments import For, Json
from tss.cli.console import err, paragraph, print_json, print_verbatim
from tss.common.text import printable, units
from tss.doctor.codes import from_problem
from tss.stats.summary import basis_in_words, layer_in_words


def listing(agent: For = "claude", json: Json = False) -> None:
    """Print what the model reads about skills here.

    That is what the last conversation in this folder began with. If there is none, or skills or
    pins have changed since, it is a prediction for the largest window.
    """
    catalog, inventory = loading.skills_here(agent)
    carried = catalog.agent.carried(catalog, inventory)
    if json:
        print_json(
            {
                "text": carried.text,
                "chars": units(carried.text),
                "layer": carried.layer if carried.installed else "none",
                "measured": bool(carried.measured_at),
                "budget": catalog.preferences.budget,
                "described": list(carried.described),
            }
        )
        return
    if carried.text:
        print_verbatim(printable(carried.text))
    own = f"so this is {catalog.agent.title}'s own listing, as predicted."
    if inventory.skills_off:
        paragraph(f"The model reads nothing about skills: {inventory.skills_off}.", console=err)
    elif not carried.installed:
        paragraph(f"tss is not installed, {own}", console=err)
    elif is_switched_off():
        paragraph(f"TSS_OFF is set, {own}", console=err)
    else:
        paragraph(status_in_words(catalog, carried), console=err)


def status_in_words(catalog: Catalog, carried: Carried) -> str:
    """Whether the listing is fitted, why not, and how that is known."""
    said = [layer_in_words(catalog, carried), basis_in_words(carried)]
    if carried.problem:
        finding = from_problem(carried.problem)
        said = [finding.message, said[-1], finding.remedy]
    return " ".join(said)
