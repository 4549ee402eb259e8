import pytest

from tests.support.corpora import segment_bytes
from tss.search.corpus import feature_of
from tss.store import segment as segment_module
from tss.store.segment import MAX_KNOWN_WORD_CHARS, DamagedCache, Segment

SKILLS = {"pdf": "Merge files", "ods": "Chart files"}


def read_everything(data):
    segment = Segment.from_bytes(data)
    words = [segment.known_words(length) for length in range(1, MAX_KNOWN_WORD_CHARS + 1)]
    return segment.keys(), words, segment.postings(feature_of("file"))


def test_a_file_gives_back_its_keys_words_and_postings(tmp_path):
    path = tmp_path / "segment"
    path.write_bytes(segment_bytes(SKILLS))
    segment = Segment.open(str(path))
    assert segment.keys() == ["pdf", "ods"]
    assert segment.known_words(5).split() == ["chart", "files", "merge"]
    assert list(segment.postings(feature_of("file"))[0]) == [0, 1]
    assert list(segment.postings(feature_of("absent"))[0]) == []
    segment.close()


@pytest.mark.parametrize("content", [None, b"", b"SQLite format 3\0" * 9])
def test_a_missing_or_foreign_file_does_not_open(tmp_path, content):
    path = tmp_path / "segment"
    if content is not None:
        path.write_bytes(content)
    assert Segment.open(str(path)) is None


def test_another_format_does_not_open(tmp_path, monkeypatch):
    path = tmp_path / "segment"
    path.write_bytes(segment_bytes(SKILLS))
    monkeypatch.setattr(segment_module, "FORMAT", segment_module.FORMAT + 1)
    assert Segment.open(str(path)) is None


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data, at: data[:at], id="cut short"),
        pytest.param(lambda d, at: d[:at] + bytes([d[at] ^ 0x80]) + d[at + 1 :], id="flipped bit"),
        pytest.param(lambda data, at: data[:at].ljust(len(data), b"\0"), id="zeroed from there"),
    ],
)
def test_damage_at_any_byte_is_noticed(damage):
    data = segment_bytes(SKILLS)
    for at in range(len(data)):
        if damage(data, at) != data:
            with pytest.raises(DamagedCache):
                read_everything(damage(data, at))
