"""What a group of skills is about, in a few real words taken from their names."""

from __future__ import annotations

from zlib import crc32

from tss.common.text import inert
from tss.context.old_descriptions import first_sentence
from tss.search.vocabulary import CONVERSATIONAL, STOPWORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tss.skill import Skill

# Words that say what kind of skill it is, or that it acts, and not what it is about.
_FILLER_WORDS = """
add advanced advisor agent agents analyze analyzer anti app apply architect assistant auditor
author authoring based basics best build builder building check checker checklist command
connecting convert core create creating creator daily define deliver designer develop developer
development discover driven edit engine engineer engineering essentials expert fix foundation
framework fundamentals generate generating generation generator guide guidelines handling helper
helps implement implementation init install iterate manage management manager managing master
measure method methodology mode multi ops optimize optimizer orchestrator overview pattern patterns
platform plugin practices pro querying reference reviewer run running senior set setting
setup skill skills solution specialist standards start strategies system systems task tasks
template templates tool toolkit tools top up update usage used user users uses utility validator
workflow workflows write writer
"""
_NOT_TOPICS = frozenset(_FILLER_WORDS.split()) | STOPWORDS | CONVERSATIONAL
_SEPARATORS = str.maketrans(dict.fromkeys("-_.,:;/()[]{}\"'`*!?<>&|", " "))
_MAX_PHRASE_WORDS = 3
_MIN_UNCONFIRMED_CHARS = 6  # A shorter word of a name must be in the description too.
_MAX_DESCRIPTIONS_READ = 60


def _words(text: str) -> list[str]:
    return text.translate(_SEPARATORS).split()


def _is_topic(word: str) -> bool:
    return 1 < len(word) <= 24 and word not in _NOT_TOPICS and not word[0].isdigit()


def name_words(name: str) -> list[str]:
    """The words of a name that can be topics."""
    words = name.rpartition(":")[2].lower().replace("_", "-").replace(" ", "-").split("-")
    return list(filter(_is_topic, words))


def holders_by_word(words_by_name: dict[str, list[str]]) -> dict[str, list[str]]:
    """Each word with the names that hold it, the commonest word first."""
    holders: dict[str, list[str]] = {}
    for name, words in words_by_name.items():
        for word in dict.fromkeys(words):
            holders.setdefault(word, []).append(name)
    # Ties go by a checksum, since the alphabet would show only the words from A to F.
    order = sorted(holders, key=lambda w: (-len(holders[w]), crc32(w.encode("utf-8", "replace"))))
    return {word: holders[word] for word in order}


def topics(label: str, names: list[str], skill_of: Callable[[str], Skill]) -> Iterator[str]:
    """Phrases for the skills in a group, those that cover the most skills first."""
    label_words = set(_words(label.lower()))
    said = set(label_words)
    covered: set[str] = set()
    words = {name: [word for word in name_words(name) if word not in said] for name in names}
    for word, holders in holders_by_word(words).items():
        if word in said or 2 * len(covered.intersection(holders)) > len(holders):
            continue
        phrase = _shared_phrase(word, [words[name] for name in holders])
        if spelt := _as_written(phrase, skill_of(holders[0])):
            said.update(phrase)
            if 2 * len(holders) <= len(names):  # A word in most names says little of any one.
                covered.update(holders)
            yield spelt
    if not covered and (len(names) > 1 or said == label_words):
        yield from _from_descriptions(list(map(skill_of, names[:_MAX_DESCRIPTIONS_READ])), said)


def _shared_phrase(word: str, names: list[list[str]]) -> list[str]:
    """`word` with the neighbours that it has in every one of these names: `incident response`."""
    first = names[0]
    others = [" ".join(words) for words in names[1:]]
    start = first.index(word)
    end = start + 1

    def is_shared(start: int, end: int) -> bool:
        if start < 0 or end > len(first) or end - start > _MAX_PHRASE_WORDS:
            return False
        return all(" ".join(first[start:end]) in other for other in others)

    while is_shared(start, end + 1):
        end += 1
    while is_shared(start - 1, end):
        start -= 1
    return first[start:end]


def _as_written(phrase: list[str], skill: Skill) -> str:
    """The phrase in the letter case of the description. "" if it seems a private abbreviation."""
    text = f". {skill.description[:600]}"
    lower = text.lower()
    written = []
    for word in phrase:
        start = lower.find(f" {word}") + 1
        spelling = text[start : start + len(word)]
        if not start or spelling.lower() != word:
            if len(word) < _MIN_UNCONFIRMED_CHARS:
                return ""
            spelling = word
        is_part_of_a_word = text[start + len(word) :][:1].isalpha()
        opens_a_sentence = text[start - 2] == "." and spelling.istitle()
        if is_part_of_a_word or opens_a_sentence:
            spelling = word
        written.append(spelling)
    topic = " ".join(written)
    return inert(topic) if len(topic) > 2 or topic.isupper() else ""


def _from_descriptions(skills: list[Skill], said: set[str]) -> Iterator[str]:
    """For names that say nothing, such as `task-17`. A sentence's first word is mostly a verb."""
    words = {
        skill.name: [
            w for w in _words(first_sentence(skill.description))[1:] if _is_topic(w.lower())
        ]
        for skill in skills
    }
    for word in holders_by_word(words):
        if word.lower() not in said:
            said.add(word.lower())
            yield inert(word)
