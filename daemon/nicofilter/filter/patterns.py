"""Checks rules' patterns, and matches many regexes at once in time linear in the text."""

import time
from collections.abc import Iterator, Sequence

import re2

from nicofilter import limits
from nicofilter.errors import NicofilterError
from nicofilter.profile import Rule
from nicofilter.text import fold_letters

Matches = list[tuple[str, int]]
"""Pairs of a pattern and the index of a text that it matches."""

_MOST_INSTRUCTIONS = 20_000
_REGEXES_A_SET = 250
_SHORT_BYTES = 300
_BUDGET_S = 1.0
_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.never_capture = True


def _check_regex(pattern: str) -> None:
    try:
        compiled = re2.compile(pattern, _OPTIONS)
    except re2.error as error:
        raise NicofilterError(
            f"The regex is not valid ({error.args[0].decode(errors='replace')}). "
            "The syntax is RE2's, which has no lookaround and no backreferences."
        ) from error
    if compiled.programsize > _MOST_INSTRUCTIONS:
        raise NicofilterError("The regex is too complex. Lower its repeat counts.")


def check(rule: Rule) -> None:
    """Refuse a rule that could not work, or that would match every comment by accident."""
    limits.at_most(limits.PATTERN_CHARACTERS, len(rule.pattern), "characters in a pattern")
    if not (fold_letters([rule.pattern])[0] if rule.kind == "word" else rule.pattern).strip():
        raise NicofilterError("The pattern is empty.")
    if rule.kind == "regex":
        _check_regex(rule.pattern)
    if rule.kind == "score" and not (
        rule.pattern[0] == "-" and rule.pattern[1:].isdecimal() and int(rule.pattern)
    ):
        raise NicofilterError("The pattern of a score rule is a negative whole number, such as -4800.")


def _sets(patterns: Sequence[str]) -> Iterator[tuple[Sequence[str], re2.Set]]:
    """Compile as few sets as RE2's memory budget allows."""
    compiled = re2.Set.SearchSet(_OPTIONS)
    for pattern in patterns:
        compiled.Add(pattern)
    try:
        compiled.Compile()
    except re2.error:
        if len(patterns) == 1:
            raise
        half = len(patterns) // 2
        yield from _sets(patterns[:half])
        yield from _sets(patterns[half:])
    else:
        yield patterns, compiled


class Regexes:
    """Regular expressions on the text as it was written. In a set, each keeps its own flags and groups."""

    def __init__(self, patterns: Sequence[str]) -> None:
        starts = range(0, len(patterns), _REGEXES_A_SET)
        self._sets = [each for start in starts for each in _sets(patterns[start : start + _REGEXES_A_SET])]

    def matches(self, texts: Sequence[str]) -> Matches:
        """A heavy regex on long texts is linear but slow, so past a budget long texts go unmatched."""
        encoded = [text.encode(errors="replace") for text in texts]
        deadline = time.thread_time() + _BUDGET_S
        return [
            (patterns[index], row)
            for patterns, compiled in self._sets
            for row, text in enumerate(encoded)
            if len(text) <= _SHORT_BYTES or time.thread_time() < deadline
            for index in compiled.Match(text) or ()
        ]
