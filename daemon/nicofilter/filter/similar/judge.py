"""Hides what is like the comments that the viewer clicked: their paraphrases, and then their kinds."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from nicofilter import limits
from nicofilter.core import Page
from nicofilter.filter.batch import NO_CAUSE, Batch, Causes
from nicofilter.filter.similar.clusters import unit
from nicofilter.filter.similar.index import piece_hashes
from nicofilter.filter.similar.kinds import Kinds, Lesson
from nicofilter.filter.similar.paraphrases import Paraphrases, Wording, praising, wordings
from nicofilter.language import japanese
from nicofilter.model.bundle import Model
from nicofilter.model.readings import Floats
from nicofilter.model.space import space_of
from nicofilter.profile import Click
from nicofilter.text import fold

_PAGES_REMEMBERED = 4

_Read = tuple[Wording, Floats]


def _read(model: Model, texts: Sequence[str]) -> list[_Read]:
    folded = fold([text[: limits.TEXT_CHARACTERS] for text in texts])
    places = np.zeros((len(texts), 0), np.float32)
    if texts and (found := space_of(model)):
        model, space = found
        pieces, readings = model.start_reading(folded)()
        # The model can't tell one foreign text from another, so those are near nothing.
        places = unit(space.places(readings, pieces)) * japanese(folded)[:, None]
    return list(zip(wordings(folded), places, strict=True))


class _Taught:
    """What the clicks that apply on one page hide there."""

    def __init__(self, model: Model, lessons: Sequence[Lesson]) -> None:
        clicks, worded, _ = zip(*lessons, strict=True)
        self._paraphrases = Paraphrases(clicks, worded)
        self._model, space = space_of(model) or (model, None)
        self._kinds = Kinds(space, [x for x in lessons if x.place.any()]) if space else None

    def _of_a_kind(self, batch: Batch) -> dict[int, Click]:
        if not (self._kinds and self._kinds.kinds):
            return {}
        pieces, readings = batch.pieces, batch.readings
        if self._model is not batch.model:
            pieces, readings = self._model.start_reading(batch.folded)()
        found = [one for one in self._kinds.find(readings, pieces) if batch.known[one.row]]
        doubtful = sorted({one.row for one in found if one.complains})
        praise = set(compress(doubtful, praising([batch.folded[row] for row in doubtful])))
        return {one.row: one.click for one in reversed(found) if not (one.complains and one.row in praise)}

    def judge(self, batch: Batch) -> Causes:
        causes = np.full(len(batch.folded), NO_CAUSE, np.int64)
        paraphrases = dict(self._paraphrases.closest(batch.folded))
        for row, click in (self._of_a_kind(batch) | paraphrases).items():
            if click.action == "hide_similar":
                causes[row] = click.id
        return causes[batch.rows]


class Similar:
    """Built once for each change to the clicks, which come oldest first. Threads share it.

    Its verdicts follow from the clicks alone, so undoing one restores them exactly.
    A previewed click is the last one, and its id is `UNSAVED`.
    """

    def __init__(self, model: Model, clicks: Sequence[Click], earlier: Mapping[str, _Read] = {}) -> None:
        """`earlier` holds the texts that have been read already, so that a new click costs one reading."""
        self._model = model
        # Both load now, so that the first click is as quick as the others.
        piece_hashes(), space_of(model)
        texts = dict.fromkeys(click.text for click in clicks)
        new = [text for text in texts if text not in earlier]
        read = {**earlier, **dict(zip(new, _read(model, new), strict=True))}
        self._read = {text: read[text] for text in texts}
        self._sites = {click.site for click in clicks if click.scope != "everywhere"}
        self._pages = {(click.site, click.page) for click in clicks if click.scope == "page"}
        lessons = [Lesson(click, *read[click.text]) for click in clicks]
        self._taught = lru_cache(_PAGES_REMEMBERED)(lambda page: _taught(model, lessons, page))

    def updated(self, clicks: Sequence[Click]) -> "Similar":
        """The judge for another list of clicks. This one stays as it is."""
        return Similar(self._model, clicks, self._read)

    def judge(self, batch: Batch) -> Causes:
        # Pages with no clicks of their own share what was built for them.
        site, page = batch.page.site, batch.page.id
        shared = Page(site if site in self._sites else "", page if (site, page) in self._pages else "")
        taught = self._taught(shared)
        return taught.judge(batch) if taught else batch.no_causes()


def _taught(model: Model, lessons: Sequence[Lesson], page: Page) -> _Taught | None:
    """Of the clicks on one text, the latest that applies decides."""
    latest: dict[str, Lesson] = {}
    for lesson in reversed(lessons):
        if lesson.click.applies(page):
            latest.setdefault(lesson.wording.folded, lesson)
    return _Taught(model, list(reversed(latest.values()))) if latest else None
