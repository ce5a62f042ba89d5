"""Finds comment art: layers from one author, stacked at one moment, which only make sense together."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nicofilter.filter.batch import Batch, Mask

_COMMANDS = frozenset({"ca", "patissier", "ender", "full"})
_GAP_MS = 3000
_LAYERS_OF_A_PICTURE = 3
# Artists also use dense kanji as ink, in runs.
_RUN = re.compile(r"(\w)\1{2,}")
_LETTER = re.compile("[a-zA-Zａ-ｚＡ-Ｚぁ-ゖァ-ヺｦ-ﾝ一-鿿]")


class Piece(NamedTuple):
    layers: list[int]
    """Positions in the batch."""
    suspects: list[int]
    """The layers whose words may be abuse, in a piece too slight to be more than their disguise."""


def _letters(text: str) -> int:
    return len(_LETTER.findall(_RUN.sub("", text)))


def _is_drawn(text: str) -> bool:
    """Whether it is mostly shapes and the blanks that place them."""
    return 3 * _letters(text) <= len("".join(text.split()))


def _candidates(batch: Batch) -> Mask:
    commands, command_rows = batch.commands
    commanded = np.array([not _COMMANDS.isdisjoint(each) for each in commands], bool)
    tall = np.array(["\n" in text and text.count("\n") > 1 for text in batch.texts], bool)
    return commanded[command_rows] | tall[batch.text_rows]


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
        drawn = sum(map(_is_drawn, texts))
        if drawn >= _LAYERS_OF_A_PICTURE:
            yield Piece(stack, [])
        elif drawn:
            yield Piece(stack, [i for i, text in zip(stack, texts, strict=True) if _letters(text) > 1])
