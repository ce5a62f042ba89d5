"""What an importer found: the rules that carry over, and the entries that don't."""

from typing import Any

import msgspec

from nicofilter import limits
from nicofilter.decoding import shaped
from nicofilter.errors import NicofilterError
from nicofilter.filter.patterns import check
from nicofilter.importers.javascript import to_re2
from nicofilter.profile import Rule, RuleKind

_SHOWN_CHARACTERS = 200


class Skipped(msgspec.Struct):
    entry: str
    why: str


class Found:
    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self.skipped: list[Skipped] = []
        self._regexes = 0

    def skip(self, entry: str, why: str) -> None:
        limits.at_most(limits.RULES, len(self.skipped) + 1, "entries that can't be carried over")
        self.skipped.append(Skipped(entry[:_SHOWN_CHARACTERS], why))

    def add(self, entry: str, kind: RuleKind, pattern: str, flags: str = "", **fields: Any) -> None:
        """All three tools filter Niconico alone, so their rules stay there. A regex is JavaScript's."""
        self._regexes += kind == "regex"
        limits.at_most(limits.REGEX_RULES, self._regexes, "regex rules")
        limits.at_most(limits.RULES, len(self.rules) + 1, "rules")
        try:
            limits.at_most(limits.PATTERN_CHARACTERS, len(pattern), "characters in a pattern")
            pattern = to_re2(pattern, flags) if kind == "regex" else pattern
            rule = shaped({"kind": kind, "pattern": pattern, "sites": ["niconico"], **fields}, Rule, "a rule")
            check(rule)
        except NicofilterError as error:
            self.skip(entry, str(error))
        else:
            self.rules.append(rule)
