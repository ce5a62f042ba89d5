"""Finds comment art: layers from one author, stacked at one moment, which only make sense together."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nicofilter.filter.batch import Batch, Mask

_COMMANDS = frozenset({"ca", "patissier", "ender", "full"})
_GAP_MS = 3000
_LAYERS_OF_A_PICTURE = 3
_LETTER = re.compile("[a-zA-Zａ-ｚＡ-Ｚぁ-ゖァ-ヺｦ-ﾝ一-鿿]")
# Artists place letters with typesetters' spaces, which no keyboard types, and use runs of kanji as ink.
_TYPESET = re.compile("(?:[\t\u2000-\u200a\u2800][^\t\u2000-\u200a\u2800]*){3}")
_RUN = re.compile(r"(\w)\1+")
_LAYOUT = re.compile("\n[^\n]*\n|[\t\u2000-\u200a\u2500-\u25ff\u2800-\u28ff]{3}|([一-鿿])\\1{7}")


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


def _candidates(batch: Batch) -> Mask:
    commands, command_rows = batch.commands
    commanded = np.array([not _COMMANDS.isdisjoint(each) for each in commands], bool)
    laid_out = np.array(list(map(_LAYOUT.search, batch.texts)), bool)
    return commanded[command_rows] | laid_out[batch.text_rows]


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
