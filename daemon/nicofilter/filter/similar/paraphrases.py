"""Finds the respellings and close paraphrases of clicked comments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from nicofilter.filter.similar.likeness import LONG, Likeness, likeness, respelled
from nicofilter.filter.similar.meaning import JUDGEMENTS, Meaning, meaning
from nicofilter.profile import Click
from nicofilter.words import Lexicon, Word

_ENOUGH = {"narrow": Likeness.SAME, "normal": Likeness.CLOSE, "wide": Likeness.LOOSE}
_CHARACTERS = 200
_MOST_TO_A_KEY = 16
_MOST_CLICKS_TO_SCREEN = 100
_UNSTEADY = re.compile("[ーっあいうえおw?]")

_Key = str | frozenset[str]


class Wording(NamedTuple):
    folded: str
    words: list[Word]
    meaning: Meaning
    keys: list[_Key]
    shorter: list[_Key]


def _keys(words: Sequence[Word]) -> tuple[list[_Key], list[_Key]]:
    """The keys of a text, and its keys with one word less. Texts can be alike only if they share one."""
    sound = "".join([word.sound for word in words])
    concepts = frozenset([word.concept for word in words if word.role in ("content", "booster")])
    concepts = concepts or frozenset([word.concept for word in words if word.role in ("light", "refusal")])
    keys: list[_Key] = [_UNSTEADY.sub("", sound) or sound[:1]]
    if concepts:
        keys.append(concepts)
    if len(concepts) > 1 and not concepts.isdisjoint(JUDGEMENTS):
        keys.append(concepts | JUDGEMENTS)
    if len(concepts) >= LONG:
        ordered = sorted(concepts)
        keys += [" ".join(ordered[:2]), " ".join(ordered[-2:])]
        return keys, [concepts - {concept} for concept in concepts] if len(concepts) == LONG else []
    if len(concepts) > 2:
        return keys, [concepts - {concept} for concept in concepts]
    return keys, [concepts - {word.concept} for word in words if word.role == "booster"]


def wordings(lexicon: Lexicon, folded: Sequence[str]) -> list[Wording]:
    texts = [text[:_CHARACTERS] for text in folded]
    split = lexicon.split(texts)
    return [
        Wording(text, words, meaning(words), *_keys(words)) for text, words in zip(texts, split, strict=True)
    ]


def _telltales(lexicon: Lexicon, wording: Wording) -> Iterator[str]:
    """A comment that is like this one has one of these strings in it."""
    yield wording.folded[:2]
    heads = [word for word in wording.words if word.role in ("content", "booster")]
    for word in heads or wording.words:
        yield from lexicon.spellings(word) or word.sound[:1]


class Paraphrases:
    """An index of clicks, oldest first."""

    def __init__(self, lexicon: Lexicon, clicks: Sequence[Click], worded: Sequence[Wording]) -> None:
        self._lexicon = lexicon
        self._clicks = clicks
        self._worded = worded
        self._whole: dict[_Key, list[int]] = {}
        self._shorter: dict[_Key, list[int]] = {}
        for index, wording in enumerate(worded):
            for key in wording.keys:
                self._whole.setdefault(key, []).append(index)
            for key in wording.shorter:
                self._shorter.setdefault(key, []).append(index)
        self._longest = 2 * max(len(wording.folded) for wording in worded) + 20
        self._screen = None
        if len(clicks) <= _MOST_CLICKS_TO_SCREEN:
            self._screen = AhoCorasick({tell for w in worded for tell in _telltales(lexicon, w) if tell})

    def _suspects(self, folded: Sequence[str]) -> list[int]:
        """Splitting a text into words is the slow part, so most are ruled out before it."""
        rows = [row for row, text in enumerate(folded) if min(len(text), _CHARACTERS) <= self._longest]
        if self._screen:
            find = self._screen.find_matches_as_indexes
            rows = [row for row in rows if find(folded[row][:_CHARACTERS])]
        return rows

    def _candidates(self, words: Sequence[Word]) -> set[int]:
        keys, shorter = _keys(words)
        found = [*map(self._whole.get, keys + shorter), *map(self._shorter.get, keys)]
        return {index for indexes in filter(None, found) for index in indexes[-_MOST_TO_A_KEY:]}

    def _matches(self, text: str, words: list[Word], candidates: Iterable[int]) -> Iterator[tuple[int, int]]:
        said = meaning(words)
        for index in candidates:
            click = self._worded[index]
            level = likeness(click.meaning, said)
            # A question mark is silent, but かわいくない? is praise.
            turned = level < Likeness.LOOSE and ("?" in text) != ("?" in click.folded)
            if not turned and respelled(click.folded, click.words, text, words):
                level = Likeness.RESPELLED
            if level >= _ENOUGH[self._clicks[index].width]:
                yield level, index

    def closest(self, folded: Sequence[str]) -> Iterator[tuple[int, Click]]:
        """Each row that is like a click, with the click that it is most like or, of those, the latest."""
        rows = self._suspects(folded)
        texts = [folded[row][:_CHARACTERS] for row in rows]
        for row, text, words in zip(rows, texts, self._lexicon.split(texts), strict=True):
            candidates = self._candidates(words)
            if candidates and (best := max(self._matches(text, words, candidates), default=None)):
                yield row, self._clicks[best[1]]
