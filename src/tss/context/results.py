"""Results as text for a model to read, or as JSON."""

from __future__ import annotations

from tss.common.text import count, inert, shorten
from tss.search.languages import in_words
from tss.search.results import Hit, Results
from tss.skill import Skill

RESULTS_HEAD = "Skills that match, best first:"
WEAK_HEAD = "Weak matches, which may not fit:"
BUDGET_BYTES = 4096
NO_MATCH = "No skill matches. Try other words:"  # How that answer starts.
# Enough of a description to tell whether it is worth a closer look.
_SHORT_BYTES = 160
# Below a good match, a weak one is not worth more context than this.
_WEAK_BYTES = 320
_LIST_CHARS = 100


def how_to_load(listing: bool) -> str:
    if listing:
        return 'To use one, invoke it by its exact name: Skill(skill="NAME").'
    return "To use one, load it by its exact name and follow it: tss-search --show NAME"


def entry(name: str, description: str) -> str:
    """One skill, on a line that its text cannot break out of. `description` is already inert."""
    return f"- {inert(name)}: {description}" if description else f"- {inert(name)}"


def _size(text: str) -> int:
    return len(text.encode())


def cut_to_bytes(text: str, limit_bytes: int) -> str:
    if _size(text) <= limit_bytes:
        return text
    if limit_bytes < 20:
        return ""
    return shorten(text, len(text.encode()[: limit_bytes - 2].decode(errors="ignore")))


def _entries(hits: list[Hit], room_bytes: int) -> list[str]:
    """Every hit by name. The best get their full text, as long as the rest keep a short one."""
    texts = [inert(hit.skill.description) for hit in hits]
    if not hits[0].weak:
        texts = [
            cut_to_bytes(text, _WEAK_BYTES) if hit.weak else text for hit, text in zip(hits, texts)
        ]
    room_bytes -= sum(_size(entry(hit.skill.name, "")) + 3 for hit in hits)
    short = min(_SHORT_BYTES, max(room_bytes, 0) // (2 * len(hits)))
    shares = [min(_size(text), short) if short >= 40 else 0 for text in texts]
    room_bytes -= sum(shares)
    lines = []
    for hit, text, share in zip(hits, texts, shares):
        fitted = cut_to_bytes(text, share + max(room_bytes, 0))
        room_bytes -= _size(fitted) - share
        lines.append(entry(hit.skill.name, fitted))
    return lines


def _no_hits(results: Results) -> str:
    languages = in_words(results.languages)
    if not results.searchable:
        example = ", such as: fill pdf form" if "English" in results.languages else "."
        return f"Nothing to search for. Give a few {languages} keywords for the task{example}"
    return (
        f"{NO_MATCH} the tool, the file type or the task, in {languages}. "
        "If those find nothing either, go on without a skill."
    )


def as_text(
    results: Results,
    *,
    listing: bool,
    more_hint: str,
    headings: dict[int, str] | None = None,
    remarks: dict[int, list[str]] | None = None,
) -> str:
    """`headings` go before the hit of that number, and `remarks` before those."""
    if not results.hits:
        return _no_hits(results)
    hits = results.hits
    before = {number: list(lines) for number, lines in (remarks or {}).items()}
    first_weak = max((number + 1 for number, hit in enumerate(hits) if not hit.weak), default=0)
    for number, heading in {0: RESULTS_HEAD, **(headings or {})}.items():
        if number < first_weak:
            before.setdefault(number, []).append(heading)
    if first_weak < len(hits):
        before.setdefault(first_weak, []).append(WEAK_HEAD)

    after = before.pop(len(hits), [])
    if results.corrections:
        pairs = [f"{typed} as {used}" for typed, used in results.corrections.items()]
        after.append(f"Read {shorten(inert(', '.join(pairs)), 120)}.")
    if rest := results.total - len(hits):
        after.append(f"{count(rest, 'more skill matches', 'more skills match')}. {more_hint}")
    after.append(how_to_load(listing))
    frame = [line for lines in before.values() for line in lines] + after
    entries = _entries(hits, BUDGET_BYTES - sum(_size(line) + 1 for line in frame))
    body = [line for n, text in enumerate(entries) for line in (*before.get(n, ()), text)]
    return "\n".join(body + after)


def list_as_text(rows: list[Skill], total: int, *, listing: bool) -> str:
    if not rows:
        return "No skills are installed here."
    shown = f"{len(rows):,} of " if len(rows) < total else ""
    lines = [entry(row.name, shorten(inert(row.description), _LIST_CHARS)) for row in rows]
    return "\n".join([f"{shown}{count(total, 'skill')}:", *lines, how_to_load(listing)])


def row_fields(row: Skill) -> dict[str, object]:
    return {key: getattr(row, key) for key in ("name", "description", "listed", "source", "path")}


def result_fields(results: Results) -> dict[str, object]:
    hits = [
        {**row_fields(hit.skill), "score": round(hit.score, 4), "weak": hit.weak}
        for hit in results.hits
    ]
    return {"results": hits, "total": results.total}
