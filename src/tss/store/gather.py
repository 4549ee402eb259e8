"""The slow sources of the index: transcripts, and the CLI's own built-ins."""

from __future__ import annotations

import os

from tss.common import bulkjson
from tss.common.errors import TssError
from tss.common.progress import Progress
from tss.common.stamps import stamp
from tss.host.discovery import Discovery
from tss.host.executable import find_cli
from tss.host.listing import read_listing
from tss.host.place import Place
from tss.host.transcripts import LISTING_MARKER, Scan, transcript_paths
from tss.store.record import Index

# For one reading, newest transcripts first. The next reading goes on where this one stopped.
MAX_BYTES_EACH = 4 << 20
MAX_BYTES_IN_ALL = 512 << 20
MAX_LISTED_NAMES = 1_000_000


def read_transcripts(place: Place, index: Index, progress: Progress) -> None:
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


def read_builtins(place: Place, index: Index, on_disk: Discovery, progress: Progress) -> str:
    """Ask the CLI, unless this very one has answered before. Returns a remark, or ""."""
    cli = find_cli()
    if not cli:
        return (
            "`claude` is not on PATH, so built-in skills are known only from transcripts. "
            "Run `tss index` once it is."
        )

    def identity() -> str:
        # A version manager's shim stays the same file, but transcripts show the new version.
        return f"{stamp(cli)} {index.builtins_version}"

    if index.asked_cli == identity():
        return ""
    from tss.host.probe import ask_cli

    progress("Asking Claude Code for its built-in skills", 0, 1)
    try:
        listing = ask_cli(cli, place)
    except TssError as error:
        return f"{error} {error.remedy}"
    finally:
        progress("Asking Claude Code for its built-in skills", 1, 1)
    for skill in on_disk.skills:
        if skill.source == "managed":  # These are listed even in an empty home.
            listing.texts.pop(skill.name, None)
    index.merge_listing(listing, set(), exact=True)
    index.asked_cli = identity()
    return ""


def forget_missing_files(index: Index) -> None:
    """Keep the names, so that a deleted skill in an old listing never passes for a built-in."""
    gone = {index.files.pop(path)["name"] for path in list(index.files) if not os.path.exists(path)}
    index.retired = sorted({*index.retired, *gone} - {"", *index.descriptions()})
