"""How close one comment comes to saying what another says."""

import re
from collections.abc import Sequence
from enum import IntEnum

from nicofilter.filter.similar.meaning import COMPLAINTS, Meaning
from nicofilter.words import Word

LONG = 5
"""From this many terms on, a comment may swap one in five for another and stay the same."""

UNVOICED = str.maketrans(
    "がぎぐげござじずぜぞだぢづでどばびぶべぼ", "かきくけこさしすせそたちつてとはひふへほ"
)

_LONGEST_HOMOPHONE = 6
_KANJI = re.compile("[一-鿿]")
_ROWS = (
    "あかがさざただなはばぱまやゃらわ",
    "いきぎしじちにひびぴみり",
    "うくぐすずつぬふぶぷむゆゅる",
    "えけげせぜてでねへべぺめれ",
    "おこごそぞとどのほぼぽもよょろ",
)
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


def spoken(words: Sequence[Word]) -> str:
    """How the words sound, less the drawling and laughter."""
    sound = "".join(word.sound for word in words).replace("?", "")
    return _DRAWL.sub("", sound) or sound[:1]


def respelled(one: str, sound: str, other: str, other_sound: str) -> bool:
    """Whether two texts are spellings of one thing, and not homophones. The sounds come from `spoken`."""
    # A kanji's reading may be voiced in a compound: 声 in 笑い声.
    if len(sound) != len(other_sound) or sound.translate(UNVOICED) != other_sound.translate(UNVOICED):
        return False
    if not sound:
        return set(one) == set(other)
    kanji, other_kanji = set(_KANJI.findall(one)), set(_KANJI.findall(other))
    if kanji == other_kanji:
        return sound == other_sound
    # One syllable could be any of dozens of kanji.
    nested = len(sound) > (1 if sound == other_sound else 4) and (kanji < other_kanji or other_kanji < kanji)
    return nested or (len(sound) > _LONGEST_HOMOPHONE and not kanji.isdisjoint(other_kanji))


def _conflict(one: Meaning, other: Meaning, shared: set[str]) -> bool:
    """Whether they speak of different people, as 俺がバカ and お前はバカ do."""
    unshared = one.light ^ other.light
    if len(shared) == 1 and _FIRST_PERSON in unshared:
        return True
    return bool(unshared & one.light and unshared & other.light)


def _marked(terms: set[str]) -> bool:
    """Whether one of these is an antonym or is outdone, and so may turn the whole comment round."""
    return any(term[-1] in "-<" for term in terms)


def _with_additions(longer: Meaning, shared: set[str], added: set[str]) -> Likeness:
    if len(shared) < 2:
        return Likeness.NONE
    if added <= COMPLAINTS and not shared.isdisjoint(COMPLAINTS):
        return Likeness.CLOSE
    # A Japanese sentence makes its point last: この曲嫌いな人 is about the people.
    if _marked(added) or (len(shared) < LONG and longer.terms[-1] in added):
        return Likeness.NONE
    if 2 * len(added) > len(shared) or (len(shared) == 2 and added & longer.predicates):
        return Likeness.LOOSE
    return Likeness.CLOSE


def likeness(click: Meaning, other: Meaning) -> Likeness:
    if click.negated != other.negated or click.moods != other.moods:
        return Likeness.NONE
    ours, theirs = set(click.terms), set(other.terms)
    shared, unshared = ours & theirs, ours ^ theirs
    if not shared or _conflict(click, other, shared):
        return Likeness.NONE
    if not unshared:
        return Likeness.SAME if len(shared) > 1 or click.shades == other.shades else Likeness.LOOSE
    # ひどい棒読み only says that 棒読み is bad.
    if other.terms == (_BAD, *click.terms) and not click.tone():
        return Likeness.CLOSE
    if shared in (ours, theirs):
        return _with_additions(other if shared == ours else click, shared, unshared)
    if _BAD in unshared and unshared <= COMPLAINTS and len(unshared) == 2:
        return Likeness.CLOSE
    if len(shared) >= max(LONG - 1, 2 * len(unshared)) and not _marked(unshared):
        return Likeness.CLOSE
    return Likeness.NONE
