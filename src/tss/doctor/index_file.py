"""Checks of skill-index.json."""

import os

from tss.common.errors import TssError
from tss.doctor.codes import Finding
from tss.host.place import Place
from tss.store.record import SET_ASIDE_PREFIX, load


def index_findings(place: Place) -> list[Finding]:
    """What `tss doctor` has to say about the index. Changes nothing."""
    try:
        stored = load(place)
    except TssError as error:
        return [Finding("error", "index-unusable", place.index, str(error), error.remedy)]
    findings = []
    if stored.content is not None and not stored.intact:
        message = "The index is damaged, or was written by another tool."
        remedy = "Run `tss index`. It sets the file aside and keeps what can be read."
        findings.append(Finding("error", "index-damaged", place.index, message, remedy))
    for name in sorted(os.listdir(place.tools)) if os.path.isdir(place.tools) else ():
        if name.startswith(SET_ASIDE_PREFIX):
            message = "An index that was damaged, or another tool's, was set aside here."
            remedy = "What could be read has been kept. Delete the file once search works for you."
            path = os.path.join(place.tools, name)
            findings.append(Finding("warning", "index-set-aside", path, message, remedy))
    if megabytes := stored.index.unread_bytes >> 20:
        message = f"{megabytes:,} MB of transcripts were past the limit for one reading."
        remedy = "They can only add text for skills with no file. Each `tss index` reads more."
        path = os.path.join(place.config, "projects")
        findings.append(Finding("warning", "transcripts-unread", path, message, remedy))
    return findings
