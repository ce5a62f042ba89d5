"""What a comment says, reduced to the few things that a paraphrase must keep."""

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from nicofilter.filter.similar.endings import form_letter, read_ending
from nicofilter.words import Word

JUDGEMENTS = frozenset(["=良い", "=好き", "=面白い", "=上手", "=可愛い", "=綺麗", "=有能", "=丁寧"])
"""Concepts whose opposites can all be put as plain "bad": 画質が汚い is 画質が悪い."""
COMPLAINTS = frozenset(
    f"{concept}-" for concept in [*JUDGEMENTS, "=うざい", "=むかつく", "=静か", "=気持ちいい"]
)

_PLAIN_OPENING = re.compile(
    r"^(?:で?(?:だから|だけど|だって|でも|だが|じゃあ|けど|なら)|[でねなのに]$|ので$)|(?:って|の?[はがも]|を|で|\?)$"
)
_REFUSAL = Word("", "", "negation")


class Meaning(NamedTuple):
    terms: tuple[str, ...]
    """The concepts of its content words in order, each marked if it is an antonym or is outdone (より)."""
    light: frozenset[str]
    negated: bool
    moods: frozenset[str]
    shades: frozenset[str]
    """Tense and the like, which matter when there is only one term: 消える is not 消えた."""
    predicates: frozenset[str]
    """The terms that say something of the others: verbs, adjectives and judgements."""

    def tone(self) -> int:
        """1 if it only praises, -1 if it complains, and otherwise 0."""
        if not COMPLAINTS.isdisjoint(self.terms):
            return -1
        return int(not JUDGEMENTS.isdisjoint(self.terms))


def _phrases(words: Sequence[Word]) -> list[tuple[Word, str]]:
    """Each word that means something, with its ending."""
    heads: list[Word] = []
    endings: list[str] = []
    has_content = any(word.role == "content" for word in words)
    for word, following in zip_longest(words, words[1:]):
        boosts = word.role == "booster" and following and (following.sign or following.form == "A")
        if boosts or word.role == "filler":
            continue
        if word.role == "refusal" and has_content:
            # It stands apart, like "not", since it may come first: やめろよネタバレ.
            heads.append(_REFUSAL)
            endings.append(word.form or "E")
        elif word.role != "grammar":
            heads.append(word)
            endings.append(form_letter(word))
        elif heads:
            endings[-1] += word.sound
    return list(zip(heads, endings, strict=True))


def _name(words: Sequence[Word]) -> str:
    """No sentence opens with a row of particles, so those are the syllables of a word that we lack."""
    opening = takewhile(lambda word: word.role in ("grammar", "filler"), words)
    return _PLAIN_OPENING.sub("", "".join([word.sound for word in opening if word.role == "grammar"]))


def meaning(words: Sequence[Word]) -> Meaning:
    terms, light, predicates = [], set(), set()
    negations, moods = 0, frozenset[str]()
    shades = frozenset[str]()
    for word, text in _phrases(words):
        ending = read_ending(text)
        if word.role == "negation":
            negations += 1 + ending.negations
            moods |= ending.moods
            shades -= {"unfinished"}
            continue
        term = word.concept
        if not word.sign:
            negations += ending.negations
            moods |= ending.moods
        # An antonym takes in its own negation: 面白くない is つまらない.
        elif word.sign * (-1) ** ending.negations < 0:
            term += "-"
        if "より" in text:
            term += "<"
        if word.role in ("light", "refusal"):
            light.add(term)
        else:
            terms.append(term)
            shades |= ending.shades
            if word.sign or word.form:
                predicates.add(term)
    if not terms:
        terms, light = sorted(light), set()
    if name := _name(words):
        terms.insert(0, name)
    return Meaning(tuple(terms), frozenset(light), negations % 2 == 1, moods, shades, frozenset(predicates))
