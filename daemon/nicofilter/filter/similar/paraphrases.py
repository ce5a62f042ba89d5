"""Finds the respellings and close paraphrases of clicked comments."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from nicofilter.filter.batch import slices
from nicofilter.filter.similar.index import Index
from nicofilter.filter.similar.likeness import LONG, Likeness, likeness, respelled, spoken
from nicofilter.filter.similar.meaning import JUDGEMENTS, Meaning, meaning
from nicofilter.filter.substrings import Substrings
from nicofilter.profile import Click
from nicofilter.words import STAND_INS, shipped_lexicon

_ENOUGH = {"narrow": Likeness.SAME, "normal": Likeness.CLOSE, "wide": Likeness.LOOSE}
_CHARACTERS = 200
_MOST_CLICKS_TO_SCREEN = 24


class Wording(NamedTuple):
    """The start of a folded text, as the lexicon reads it."""

    folded: str
    pieces: list[int]
    sound: str
    meaning: Meaning

    @classmethod
    def of(cls, folded: str, pieces: list[int]) -> "Wording":
        words = list(map(shipped_lexicon().word, pieces))
        return cls(folded, pieces, spoken(words), meaning(words))

    def likeness(self, other: "Wording") -> Likeness:
        level = likeness(self.meaning, other.meaning)
        # A question mark is silent, but it makes praise of かわいくない.
        if not level and ("?" in self.folded) != ("?" in other.folded):
            return level
        alike = respelled(self.folded, self.sound, other.folded, other.sound)
        return Likeness.RESPELLED if alike else level


def wordings(folded: Sequence[str]) -> list[Wording]:
    texts = [text[:_CHARACTERS] for text in folded]
    return list(map(Wording.of, texts, shipped_lexicon().split(texts)))


def praising(folded: Sequence[str]) -> Iterator[bool]:
    """Whether each text only praises."""
    lexicon = shipped_lexicon()
    for pieces in lexicon.split([text[:_CHARACTERS] for text in folded]):
        words = list(map(lexicon.word, pieces))
        yield any(word.concept in JUDGEMENTS for word in words) and meaning(words).tone() > 0


def _telltales(wording: Wording) -> set[str]:
    """A comment that is like this one has one of these strings in it: a spelling of its rarest words."""
    pieces, word = dict.fromkeys(wording.pieces), shipped_lexicon().word
    heads = [piece for piece in pieces if word(piece).role in ("content", "booster")]
    spellings = sorted(map(shipped_lexicon().spellings, heads or pieces), key=lambda s: sum(s.values()))
    rarest = {spelling.strip("（）") for shares in spellings[: 2 + len(heads) // LONG] for spelling in shares}
    # A stand-in has no spelling to look for, so any letter of the text will have to do.
    if not heads or not rarest.isdisjoint(STAND_INS):
        rarest |= set(wording.folded)
    return {*rarest, wording.folded[:3]} - {""}


class Paraphrases:
    """Some clicks, oldest first."""

    def __init__(self, clicks: Sequence[Click], worded: Sequence[Wording]) -> None:
        self._clicks = clicks
        self._worded = worded
        self._index = Index([wording.pieces for wording in worded])
        few = len(clicks) <= _MOST_CLICKS_TO_SCREEN
        self._screen = Substrings(set[str]().union(*map(_telltales, worded))) if few else None

    def _suspects(self, texts: Sequence[str]) -> Sequence[int]:
        """Splitting a text into words is the slow part, so with few clicks most are ruled out before it."""
        return sorted({row for _, row in self._screen.find(texts)}) if self._screen else range(len(texts))

    def closest(self, folded: Sequence[str]) -> Iterator[tuple[int, Click]]:
        """Each row that is like a click, with the click that it is most like or, of those, the latest."""
        for some in slices(len(folded)):
            yield from ((some.start + row, click) for row, click in self._closest(folded[some]))

    def _closest(self, folded: Sequence[str]) -> Iterator[tuple[int, Click]]:
        starts = [text[:_CHARACTERS] for text in folded]
        rows = self._suspects(starts)
        texts = [starts[row] for row in rows]
        pieces = shipped_lexicon().split(texts)
        for n, pairs in groupby(self._index.candidates(pieces), itemgetter(0)):
            wording = Wording.of(texts[n], pieces[n])
            levels = [(self._worded[index].likeness(wording), index) for _, index in pairs]
            if enough := [found for found in levels if found[0] >= _ENOUGH[self._clicks[found[1]].width]]:
                yield rows[n], self._clicks[max(enough)[1]]
