"""Word lists: words to ignore or discount, and short forms."""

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

# The commonest words of languages in Latin letters, by which a text's language is told.
_OTHER_FUNCTION_WORDS = {
    "Spanish": "al como con cuando de del el en es esta este la las lo los me mi para pero por que"
    " se sin su un una y",
    "Portuguese": "ao com como da das de do dos e em essa esse meu na no não o os ou para pra"
    " quando que se um uma é",
    "French": "au avec ce dans de des du en est et il je la le les mon ou pas pour quand que qui"
    " sur un une à",
    "German": "auf aus bei das dem den der die ein eine einen für ich im ist mal mit nicht oder und"
    " von wenn wie wir zu zum",
    "Italian": "che con da dei del della di e gli i il la le non per quando si un una è",
    "Dutch": "aan bij de een en het ik met naar niet om te van voor wanneer wordt",
    "Polish": "dla do gdy i jak jest lub na nie oraz się w z ze że",
    "Turkish": "bir bu da de için ile olarak ve veya",
    "Indonesian": "atau dan dari dengan di ini ke saat untuk yang",
}
FUNCTION_WORDS_BY_LANGUAGE = {
    "English": STOPWORDS,
    **{name: frozenset(words.split()) for name, words in _OTHER_FUNCTION_WORDS.items()},
}
FUNCTION_WORDS = STOPWORDS.union(*FUNCTION_WORDS_BY_LANGUAGE.values())
# Chinese and Korean characters that carry grammar. A pair with one in it is seldom a word.
FUNCTION_CHARACTERS = "的了是不我你他她它们这那个吗呢吧啊把在就也都还很么什帮请一을를은는줘요"

# How people ask, rather than what they ask for. These count for less in a query.
_CONVERSATIONAL_WORDS = """
able actually already always another anything ask back basically best bit come cool currently
either even ever every everything exactly explain feel find fine get give going gonna good got great
guess happen help hey hi hm hmm idea instead keep kind know let like look lot made make many
maybe mean much need never new nice nope oh ok okay one please pretty probably put quite rather
really right said say see seem show since someone something sorry still stuff suppose sure take tell
thanks thing think though thought told try two understand use using wait walk wanna want way without
wonder work wrong yeah yep yes yet
"""
CONVERSATIONAL = frozenset(_CONVERSATIONAL_WORDS.split())

# A request in these words alone says that something failed, and not what.
_TROUBLE_WORDS = """
broke broken bug cause causing check crash crashed crashes crashing debug error errors exception
fail failed failing fails failure figure fix getting happened happening happens ideas investigate
issue keeps log means output problem run running solve stack throws trace traceback what's whats
"""
TROUBLE_WORDS = CONVERSATIONAL.union(_TROUBLE_WORDS.split())
# With one of these, a statement reports a problem.
COMPLAINTS = frozenset(
    f"{_TROUBLE_WORDS} but flaky needs never no not slow stuck too wrong".split()
)

# Said around a request without changing it: "ok, can you ship it now please" is "ship it".
_COURTESIES = """
alright awesome can cool could great hey just let's lets lgtm now ok okay perfect please pls so
thanks then would yeah yep yes you
"""
COURTESIES = frozenset(_COURTESIES.split())

# A clause that starts with one of these asks for a piece of work.
_WORK_VERBS = """
add analyse analyze assess audit build check clean configure convert create debug deploy design
diagnose document draft evaluate find fix generate help implement improve investigate make migrate
optimise optimize plan prepare refactor review rewrite run scaffold set setup summarise summarize
test translate troubleshoot update upgrade validate write
"""
WORK_VERBS = frozenset(_WORK_VERBS.split())

# And with one of these, it says or asks how things are.
_REMARK_OPENERS = "are did does is it it's that that's the this was were when"
REMARK_OPENERS = frozenset(_REMARK_OPENERS.split())

POINTING_WORDS = frozenset(["again", "line", "that", "there", "those", "you"])

# Those that their spelling does not give away: they have a vowel, or are as short as `TLS`.
_PLURAL_ACRONYMS = "clis cpus cves dbs gpus guis kpis mrs prs skus tpus uis vms"
PLURAL_ACRONYMS = frozenset(_PLURAL_ACRONYMS.split())

# One thing under two spellings. Both are indexed and searched as the second.
SHORT_FORMS = {
    ".net": "dotnet",
    "a11y": "accessibility",
    "c#": "csharp",
    "c++": "cpp",
    "config": "configuration",
    "configs": "configuration",
    "db": "database",
    "deps": "dependencies",
    "env": "environment",
    "f#": "fsharp",
    "i18n": "internationalization",
    "infra": "infrastructure",
    "js": "javascript",
    "k8s": "kubernetes",
    "l10n": "localization",
    "mongo": "mongodb",
    "o11y": "observability",
    "perf": "performance",
    "postgres": "postgresql",
    "py": "python",
    "repo": "repository",
    "repos": "repository",
    "ts": "typescript",
    "vuln": "vulnerability",
    "vulns": "vulnerability",
    "yml": "yaml",
}

# What a word often stands for. The word keeps its own term, and these are added at a lower weight.
EXPANSIONS = {
    "Go": "golang",  # Only with its capital: the verb is far more common.
    "auth": "authentication authorization",
    "docs": "documentation",
    "e2e": "end test",
    "gcp": "google cloud",
    "gh": "github",
    "golang": "go",
    "iac": "infrastructure code",
    "kube": "kubernetes",
    "md": "markdown",
    "ml": "machine learning",
    "pg": "postgresql",
    "ppt": "powerpoint",
    "pptx": "powerpoint",
    "pr": "pull request",
    "prs": "pull request",
    "tf": "terraform",
    "xls": "excel",
    "xlsx": "excel",
}
