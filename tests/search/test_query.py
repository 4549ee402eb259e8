import math

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.support.corpora import Skills
from tss.search import query
from tss.search.chance import read
from tss.search.prompts import Prompt
from tss.search.query import parse
from tss.search.results import Ranking


def texts(words):
    return [word.text for word in words]


@pytest.mark.parametrize(
    ("text", "plain", "required", "excluded"),
    [
        ("+pdf form -scan", ["form"], ["pdf"], [["scan"]]),
        ("+C++ -.NET", [], ["C++"], [["dotnet"]]),
        ("app -react-native", ["app"], [], [["react", "nativ"]]),
        ("+3d -2fa", [], ["3d"], [["2fa"]]),
        ("push --force", ["push", "force"], [], []),
        ("x - y + z -> -1", ["x", "y", "z", "1"], [], []),
        ("well-known", ["well", "known"], [], []),
        ("+the -of pdf", ["pdf"], [], []),
        ('"pdf" AND NOT form*', ["pdf", "form"], [], []),
        ("'; DROP TABLE skills; --", ["DROP", "TABLE", "skills"], [], []),
        ("diff\n```\n-old\n+new\n```", ["diff"], [], []),
    ],
)
def test_operators(text, plain, required, excluded):
    parsed = parse(text)
    assert texts(word for word in parsed.request if not word.required) == plain
    assert texts(word for word in parsed.request if word.required) == required
    assert parsed.excluded == excluded


def test_a_prompt_has_no_operators():
    parsed = Prompt("+pdf -scan").query
    assert [(w.text, w.required) for w in parsed.request] == [("pdf", False), ("scan", False)]
    assert parsed.excluded == []


@pytest.mark.parametrize(
    ("text", "request_words"),
    [
        pytest.param("Profile this\n```\nimport numpy\n```", ["Profile"], id="fenced"),
        pytest.param("Profile this\n```\nimport numpy", ["Profile"], id="unclosed fence"),
        pytest.param("Profile this\n    numpy\n", ["Profile"], id="indented"),
        pytest.param("12:00:01 [db] 500\nWhy the crash?", ["crash"], id="log before the request"),
        pytest.param(
            "Review\nimport os\nf(a);\n# a note\ng(b);\nh(c);\nIs it safe?",
            ["Review", "safe"],
            id="bare lines among code",
        ),
        pytest.param("Plan\n  - budget\n  - venue", ["Plan", "budget", "venue"], id="a list"),
        pytest.param("print(x[0]);", ["print", "x", "0"], id="a single line"),
        pytest.param("```\nnumpy\n```", ["numpy"], id="nothing but code"),
    ],
)
def test_the_request_is_told_from_what_was_pasted(text, request_words):
    assert texts(parse(text).request) == request_words


@pytest.mark.parametrize("filler", ["lorem ipsum ", "log[1]=2;\n", "x", "漢字", "```"])
def test_a_huge_query_keeps_both_ends_and_a_bounded_number_of_words(filler):
    parsed = parse(f"first of all\n{filler * 300_000}\nat the last")
    words = parsed.request + parsed.pasted
    assert {"first", "last"} <= set(texts(words))
    assert len(words) <= query.MAX_REQUEST_CHARS + query.MAX_PASTED_CHARS


SKILLS = Skills({"a:pdf": ("Merge PDF files, C++.", "翻译 données"), "b": "Kubernetes", "c": ""})
FRAGMENTS = [
    "+",
    "-",
    " ",
    "\n",
    "```",
    "'s",
    ".",
    "#",
    "pdf",
    "kuberntes",
    "翻",
    "ß",
    "\u0301",
    "ﷺ",
]


@seed(20260101)
@settings(max_examples=500, deadline=None, database=None)
@given(
    st.lists(
        st.binary() | st.text().map(str.encode) | st.sampled_from(FRAGMENTS).map(str.encode)
    ).map(b"".join)
)
def test_any_bytes_are_a_query(data):
    text = data.decode("utf-8", "surrogateescape")  # As Python decodes its arguments.
    parsed = parse(text)
    assert all(word.term and 0 < word.weight <= 1 for word in parsed.request + parsed.pasted)
    hits = Ranking(SKILLS.corpus, text).hits
    assert all(0 <= row < SKILLS.corpus.size and 0 < score < math.inf for row, score in hits)
    assert hits == sorted(hits, key=lambda hit: (-hit[1], hit[0]))
    assert all(
        0 <= found.chance <= 1 for found in read(SKILLS, text, lambda: text[::-1]).candidates
    )
