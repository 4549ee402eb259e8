"""The sources of the index besides skill files: transcripts, and Claude Code's built-ins."""

from __future__ import annotations

import os

from tss.agents.claude.executable import find_cli
from tss.agents.claude.listing import KNOWN_BUILTINS, read_listing
from tss.agents.claude.transcripts import LISTING_MARKER, Scan, transcript_paths
from tss.common import bulkjson
from tss.common.errors import TssError
from tss.common.progress import Progress
from tss.common.stamps import stamp
from tss.place import Place
from tss.store.conversation import now
from tss.store.index_file import Index

# For one reading, newest transcripts first. The next reading goes on where this one stopped.
MAX_BYTES_EACH = 4 << 20
MAX_BYTES_IN_ALL = 512 << 20
MAX_LISTED_NAMES = 1_000_000


def gather(place: Place, index: Index, progress: Progress) -> list[str]:
    """Merge both into the index. Returns remarks for the user."""
    index.forget_missing_files()
    _read_transcripts(place, index, progress)
    try:
        _read_builtins(index, progress)
    except TssError as error:
        return [f"{error} {error.remedy}"]
    return []


def _read_transcripts(place: Place, index: Index, progress: Progress) -> None:
    paths = transcript_paths(place)
    known = index.descriptions()
    with_files = {*known, *index.retired}
    offsets, index.transcripts, index.unread_bytes = index.transcripts, {}, 0
    bytes_left, names_left = MAX_BYTES_IN_ALL, MAX_LISTED_NAMES
    for number, path in enumerate(paths, 1):
        try:
            size = os.stat(path).st_size
        except OSError:
            continue
        start = offsets.get(path, 0)
        start = 0 if start > size else start
        limit = min(MAX_BYTES_EACH, bytes_left, size - start) if names_left > 0 else 0
        if limit > 0:
            scan = Scan(
                path, [LISTING_MARKER], start=start, limit_bytes=limit, loads=bulkjson.loads
            )
            for _, _, record in scan:
                if listing := read_listing(record, known):
                    index.merge_listing(listing, with_files)
                    names_left -= len(listing.texts)
            bytes_left -= scan.offset - start
            start = scan.offset
        if start:
            index.transcripts[path] = start
        index.unread_bytes += max(size - start, 0)
        progress("Reading transcripts", number, len(paths))


def _read_builtins(index: Index, progress: Progress) -> None:
    """Ask Claude Code, unless this very one has answered before."""
    cli = find_cli()
    if not cli:
        raise TssError(
            "`claude` is not on PATH, so built-in skills are known only from conversations.",
            remedy="Run `tss index` once it is.",
        )

    def identity() -> str:
        # A version manager's shim stays the same file, but transcripts show the new version.
        return f"{stamp(cli)} {index.builtins_version}"

    if index.asked_cli == identity():
        return
    from tss.agents.claude.probe import (
        ask_cli,  # Slow, and needed once for each version of the CLI.
    )

    progress("Asking Claude Code for its built-in skills", 0, 0)
    answer = ask_cli(cli)
    # Nothing marks the commands that the Skill tool accepts, so only familiar ones are taken.
    familiar = dict.fromkeys([*index.builtins, *KNOWN_BUILTINS])
    texts = {name: answer.commands[name] for name in familiar if name in answer.commands}
    index.merge_builtins(texts, answer.version or index.builtins_version, now())
    index.asked_cli = identity()
