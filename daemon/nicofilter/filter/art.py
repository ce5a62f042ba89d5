"""Finds comment art: layers from one author, stacked at one moment, which only make sense together."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nicofilter.filter.batch import Batch, Mask, Rows

_COMMANDS = frozenset({"ca", "patissier", "ender", "full"})
_GAP_MS = 3000
_LAYERS_OF_A_PICTURE = 3
_LETTER = re.compile("[a-zA-Zａ-ｚＡ-Ｚぁ-ゖァ-ヺｦ-ﾝ一-鿿]")
# Artists place letters with typesetters' spaces, which no keyboard types, and use runs of kanji as ink.
_TYPESET = re.compile("(?:[\t\u2000-\u200a\u2800][^\t\u2000-\u200a\u2800]*){3}")
_RUN = re.compile(r"(\w)\1+")


class Piece(NamedTuple):
    layers: list[int]
    """Positions in the batch."""
    suspects: list[int]
    """The layers whose words may be abuse, in a piece too slight to be more than their disguise."""


def _has_words(text: str) -> bool:
    return len(set(_LETTER.findall(text))) > 1


def _is_drawn(text: str) -> bool:
    """Whether it is mostly shapes and blanks, or letters set in place."""
    letters = len(_LETTER.findall(_RUN.sub("", text)))
    return 3 * letters <= len(text) or bool(_TYPESET.search(text))


def _laid_out(texts: Sequence[str]) -> Mask:
    """Which have two line breaks, three shapes or typesetters' spaces, or a run of seven kanji."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)

    def among(first: int, last: int) -> Mask:
        return (points >= first) & (points <= last)

    shapes = (points == 9) | among(0x2000, 0x200A) | among(0x2500, 0x25FF) | among(0x2800, 0x28FF)
    ink = among(0x4E00, 0x9FFF) & (points == np.roll(points, 1))
    ends = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum()
    ink[ends[ends < len(ink)]] = ink[:1] = False

    def count(marks: Mask) -> Rows:
        return np.diff(np.flatnonzero(marks).searchsorted(ends), prepend=0)

    return (count(points == 10) >= 2) | (count(shapes) >= 3) | (count(ink) >= 6)


def _candidates(batch: Batch) -> Mask:
    commands, command_rows = batch.commands
    commanded = np.array([not _COMMANDS.isdisjoint(each) for each in commands], bool)
    return commanded[command_rows] | _laid_out(batch.texts)[batch.text_rows]


def _stacks(batch: Batch) -> Iterator[list[int]]:
    comments = batch.comments
    placed = sorted(
        (comments[index].author or "", comments[index].at_ms or 0, index)
        for index in np.flatnonzero(_candidates(batch)).tolist()
    )
    stack: list[int] = []
    last_author, last_ms = "", 0
    for author, at_ms, index in placed:
        # Replies with neither an author nor a time have nothing that ties them together.
        untied = not author and comments[index].at_ms is None
        if stack and (untied or author != last_author or at_ms - last_ms > _GAP_MS):
            yield stack
            stack = []
        stack.append(index)
        last_author, last_ms = author, at_ms
    if stack:
        yield stack


def pieces(batch: Batch) -> Iterator[Piece]:
    """Anyone can add art's commands or line breaks to a comment, so a piece needs a drawn layer."""
    for stack in _stacks(batch):
        texts = [batch.texts[row] for row in batch.text_rows[stack]]
        drawn = set(filter(_is_drawn, texts))
        crafted = [text for text in drawn if _TYPESET.search(text) or not _has_words(text)]
        if len(crafted) >= _LAYERS_OF_A_PICTURE:
            yield Piece(stack, [])
        elif drawn:
            yield Piece(stack, [index for index, text in zip(stack, texts, strict=True) if _has_words(text)])
