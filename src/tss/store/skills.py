"""The hot path's way to a fresh view. The slow path is imported only when there is none."""

from __future__ import annotations

from tss.host.place import Place
from tss.store import cache as store
from tss.store.segment import DamagedCache
from tss.store.view import LiveSkills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from tss.store.conversation import Conversation

    T = TypeVar("T")


class Rebuilding(Exception):
    """A hook found no usable view, and has left the work to the background."""


def _stored(
    place: Place, conversation: Conversation | None, *, every_file: bool
) -> LiveSkills | None:
    # Most conversations list just what the folder has, and can share its view.
    for owner in (conversation, None) if conversation else (None,):
        for path in store.view_paths(place, owner):
            view = LiveSkills.open(path)
            if view is None or view.key != store.view_key(place, owner):
                continue
            if (
                conversation
                and not owner
                and (
                    conversation.listed_digest != view.listed_digest
                    or conversation.extra_dirs
                    or conversation.nested_dirs
                )
            ):
                continue
            try:
                if view.is_fresh(every_file=every_file):
                    return view
            except DamagedCache:
                continue
    return None


def _updated(
    place: Place, conversation: Conversation | None, *, in_hook: bool, trust_cache: bool
) -> LiveSkills:
    from tss.store import (
        background,
        refresh,  # Slow: pulls in yaml and orjson.
    )

    try:
        loaded = refresh.load(
            place, conversation=conversation, in_hook=in_hook, trust_cache=trust_cache
        )
    except refresh.TooMuchForAHook:
        background.start(place, conversation.id if conversation else "")
        raise Rebuilding from None
    if loaded.wants_rebuild or (in_hook and not trust_cache):
        background.start(place)
    return loaded.view


def with_view(
    place: Place,
    conversation: Conversation | None,
    use: Callable[[LiveSkills], T],
    *,
    in_hook: bool = False,
    every_file: bool = True,
) -> T:
    """`use` the skills that are live here. Damage shows only on reading, so `use` may run twice."""
    if conversation:
        place = place.moved(cwd=conversation.cwd)
        if not (conversation.listings_at or conversation.extra_dirs or conversation.nested_dirs):
            conversation = None  # The transcript is flushed late. Until then the disk decides.
    try:
        view = _stored(place, conversation, every_file=every_file)
        return use(view or _updated(place, conversation, in_hook=in_hook, trust_cache=True))
    except DamagedCache:
        return use(_updated(place, conversation, in_hook=in_hook, trust_cache=False))
