"""Applies the rules that the viewer wrote."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, get_args

import numpy as np

from nicofilter.core import Page
from nicofilter.filter.batch import NO_CAUSE, Batch, Causes, Mask, Rows, distinct
from nicofilter.filter.memory import PageMemory, forget_oldest
from nicofilter.filter.patterns import Regexes, Words
from nicofilter.profile import Rule, RuleKind
from nicofilter.text import fold_letters

Found = Iterable[tuple[Rule, int]]
"""Pairs of a rule and the row of a distinct value (a text, an author…) that it matches."""


class Ruling(NamedTuple):
    """One entry a comment. Where several rules match, the cause is the newest."""

    allowed: Mask
    by_content: Causes
    by_author: Causes
    catches: Causes
    """The rule that the comment matched, if that rule hides the author too."""


@lru_cache(maxsize=4096)
def _folded(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(fold_letters(names))


def _scope_test(page: Page) -> Callable[[Rule], bool]:
    def within(scope: tuple[str, ...], names: tuple[str, ...]) -> bool:
        return not scope or not _folded(scope).isdisjoint(fold_letters(names))

    @cache
    def covers(
        sites: tuple[str, ...], videos: tuple[str, ...], uploaders: tuple[str, ...], tags: tuple[str, ...]
    ) -> bool:
        return (
            (not sites or page.site in sites)
            and (not videos or page.id in videos)
            and (not uploaders or page.uploader in uploaders)
            and within(tags, page.tags)
        )

    return lambda rule: covers(rule.sites, rule.videos, rule.uploaders, rule.tags)


class Rules:
    """Built once for each change to the rules. Its cost follows the comments, not the number of rules."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._of: dict[RuleKind, list[Rule]] = {kind: [] for kind in get_args(RuleKind)}
        for rule in rules:
            if rule.enabled:
                self._of[rule.kind].append(rule)
        self._words = Words([rule.pattern for rule in self._of["word"]])
        self._regexes = Regexes([rule.pattern for rule in self._of["regex"]])
        self._authors: dict[str | None, list[Rule]] = {}
        for rule in self._of["author"]:
            self._authors.setdefault(rule.pattern.strip(), []).append(rule)
        self._commands: dict[str, list[tuple[frozenset[str], Rule]]] = {}
        for rule in self._of["command"]:
            wanted = frozenset(rule.pattern.lower().split())
            self._commands.setdefault(min(wanted), []).append((wanted, rule))

    def _by_commands(self, sets: Sequence[frozenset[str]]) -> Found:
        for row, commands in enumerate(sets):
            for command in commands:
                yield from (
                    (rule, row) for wanted, rule in self._commands.get(command, ()) if wanted <= commands
                )

    def _matches(self, batch: Batch) -> Iterator[tuple[Found, Rows]]:
        """For each kind of rule in use: what matched, and the rows that spread it over the comments."""
        if words := self._of["word"]:
            yield ((words[i], row) for i, row in self._words.matches(batch.texts)), batch.text_rows
        if regexes := self._of["regex"]:
            yield ((regexes[i], row) for i, row in self._regexes.matches(batch.texts)), batch.text_rows
        if self._authors:
            authors, rows = batch.authors
            yield (
                ((rule, row) for row, name in enumerate(authors) for rule in self._authors.get(name, ())),
                rows,
            )
        if self._commands:
            sets, rows = batch.commands
            yield self._by_commands(sets), rows
        if floors := [(int(rule.pattern), rule) for rule in self._of["score"]]:
            scores, rows = distinct([comment.score for comment in batch.comments])
            yield (
                ((rule, row) for row, score in enumerate(scores) for floor, rule in floors if score <= floor),
                rows,
            )

    def judge(self, batch: Batch) -> Ruling:
        applies = _scope_test(batch.page)
        causes = np.full((4, len(batch)), NO_CAUSE, np.int64)
        for found, rows in self._matches(batch):
            allows, by_content, by_author, catches = by_value = np.full_like(causes, NO_CAUSE)
            for rule, row in found:
                if not applies(rule):
                    continue
                effect = allows if rule.allow else by_author if rule.kind == "author" else by_content
                effect[row] = max(effect[row], rule.id)
                if rule.hide_author and not rule.allow:
                    catches[row] = max(catches[row], rule.id)
            np.maximum(causes, by_value[:, rows], out=causes)
        return Ruling(causes[0] != NO_CAUSE, *causes[1:])


def caught_authors(batch: Batch, catches: Causes, memory: PageMemory) -> Causes:
    """Extend each catch to all of that author's comments on the page."""
    if not memory.caught and catches.max() == NO_CAUSE:
        return catches
    authors, rows = batch.authors
    with memory.lock:
        for index in np.flatnonzero(catches != NO_CAUSE):
            if author := authors[rows[index]]:
                memory.caught[author] = max(memory.caught.get(author, NO_CAUSE), int(catches[index]))
        causes = [memory.caught.get(author or "", NO_CAUSE) for author in authors]
        forget_oldest(memory.caught)
    return np.array(causes, np.int64)[rows]


def easy(batch: Batch) -> Mask:
    """Niconico's one-tap stock phrases, for a viewer who switched them off."""
    if not batch.settings.hide_easy:
        return batch.nothing()
    return np.array([comment.fork == "easy" for comment in batch.comments], bool)
