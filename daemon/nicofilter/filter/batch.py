"""One request's comments, folded and read once for all the judges."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from nicofilter import limits
from nicofilter.core import Comment, Page
from nicofilter.language import japanese
from nicofilter.model.bundle import Model
from nicofilter.model.readings import Floats, Readings
from nicofilter.profile import Profile
from nicofilter.text import fold

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Causes = NDArray[np.int64]
"""The id of the click or the rule that hides each comment, or `NO_CAUSE`."""
NO_CAUSE = -1

_SLICE = 2500
_Value = TypeVar("_Value", bound=Hashable)


class Scored(NamedTuple):
    """A model judge's answer, one entry a comment."""

    hide: Mask
    scores: Floats


def distinct(values: Sequence[_Value]) -> tuple[list[_Value], Rows]:
    """The distinct values in order of appearance, and the row of each value among them."""
    seen: dict[_Value, int] = {}
    rows = [seen.setdefault(value, len(seen)) for value in values]
    return list(seen), np.array(rows, np.intp)


def slices(count: int) -> Iterator[slice]:
    """A huge request goes a thread's worth at a time, which bounds memory and lets other requests in."""
    return (slice(start, start + _SLICE) for start in range(0, count, _SLICE))


def in_slices(folding: Callable[[Sequence[str]], list[str]], texts: Sequence[str]) -> list[str]:
    return [text for some in slices(len(texts)) for text in folding(texts[some])]


class Batch:
    """`folded` and `readings` have a row for each distinct folded text: `x[rows]` has one for each comment.

    Likewise `texts` are the distinct texts as they were written, and `text_rows` spreads those.
    """

    def __init__(self, model: Model, profile: Profile, page: Page, comments: Sequence[Comment]) -> None:
        self.model = model
        self.profile = profile
        self.settings = profile.settings.on(page.site)
        self.page = page
        self.comments = comments
        self.texts, self.text_rows = distinct([c.text[: limits.TEXT_CHARACTERS] for c in comments])
        self.folded, folded_rows = distinct(in_slices(fold, self.texts))
        self.rows = folded_rows[self.text_rows]
        self._read = model.start_reading(self.folded)

    def __len__(self) -> int:
        return len(self.comments)

    @property
    def pieces(self) -> list[list[int]]:
        return self._read()[0]

    @property
    def readings(self) -> Readings:
        """It waits for the model, so a judge does all that it can before it asks."""
        return self._read()[1]

    @cached_property
    def known(self) -> Mask:
        """Which of `folded` are in the model's language. Only the viewer's own teaching hides the rest."""
        return japanese(self.folded, kana_only=self.page.site == "bilibili")

    @cached_property
    def authors(self) -> tuple[list[str | None], Rows]:
        """The distinct authors, and each comment's row among them."""
        return distinct([comment.author or None for comment in self.comments])

    @cached_property
    def commands(self) -> tuple[list[frozenset[str]], Rows]:
        """The distinct sets of commands in lower case, and each comment's row among them."""
        written, rows = distinct([comment.commands for comment in self.comments])
        return [frozenset(map(str.lower, commands)) for commands in written], rows

    def nothing(self) -> Mask:
        return np.zeros(len(self), bool)

    def no_causes(self) -> Causes:
        return np.full(len(self), NO_CAUSE, np.int64)
