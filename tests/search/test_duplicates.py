import random
from itertools import combinations

from tss.search import duplicates
from tss.search.duplicates import near_duplicates


def test_near_duplicates_are_the_skills_that_say_the_same():
    texts = [
        ("one:review", "Review a pull request for bugs, style and security problems."),
        ("helm", "Deploy charts to Kubernetes."),
        ("two:review", "Reviews pull requests for bugs and security problems."),
        ("one:blank", ""),
        ("two:blank", ""),
    ]
    assert [pair[:2] for pair in near_duplicates(texts)] == [(0, 2)]


def test_the_shortcut_misses_no_near_duplicate(monkeypatch):
    generator = random.Random(1)
    texts = [("", " ".join(f"w{generator.randrange(12)}" for _ in range(6))) for _ in range(60)]
    quick = near_duplicates(texts)
    threshold = duplicates.DUPLICATE_COSINE
    monkeypatch.setattr(duplicates, "DUPLICATE_COSINE", 0.0)  # Compares all that share a term.
    assert quick == [pair for pair in near_duplicates(texts) if pair[2] >= threshold]
    assert 0 < len(quick) < len(list(combinations(texts, 2)))
