"""What a search answers: short for the model, in full for a person, or as JSON fields."""

from __future__ import annotations

from tss.common.text import count, inert, shorten, units
from tss.context.descriptions import cut, cut_evenly
from tss.context.routes import Routes, entry, how_to_load
from tss.search.languages import in_words
from tss.search.results import Hit, Results
from tss.skill import Skill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tss.context.grouped import Group

# Opens every answer to a search, whatever its wording. `tss stats` finds past searches by it.
SEARCH_MARK = "[tss search]"
RESULTS_HEAD = "Skills that match, best first:"
WEAK_HEAD = "Weak matches, which may not fit:"
MUTED_MARK = "(muted)"

# For the model. An answer stays in the conversation, and most searches need only the best hit.
MODEL_HITS = 5
_BEST_CHARS = 200
_FEW_WORDS_CHARS = 36
# "Use this skill when the user wants to" would take all of a few words, and say nothing.
_PREAMBLE = "use this skill should must be used when whenever the a user wants needs asks to for"

# For a person.
BUDGET_BYTES = 4096
_SHORT_BYTES = 160  # Enough of a description to tell whether it is worth a closer look.
_WEAK_BYTES = 320  # Below a good match, a weak one is not worth more than this.
_LIST_CHARS = 100


def for_model(
    results: Results, routes: Routes, *, room_chars: int, pointer: Skill | None = None
) -> str:
    """The best hits within the room. `pointer` fits the query, but only the user can reach it."""
    hits = results.hits[:MODEL_HITS]
    closing = [_pointer_line(pointer)] if pointer else []
    while hits:
        text = _short_answer(hits, routes, closing, room_chars)
        if units(text) <= room_chars:
            return text
        hits = hits[:-1]  # Their names and paths alone are too long.
    return "\n".join([_no_hits(results), *closing])


def _short_answer(hits: list[Hit], routes: Routes, closing: list[str], room_chars: int) -> str:
    def answer(texts: dict[str, str]) -> str:
        entries = [_entry(hit.skill, texts.get(hit.skill.name, ""), routes) for hit in hits]
        lines = [*_under_headings(hits, entries), how_to_load(routes), *closing]
        return f"{SEARCH_MARK} " + "\n".join(lines)

    texts = {hit.skill.name: _few_words(hit.skill.description) for hit in hits}
    if not hits[0].weak:
        texts[hits[0].skill.name] = cut(inert(hits[0].skill.description), _BEST_CHARS)
    return answer(
        cut_evenly(texts, lambda texts: units(answer(texts)) <= room_chars, _FEW_WORDS_CHARS)
    )


def _few_words(description: str) -> str:
    words = inert(description).split()
    if description.lower().startswith(("use when", "use this", "this skill")):
        while words and words[0].lower() in _PREAMBLE.split():
            del words[0]
    return cut(" ".join(words), _FEW_WORDS_CHARS)


def _pointer_line(skill: Skill) -> str:
    name, how = shorten(inert(skill.name), 130), shorten(inert(skill.how), 300)
    return f"{name} may fit, but you cannot load it ({skill.state}). The user can type: {how}"


def _entry(skill: Skill, text: str, routes: Routes) -> str:
    if skill.muted:
        text = f"{MUTED_MARK} {text}".rstrip()
    if skill.state == "live":
        return entry(skill, text, routes)
    line = f"- {inert(skill.name)}: ({skill.state}) {text}".rstrip()  # Never its file, to be read.
    return f"{line}\n  To use it: {inert(skill.how)}" if skill.how else line


def _under_headings(hits: list[Hit], entries: list[str]) -> list[str]:
    """The hits' entries, with those after the last strong one set apart as weak."""
    strong = max((number + 1 for number, hit in enumerate(hits) if not hit.weak), default=0)
    return _headed(RESULTS_HEAD, entries[:strong]) + _headed(WEAK_HEAD, entries[strong:])


def _headed(heading: str, lines: list[str]) -> list[str]:
    return [heading, *lines] if lines else []


def _no_hits(results: Results) -> str:
    languages = in_words(results.languages)
    if not results.searchable:
        example = ", such as: fill pdf form" if "English" in results.languages else "."
        advice = f"Give a few {languages} keywords for the task{example}"
        return f"{SEARCH_MARK} Nothing to search for. {advice}"
    return (
        f"{SEARCH_MARK} No skill matches. Try other words: the tool, the file type or the task, "
        f"in {languages}. If those find nothing either, go on without a skill."
    )


def in_full(results: Results, routes: Routes, *, more_hint: str, group: Group | None = None) -> str:
    """Every hit, with as much of its description as fits in about 4 KB."""
    if not results.hits:
        return _no_hits(results)
    closing = []
    if results.corrections:
        pairs = [f"{typed} as {used}" for typed, used in results.corrections.items()]
        closing.append(f"Read {shorten(inert(', '.join(pairs)), 120)}.")
    if rest := results.total - len(results.hits):
        closing.append(f"{count(rest, 'more skill matches', 'more skills match')}. {more_hint}")
    if any(hit.skill.state == "live" for hit in results.hits):
        closing.append(how_to_load(routes))

    members = group.members if group else []
    hits = members + [hit for hit in results.hits if hit not in members]

    def answer(texts: list[str]) -> str:
        entries = [_entry(hit.skill, text, routes) for hit, text in zip(hits, texts)]
        if group and members:
            lines = [RESULTS_HEAD, *group.lines(entries)]
        else:
            lines = _under_headings(hits, entries)
        return f"{SEARCH_MARK} " + "\n".join(lines + closing)

    room_bytes = BUDGET_BYTES - _size(answer([""] * len(hits))) - len(": ") * len(hits)
    return answer(_full_texts(hits, room_bytes - len("\n")))


def _full_texts(hits: list[Hit], room_bytes: int) -> list[str]:
    """The best hits get their whole text, as long as the rest keep a short one."""
    texts = [inert(hit.skill.description) for hit in hits]
    for number, hit in enumerate(hits):
        if hit.weak and not hits[0].weak:
            texts[number] = cut_to_bytes(texts[number], _WEAK_BYTES)
    short = min(_SHORT_BYTES, max(room_bytes, 0) // (2 * len(hits)))
    shares = [min(_size(text), short) if short >= 40 else 0 for text in texts]
    room_bytes -= sum(shares)
    for number, share in enumerate(shares):
        texts[number] = cut_to_bytes(texts[number], share + max(room_bytes, 0))
        room_bytes -= _size(texts[number]) - share
    return texts


def _size(text: str) -> int:
    return len(text.encode())


def cut_to_bytes(text: str, limit_bytes: int) -> str:
    if _size(text) <= limit_bytes:
        return text
    if limit_bytes < 20:
        return ""
    return shorten(text, len(text.encode()[: limit_bytes - 2].decode(errors="ignore")))


def list_as_text(rows: list[Skill], total: int, routes: Routes) -> str:
    if not rows:
        return "No skills are installed here."
    shown = f"{len(rows):,} of " if len(rows) < total else ""
    lines = [_entry(row, shorten(inert(row.description), _LIST_CHARS), routes) for row in rows]
    return "\n".join([f"{shown}{count(total, 'skill')}:", *lines, how_to_load(routes)])


def row_fields(row: Skill) -> dict[str, object]:
    keys = ("name", "description", "listed", "source", "path", "state", "how", "muted")
    return {key: getattr(row, key) for key in keys}


def result_fields(results: Results) -> dict[str, object]:
    hits = [
        {**row_fields(hit.skill), "score": round(hit.score, 4), "weak": hit.weak}
        for hit in results.hits
    ]
    return {"results": hits, "total": results.total}
