"""Small corpora for the ranker's tests."""

from tss.search.corpus import Corpus
from tss.search.rank import rank
from tss.search.weights import Document
from tss.store.segment import Segment
from tss.store.segment_writer import build_segment


def segment_bytes(skills):
    """`skills` maps a name to a description, or to a description and a body."""
    texts = {name: (text, "") if isinstance(text, str) else text for name, text in skills.items()}
    return build_segment(Document(name, name, *text) for name, text in texts.items())


def corpus_of(skills):
    """A corpus whose rows are in the order given."""
    segment = Segment.from_bytes(segment_bytes(skills))
    return Corpus([(segment, range(len(skills)))], len(skills))


def found(skills, query, *, operators=True):
    """The names that a query finds, best first."""
    names = list(skills)
    return [names[row] for row, _ in rank(corpus_of(skills), query, operators=operators).hits]
