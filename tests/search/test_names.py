import pytest

from tss.common.errors import TssError
from tss.search.names import resolve, resolve_one

NAMES = ["docs:pdf", "docs:review", "git:review", "git:commit", "commit", "kit:db:seed"]
NAMES += ["Mixed", "mixed", "v1.2", "git.commit", "café", "invoice", "snake_case"]
ALIASES = {"billing": "invoice", "docs:reader": "docs:pdf", "seed": "invoice"}


@pytest.mark.parametrize(
    ("ref", "expected"),
    [
        *[
            (form, ["docs:pdf"])
            for form in ("docs:pdf", "/docs:pdf", "@docs.pdf", "docs.pdf", "docs__pdf", " pdf ")
        ],
        *[(form, ["docs:pdf"]) for form in ("DOCS:PDF", "@Docs.Pdf", "docs.reader", "reader")],
        *[(form, ["kit:db:seed"]) for form in ("kit.db.seed", "kit__db:seed", "db:seed")],
        pytest.param("billing", ["invoice"], id="alias"),
        pytest.param("seed", ["invoice"], id="alias beats bare"),
        pytest.param("commit", ["commit"], id="exact beats bare"),
        pytest.param("git.commit", ["git.commit"], id="exact beats qualified"),
        pytest.param("Mixed", ["Mixed"], id="exact case first"),
        pytest.param("MIXED", ["Mixed", "mixed"], id="ambiguous case"),
        pytest.param("review", ["docs:review", "git:review"], id="ambiguous bare name"),
        pytest.param("v1.2", ["v1.2"], id="dot in a name"),
        pytest.param("snake_case", ["snake_case"], id="underscore in a name"),
        pytest.param("CAFE\u0301", ["café"], id="other Unicode form"),
        *[(ref, []) for ref in ("nope", "", "/", "docs:", "docs", "../invoice")],
    ],
)
def test_resolve(ref, expected):
    assert resolve(ref, NAMES, ALIASES) == expected


def test_ambiguity_lists_the_candidates():
    with pytest.raises(TssError, match="docs:review, git:review"):
        resolve_one("review", NAMES, ALIASES)


def test_a_miss_quotes_the_name_with_near_names_and_the_forms():
    with pytest.raises(TssError, match='"@Invoce"') as caught:
        resolve_one("@Invoce", NAMES, ALIASES)
    assert "Did you mean invoice?" in caught.value.remedy
    assert "plugin__skill" in caught.value.remedy
