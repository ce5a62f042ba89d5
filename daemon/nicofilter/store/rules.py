"""The viewer's rules. Callers check a pattern with `nicofilter.filter.patterns.check` before saving it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from nicofilter import limits
from nicofilter.profile import UNSAVED, Rule
from nicofilter.store.entries import Entries, fingerprint


def _key(rule: Rule) -> str:
    """Two rules that match the same comments on the same pages, to the same effect, are one rule."""
    scopes = rule.sites, rule.videos, rule.uploaders, rule.tags
    return fingerprint((rule.kind, rule.pattern, rule.allow, rule.hide_author, *map(sorted, scopes)))


class Rules(Entries[Rule]):
    table, noun, kind = "rules", "rule", Rule

    def searchable(self, entry: Rule) -> Iterable[str | None]:
        return entry.pattern, *entry.sites, *entry.videos, *entry.uploaders, *entry.tags

    def _check_room(self, added: Sequence[Rule]) -> None:
        limits.at_most(limits.RULES, self.count(), "rules")
        if any(rule.kind == "regex" for rule in added):
            (count,) = self._db.run(
                "SELECT count(*) FROM rules WHERE json_extract(body, '$.kind') = 'regex'"
            )[0]
            limits.at_most(limits.REGEX_RULES, count, "regex rules")

    def merge(self, rules: Sequence[Rule]) -> int:
        """Add the rules that are not here yet, and count them."""
        with self._db.transaction():
            added = self._insert(rules, [_key(rule) for rule in rules])
            self._check_room(rules)
            return added

    def save(self, rule: Rule) -> int:
        """Add the rule or, if it has an id, replace that one. Returns its id."""
        with self._db.transaction():
            if rule.id == UNSAVED:
                self._insert([rule], [_key(rule)])
            old = self.get(rule.id or self._id_of(_key(rule)))
            self._db.run(
                "UPDATE OR REPLACE rules SET key = ?, search = ?, body = ? WHERE id = ?",
                _key(rule),
                *self._columns([replace(rule, created=old.created)])[0],
                old.id,
            )
            self._check_room([rule])
            return old.id
