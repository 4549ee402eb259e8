"""What the ranker knows about English: words to ignore, and two spellings of one thing."""

from __future__ import annotations

_FUNCTION_WORDS = """
a about above after again against all also am an and any are aren't as at be because been before
being below between both but by can can't cannot could couldn't did didn't do does doesn't doing
don't dont down during each else etc few for from further had hadn't has hasn't have haven't having
he her here hers him his how i i'd i'll i'm i've if im in into is isn't it its itself just may me
might more most must my myself no nor not now of off on once only or other our ours ourselves out
over own same shall she should shouldn't so some such than that the their theirs them then there
these they they'd they'll they're they've this those through to too under until up us very via was
wasn't we we'd we'll we're we've were weren't what when where whether which while who whom why will
with won't would wouldn't you you'd you'll you're you've your yours yourself e.g i.e
"""
STOPWORDS = frozenset(_FUNCTION_WORDS.split())

# Both sides are indexed and searched as the right-hand one.
SHORT_FORMS = {
    ".net": "dotnet",
    "a11y": "accessibility",
    "c#": "csharp",
    "c++": "cpp",
    "f#": "fsharp",
    "i18n": "internationalization",
    "js": "javascript",
    "k8s": "kubernetes",
    "l10n": "localization",
    "mongo": "mongodb",
    "o11y": "observability",
    "postgres": "postgresql",
    "py": "python",
    "ts": "typescript",
}
