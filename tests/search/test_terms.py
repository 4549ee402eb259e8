import subprocess
import sys
import unicodedata

import pytest

from tss.search.terms import parts, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("deploying clusters", "Deploy a cluster."),
        ("PDFs, llms and GPUs", "PDF LLM gpu"),
        ("PRs DBs", "pr database"),
        ("C++", "cpp"),
        ("c++17,", "C++"),
        ("C/C++", "c cpp"),
        ("(C#)", "csharp"),
        (".NET", "dotnet"),
        ("ASP.NET", "asp dotnet"),
        ("Node.js", "nodejs"),
        ("NodeJS.", "node javascript"),
        ("snake_case", "snake-case"),
        ("k8s", "Kubernetes"),
        ("postgres", "PostgreSQL"),
        ("a11y", "accessibility"),
        ("the user’s files", "user file"),
        ("résumé", unicodedata.normalize("NFD", "résumé")),
        ("RÉSUMÉ", "resume"),
        ("Straße", "STRASSE"),
        ("ＰＤＦ", "pdf"),
        ("merge—PDF🎉files", "merge pdf files"),
        ("таблицы", "Таблица"),
        ("데이터", unicodedata.normalize("NFD", "데이터")),
        ("ﾃﾞｰﾀ", "データ"),
        ("生成PDF文件", "生成 pdf 文件"),
    ],
)
def test_two_spellings_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(("one", "other"), [("C++", "C"), ("C#", "C++"), (".NET", "net")])
def test_punctuation_tells_languages_apart(one, other):
    assert terms(one) != terms(other)


@pytest.mark.parametrize("word", ["dns", "https", "scss", "tls"])
def test_an_acronym_that_ends_in_s_is_no_plural(word):
    assert terms(word.upper()) == [word]


@pytest.mark.parametrize("text", ["", "the of and", "I don't", "?!.. +#'", "x" * 41, "\ud800\0"])
def test_text_without_terms(text):
    assert terms(text) == []


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("camelCase", ["camel", "Case"]),
        ("HTTPServer", ["HTTP", "Server"]),
        ("APIs", []),
        ("Plain", []),
        ("PR", ["pull", "request"]),
        ("Go", ["golang"]),
        ("go", []),
        ("翻译", ["翻", "译"]),
    ],
)
def test_parts(word, expected):
    assert parts(word) == expected


def test_the_pure_python_stemmer_gives_the_same_terms():
    text = "generously organized universities deploying analyses skies emergency pasted C++"
    probe = (
        "import sys; sys.modules['Stemmer'] = None; from tss.search.terms import terms;"
        f"print(*terms({text!r})); assert 'snowballstemmer' in sys.modules"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).split() == terms(text)
