from itertools import product

import pytest

from tests.support.corpora import segment_bytes
from tss.search.spelling import is_within, near_words
from tss.store.postings import Segment


def one_edit_from(word, letters):
    splits = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return (
        {word}
        | {head + tail[1:] for head, tail in splits}
        | {head + tail[1::-1] + tail[2:] for head, tail in splits}
        | {head + c + tail[cut:] for head, tail in splits for c in letters for cut in (0, 1)}
    )


def test_one_edit_agrees_with_trying_every_edit():
    words = ["".join(letters) for size in range(5) for letters in product("abc", repeat=size)]
    for word in words:
        near = one_edit_from(word, "abc")
        assert {other for other in words if is_within(word, other, 1)} == near.intersection(words)


@pytest.mark.parametrize("word", ["docker", "terraform", "kubernetes"])
def test_every_single_edit_leads_back_to_the_word(word):
    segment = Segment.from_bytes(segment_bytes({"a": "docker terraform kubernetes"}))
    for typo in one_edit_from(word, "qe"):
        assert near_words(typo, segment) == [word], typo
