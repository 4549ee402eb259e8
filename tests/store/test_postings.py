import pytest

from tests.support.corpora import corpus_of, found, segment_bytes
from tss.common.errors import TssError
from tss.search.corpus import Corpus, feature_of
from tss.search.rank import rank
from tss.store import segment
from tss.store.segment import Segment

SKILLS = {
    "charts": ("Draw charts.", "Plot a table of figures. " * 200),
    "pdf": ("Merge PDF files.", "Extract a table."),
    "sheets": "Edit a table in a spreadsheet.",
}


def test_the_same_documents_give_the_same_bytes_and_others_another_id():
    edited = {**SKILLS, "sheets": "Edit a table in a workbook."}
    assert segment_bytes(SKILLS) == segment_bytes(dict(SKILLS))
    assert len({Segment.from_bytes(segment_bytes(s)).id for s in (SKILLS, edited, {})}) == 3


def test_an_overlay_ranks_exactly_as_a_full_rebuild():
    edit = {"pdf": ("Fill PDF forms.", "Read each table of fields.")}
    base = Segment.from_bytes(segment_bytes({**SKILLS, "elsewhere": "Another project's table."}))
    layered = Corpus([(base, [0, -1, 2, -1]), (Segment.from_bytes(segment_bytes(edit)), [1])], 3)
    rebuilt = corpus_of({**SKILLS, **edit})
    for query in ("pdf table", "merge", "fill forms", "spredsheet", "projct"):
        assert (
            rank(layered, query, operators=True).hits == rank(rebuilt, query, operators=True).hits
        )


def test_every_posting_is_found_among_many_buckets():
    skills = {f"s{n}": " ".join(f"w{k}" for k in range(n, 900, n)) for n in range(1, 40)}
    built = Segment.from_bytes(segment_bytes(skills))
    for k in range(1, 900):
        documents, _ = built.postings(feature_of(f"w{k}"))
        assert sorted(documents) == [n - 1 for n in range(1, 40) if k % n == 0]


def test_no_documents_and_odd_text_still_build():
    assert found({}, "pdf") == []
    assert found({"": "", "\ud800": ("\0\udfff pdf", "```\n" + "é" * 300_000)}, "pdf") == ["\ud800"]


def test_too_many_documents_is_an_error_with_a_remedy(monkeypatch):
    monkeypatch.setattr(segment, "MAX_DOCUMENTS", 2)
    with pytest.raises(TssError, match="more than 2 skills"):
        segment_bytes(SKILLS)
