"""The filter: asks each judge in turn."""

import copy
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from nicofilter.commenters import Commenters
from nicofilter.core import Comment, Page, Verdict
from nicofilter.filter import art, exemptions, flood, rules, topic
from nicofilter.filter.batch import NO_CAUSE, Batch, Scored
from nicofilter.filter.decisions import Decisions, add_detail
from nicofilter.filter.memory import PageMemory
from nicofilter.filter.similar import Similar
from nicofilter.filter.toxicity import Toxicity
from nicofilter.model.bundle import Model
from nicofilter.profile import Profile

_Scoring = Callable[[], tuple[Scored, Scored]]
"""The toxicity and topic judges' answers. It waits for the model, so it is called as late as can be."""


class Judged(NamedTuple):
    batch: Batch
    verdicts: list[Verdict]
    hidden: list[tuple[Comment, Verdict]]


class Filter:
    """A model and one viewer's profile. It never changes, so threads share it."""

    def __init__(self, model: Model, profile: Profile, commenters: Commenters | None = None) -> None:
        self.model = model
        self.profile = profile
        self._rules = rules.Rules(profile.rules)
        self._clicked = exemptions.Clicked(profile.clicks)
        self._similar = Similar(model, profile.clicks)
        self._toxicity = Toxicity(model, profile, commenters or Commenters(model.manifest.kinds))

    def updated(self, profile: Profile) -> "Filter":
        """The filter for a changed or a previewed profile. Only what differs is built again."""
        new = copy.copy(self)
        new.profile = profile
        new._toxicity = self._toxicity.updated(profile)
        if profile.rules is not self.profile.rules:
            new._rules = rules.Rules(profile.rules)
        if profile.clicks is not self.profile.clicks:
            new._clicked = exemptions.Clicked(profile.clicks)
            new._similar = self._similar.updated(profile.clicks)
        return new

    def classify(self, page: Page, comments: Sequence[Comment], detail: bool = False) -> list[Verdict]:
        """The hidden comments' verdicts or, with `detail`, every comment's. They keep the input's order."""
        return self.judge(page, comments, detail, PageMemory()).verdicts

    def judge(self, page: Page, comments: Sequence[Comment], detail: bool, memory: PageMemory) -> Judged:
        """`classify`, for a page whose comments come in several requests."""
        batch = Batch(self.model, self.profile, page, comments)
        if not comments:
            return Judged(batch, [], [])
        scored = cache(lambda: (self._toxicity.judge(batch, detail), topic.judge(batch)))
        decisions = Decisions(batch)
        if batch.settings.enabled:
            self._decide(decisions, batch, scored, memory)
        verdicts = hides = decisions.verdicts(decisions.hidden)
        if detail:
            verdicts = decisions.verdicts(~batch.nothing())
            add_detail(verdicts, batch, *(each.scores for each in scored()))
        hidden = [comments[index] for index in np.flatnonzero(decisions.hidden).tolist()]
        return Judged(batch, verdicts, list(zip(hidden, hides, strict=True)))

    def _decide(self, decisions: Decisions, batch: Batch, scored: _Scoring, memory: PageMemory) -> None:
        """The order of precedence: the viewer's own word first, and the model's last."""
        kept, clicked = self._clicked.judge(batch)
        decisions.spare(exemptions.trusted(batch) | kept)
        decisions.blame("similar", clicked)

        ruling = self._rules.judge(batch)
        decisions.spare(ruling.allowed | exemptions.liked(batch))
        catches = np.where(decisions.open | decisions.hidden, ruling.catches, NO_CAUSE)
        decisions.blame("rule", ruling.by_content)
        decisions.blame("author", ruling.by_author)
        decisions.blame("author", rules.caught_authors(batch, catches, memory))
        decisions.hide("rule", rules.easy(batch))

        pieces = list(art.pieces(batch))
        suspects = batch.nothing()
        suspects[[layer for piece in pieces for layer in piece.suspects]] = True
        repeated, similar = flood.suspects(batch), self._similar.judge(batch)
        toxic, off_topic = (each.hide for each in scored())
        decisions.hide("toxic", toxic & suspects)
        for piece in pieces:
            decisions.settle_together(piece.layers)

        decisions.blame("similar", similar)
        decisions.hide("toxic", toxic)
        decisions.hide("off_topic", off_topic)
        decisions.hide("flood", flood.judge(batch, repeated, decisions.open, memory))
