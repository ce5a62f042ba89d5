"""How close one comment comes to saying what another says."""

import re
from collections.abc import Sequence
from enum import IntEnum

from nicofilter.filter.similar.meaning import COMPLAINTS, Meaning
from nicofilter.words import Word

LONG = 5
"""From this many terms on, a comment may swap one in five for another and stay the same."""

_KANJI = re.compile("[一-鿿]")
_ROWS = ("あかがさざただなはばぱまやゃらわ", "いきぎしじちにひびぴみり", "うくぐすずつぬふぶぷむゆゅる")
_ROWS += ("えけげせぜてでねへべぺめれ", "おこごそぞとどのほぼぽもよょろ")
_DRAWL = re.compile("|".join(["[ーっw]+", *(f"(?<=[{row}]){row[0]}+" for row in _ROWS)]))
_FIRST_PERSON = "=俺"
_BAD = "=良い-"


class Likeness(IntEnum):
    NONE = 0
    LOOSE = 1
    """It adds to the other's point, or leaves part of it out."""
    CLOSE = 2
    """The same point, give or take a word."""
    SAME = 3
    """The same words or their synonyms, in any order and with any ending."""
    RESPELLED = 4


def _spoken(words: Sequence[Word]) -> str:
    sound = "".join(word.sound for word in words).replace("?", "")
    return _DRAWL.sub("", sound) or sound[:1]


def respelled(one: str, one_words: Sequence[Word], other: str, other_words: Sequence[Word]) -> bool:
    """They sound alike, and are not homophones in different kanji."""
    if (spoken := _spoken(one_words)) != _spoken(other_words):
        return False
    if not spoken:
        return set(one) == set(other)
    kanji, other_kanji = set(_KANJI.findall(one)), set(_KANJI.findall(other))
    # One syllable could be any of dozens of kanji.
    return kanji == other_kanji or (len(spoken) > 1 and (kanji < other_kanji or other_kanji < kanji))


def _conflict(one: Meaning, other: Meaning, shared: set[str]) -> bool:
    """Whether they speak of different people, as 俺がバカ and お前はバカ do."""
    unshared = one.light ^ other.light
    if len(shared) == 1 and _FIRST_PERSON in unshared:
        return True
    return bool(unshared & one.light and unshared & other.light)


def likeness(click: Meaning, other: Meaning) -> Likeness:
    ours, theirs = set(click.terms), set(other.terms)
    shared, unshared = ours & theirs, ours ^ theirs
    if not shared or (click.negated, click.moods) != (other.negated, other.moods):
        return Likeness.NONE
    if _conflict(click, other, shared):
        return Likeness.NONE
    if not unshared:
        return Likeness.SAME if len(shared) > 1 or click.shades == other.shades else Likeness.LOOSE
    if _BAD in unshared and unshared <= COMPLAINTS and len(ours) == len(theirs) == len(shared) + 1:
        return Likeness.CLOSE
    if any(term[-1] in "-<" for term in unshared & (ours if shared < theirs else ours | theirs)):
        return Likeness.NONE
    if shared not in (ours, theirs):
        swapped = len(shared) >= LONG - 1 and len(unshared) * 2 <= len(shared)
        return Likeness.CLOSE if swapped else Likeness.NONE
    longer = other if shared == ours else click
    # A Japanese sentence makes its point last: この曲嫌いな人 is about the people.
    if len(shared) < 2 or (len(shared) < LONG and longer.terms[-1] in unshared):
        return Likeness.NONE
    if len(shared) > 2 or (longer is other and not unshared & longer.predicates):
        return Likeness.CLOSE
    return Likeness.LOOSE
