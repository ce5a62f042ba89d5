"""Applies the rules that the viewer wrote."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nicofilter.core import Page
from nicofilter.filter.batch import NO_CAUSE, Batch, Causes, Mask, Rows, distinct
from nicofilter.filter.memory import PageMemory, forget_oldest
from nicofilter.filter.patterns import Regexes
from nicofilter.filter.words import Words
from nicofilter.profile import Rule
from nicofilter.text import fold_letters

_Key = TypeVar("_Key")
Found = Sequence[tuple[Any, int]]
"""Pairs of a pattern and the row of a distinct value (a text, an author…) that it matches."""


class Ruling(NamedTuple):
    """One entry a comment. Where several rules match, the cause is the newest."""

    allowed: Mask
    by_content: Causes
    by_author: Causes
    catches: Causes
    """The rule that the comment matched, if that rule hides the author too."""


@lru_cache(maxsize=4096)
def _folded(tags: tuple[str, ...]) -> frozenset[str]:
    return frozenset(fold_letters(tags))


def _applies(page: Page, rule: Rule) -> bool:
    return (
        (not rule.sites or page.site in rule.sites)
        and (not rule.videos or page.id in rule.videos)
        and (not rule.uploaders or page.uploader in rule.uploaders)
        and (not rule.tags or not _folded(rule.tags).isdisjoint(_folded(page.tags)))
    )


def _grouped(rules: Sequence[Rule], keys: Iterable[_Key]) -> dict[_Key, list[Rule]]:
    groups: dict[_Key, list[Rule]] = {}
    for key, rule in zip(keys, rules, strict=True):
        groups.setdefault(key, []).append(rule)
    return groups


def _effect(rules: Iterable[Rule]) -> list[int]:
    """The newest of the rules, which come oldest first, for each field of `Ruling`."""
    allows = by_content = by_author = catches = NO_CAUSE
    for rule in rules:
        if rule.allow:
            allows = rule.id
        elif rule.kind == "author":
            by_author = rule.id
        else:
            by_content = rule.id
            catches = rule.id if rule.hide_author else catches
    return [allows, by_content, by_author, catches]


class Rules:
    """Built once for each change to the rules. Its cost follows the comments, not the number of rules."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        words, regexes, authors, commands, scores = (
            [rule for rule in rules if rule.kind == kind and rule.enabled]
            for kind in ("word", "regex", "author", "command", "score")
        )
        self._words = _grouped(words, [rule.pattern for rule in words])
        self._regexes = _grouped(regexes, [rule.pattern for rule in regexes])
        self._authors = _grouped(authors, [rule.pattern.strip() for rule in authors])
        self._commands = _grouped(commands, [frozenset(rule.pattern.lower().split()) for rule in commands])
        self._scores = _grouped(scores, [int(rule.pattern) for rule in scores])
        self._word_search = Words(list(self._words))
        self._regex_search = Regexes(list(self._regexes))

    def _matches(self, batch: Batch) -> Iterator[tuple[Mapping[Any, list[Rule]], Found, Rows]]:
        """For each kind of rule in use: its groups, their matches, and the rows that spread those."""
        if self._words:
            yield self._words, self._word_search.matches(batch), batch.text_rows
        if self._regexes:
            yield self._regexes, self._regex_search.matches(batch.texts), batch.text_rows
        if self._authors:
            names, rows = batch.authors
            yield self._authors, [(name, n) for n, name in enumerate(names) if name in self._authors], rows
        if self._commands:
            sets, rows = batch.commands
            used = frozenset().union(*sets)
            wanted = [commands for commands in self._commands if commands <= used]
            yield self._commands, [(w, n) for w in wanted for n, has in enumerate(sets) if w <= has], rows
        if self._scores:
            scores, rows = distinct([comment.score for comment in batch.comments])
            yield (
                self._scores,
                [(s, n) for s in self._scores for n, has in enumerate(scores) if has <= s],
                rows,
            )

    def judge(self, batch: Batch) -> Ruling:
        applies = partial(_applies, batch.page)
        causes = np.full((len(batch), len(Ruling._fields)), NO_CAUSE, np.int64)
        for groups, found, rows in self._matches(batch):
            if not found:
                continue
            keys, key_rows = distinct([key for key, _ in found])
            effects = np.array([_effect(filter(applies, groups[key])) for key in keys], np.int64)
            by_value = np.full_like(causes, NO_CAUSE)
            np.maximum.at(by_value, [row for _, row in found], effects[key_rows])
            np.maximum(causes, by_value[rows], out=causes)
        return Ruling(causes[:, 0] != NO_CAUSE, *causes.T[1:])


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
