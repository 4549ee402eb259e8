"""The door to the store: the skills that are live here.

With a fresh cache this imports nothing slow. `refresh`, which brings in yaml and orjson, is
imported only when there is work for it.
"""

from __future__ import annotations

from tss.place import Place
from tss.store import cache
from tss.store.conversation import Conversation
from tss.store.segment import DamagedCache
from tss.store.view import LiveSkills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def open_skills(place: Place, conversation: Conversation | None = None) -> LiveSkills:
    """The skills as the disk has them now. Reading them may raise DamagedCache: see `repair`."""
    if live := fresh_skills(place, conversation):
        return live
    from tss.store.refresh import refresh

    return refresh(place, conversation).live


def repair(place: Place, conversation: Conversation | None = None) -> LiveSkills:
    """`open_skills`, after a read has met damage."""
    from tss.store import refresh

    return refresh.repair(place, conversation).live


def fresh_skills(place: Place, conversation: Conversation | None = None) -> LiveSkills | None:
    """The cached skills, if nothing that they were made from has changed."""
    for live in cached_skills(place, conversation):
        try:
            if live.files_are_fresh():
                return live
        except DamagedCache:
            continue
    return None


def cached_skills(place: Place, conversation: Conversation | None) -> Iterator[LiveSkills]:
    """The views that are fresh, except perhaps for an edit inside a skill's file."""
    if conversation is None or not conversation.knows_more_than_the_disk:
        yield from _views(place, None)
        return
    yield from _views(place, conversation)
    # Most conversations list just what the folder has, and can share its view.
    if not (conversation.extra_dirs or conversation.nested_dirs):
        shared = _views(place, None)
        yield from (live for live in shared if live.listed_digest == conversation.listed_digest)


def _views(place: Place, conversation: Conversation | None) -> Iterator[LiveSkills]:
    for path in cache.view_paths(place, conversation):
        live = LiveSkills.open(path)
        if live and live.key == cache.view_key(place, conversation) and live.folders_are_fresh():
            yield live
