"""Spelling normalisation, shared by training and serving.

Each function works on a whole batch at once, as one array of code points.
A change to `fold` changes what every bundle sees, so it needs a new bundle format version.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.uint32]

_BREAK = "\0"
_SPACE = ord(" ")
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef]"
)
# Ways to write 死 that dodge word lists. 彼氏ね and タヒチ are words of their own.
_DEATH = re.compile("[タ夕]ヒ(?=[ねネぬんにな])|氏(?<![彼摂華源平両同某諸杜]氏)(?=[ねネ]|んで)")
_SPELLED_OUT = re.compile(r" (?<=(?<![a-z'])[a-z] )(?:[a-z] )+[a-z](?![a-z'])")


def code_points(text: str) -> Points:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _string(points: Points) -> str:
    return points.tobytes().decode("utf-32-le")


def _swapping(*pairs: tuple[str, str]) -> Callable[[Points], Points]:
    """Its table holds the bits to flip, so that one last 0 serves for all of the higher code points."""
    flips = np.zeros(max(ord(max(source)) for source, _ in pairs) + 2, dtype=np.uint32)
    for source, target in pairs:
        flips[code_points(source)] = code_points(source) ^ code_points(target)
    return lambda points: points ^ flips.take(points, mode="clip")


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


_narrow = _swapping((_span("！", "～"), _span("!", "~")), ("\u3000", " "))
_hiragana = _swapping((_span("ァ", "ヶ"), _span("ぁ", "ゖ")))
_unvaried = _swapping(
    (_span("ァ", "ヶ"), _span("ぁ", "ゖ")),
    ("ぁぃぅぇぉァィゥェォ", "あいうえおあいうえお"),
    ("〜~―─━", "ー"),
    ("аеорсху", "aeopcxy"),
    (_span("🅐", "🅩") + _span("🅰", "🆉"), _span("a", "z") * 2),
    ("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnoprstuvwyz"),
    (_span("\x01", "\x1f") + "\x7f\x85\u2028\u2029\u2800", " "),
)
_kana_twins = _swapping(("力口工卜夕", "カロエトタ"))

_LATIN, _KATAKANA, _KANJI, _KANA, _FILLER = 1, 2, 4, 8, 16
_CLASSES = np.zeros(0x110000, dtype=np.uint8)
_CLASSES[code_points(_span("a", "z") + _span("0", "9"))] = _LATIN
_CLASSES[ord("ぁ") : ord("ゖ") + 1] = _KANA
_CLASSES[ord("ァ") : ord("ヶ") + 1] = _KANA | _KATAKANA
_CLASSES[0x4E00:0xA000] = _KANJI
_CLASSES[code_points(".・/_*|")] = _FILLER


def _joined(texts: Sequence[str]) -> str:
    joined = _INVISIBLE.sub("", _BREAK.join([text.replace(_BREAK, " ") for text in texts]))
    # NFKC is slow on any text that it changes. With its commonest changes made first, few are left.
    narrowed = _string(_narrow(code_points(joined.replace("…", "..."))))
    return _BREAK.join([unicodedata.normalize("NFKC", text) for text in narrowed.split(_BREAK)]).lower()


def _neighbours(points: Points) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint8]]:
    """The class of the character before each one, of itself, and of the one after."""
    classes = np.zeros(len(points) + 2, dtype=np.uint8)
    classes[1:-1] = _CLASSES.take(points)
    return classes[:-2], classes[1:-1], classes[2:]


def _close_gaps(points: Points) -> Points:
    """Drop spaces, except one between Latin words, and a lone mark between Japanese letters."""
    space = points == _SPACE
    space[1:] &= space[:-1].copy()
    space[:1] = False
    points = points[~space]
    before, _, after = _neighbours(points)
    points = points[(points != _SPACE) | (before & after & _LATIN > 0)]
    before, own, after = _neighbours(points)
    japanese = _KANA | _KANJI
    return points[~((own == _FILLER) & (before & japanese > 0) & (after & japanese > 0))]


def _unmask_kana(points: Points) -> Points:
    """Read 力 as カ and the like, where it touches katakana and no kanji."""
    before, _, after = _neighbours(points)
    beside = (before | after) & (_KATAKANA | _KANJI)
    return np.where(beside == _KATAKANA, _kana_twins(points), points)


def _shorten_runs(points: Points) -> Points:
    same = points[1:] == points[:-1]
    keep = np.ones(len(points), dtype=bool)
    keep[3:] = ~(same[2:] & same[1:-1] & same[:-2]) | (points[3:] == 0)
    return points[keep]


def fold_width(texts: Sequence[str]) -> list[str]:
    """Fold width, letter case and invisible characters, and nothing else."""
    return _joined(texts).split(_BREAK) if texts else []


def fold_letters(texts: Sequence[str]) -> list[str]:
    """`fold_width`, and katakana as hiragana."""
    if not texts:
        return []
    return _string(_hiragana(code_points(_joined(texts)))).split(_BREAK)


def fold(texts: Sequence[str]) -> list[str]:
    """Fold every respelling that we know: `fold_letters`, gaps, look-alikes and long runs."""
    if not texts:
        return []
    points = code_points(_joined(texts))
    folded = _unvaried(points)
    # Katakana must survive until the look-alikes have been read.
    points = _close_gaps(np.where(_CLASSES.take(points) & _KATAKANA, points, folded))
    points = _unmask_kana(code_points(_DEATH.sub("死", _string(points))))
    joined = _string(_shorten_runs(_unvaried(points)))
    return _SPELLED_OUT.sub(lambda gaps: gaps[0].replace(" ", ""), joined).split(_BREAK)
