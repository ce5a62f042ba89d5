"""What one viewer has taught the filter. The fields are the protocol's."""

import time
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from nicofilter import limits
from nicofilter.core import Comment, Page
from nicofilter.errors import NicofilterError

Action = Literal["hide_similar", "keep"]
Width = Literal["narrow", "normal", "wide"]
Scope = Literal["page", "site", "everywhere"]
RuleKind = Literal["word", "regex", "author", "command", "score"]
Strength = Annotated[int, Meta(ge=0, le=5)]
Id = Annotated[int, Meta(ge=0, le=2**53)]
Time = Annotated[int, Meta(ge=0, le=2**34)]
Name = Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)]

UNSAVED = 0
"""The id of a click or a rule that is not in the store, such as a previewed click."""


def now() -> int:
    return int(time.time())


class Click(Struct, frozen=True, kw_only=True):
    """One "hide similar" or "keep". It is stored as text, so it outlives any model."""

    id: Id = UNSAVED
    action: Action
    text: str
    author: str | None = None
    width: Width = "normal"
    scope: Scope = "everywhere"
    site: str | None = None
    page: str | None = None
    title: str | None = None
    created: Time = msgspec.field(default_factory=now)

    @classmethod
    def on(cls, page: Page, comment: Comment, action: Action, width: Width, scope: Scope) -> "Click":
        return cls(
            action=action,
            text=comment.text,
            author=comment.author,
            width=width,
            scope=scope,
            site=page.site,
            page=page.id,
            title=page.title,
        )

    def applies(self, page: Page) -> bool:
        if self.scope == "everywhere":
            return True
        return self.site == page.site and (self.scope == "site" or self.page == page.id)


class Rule(Struct, frozen=True, kw_only=True, gc=False):
    id: Id = UNSAVED
    kind: RuleKind
    pattern: str
    allow: bool = False
    hide_author: bool = False
    enabled: bool = True
    sites: tuple[Name, ...] = ()
    videos: tuple[Name, ...] = ()
    uploaders: tuple[Name, ...] = ()
    tags: tuple[Name, ...] = ()
    created: Time = msgspec.field(default_factory=now)


class SiteSettings(Struct, frozen=True, omit_defaults=True):
    """What differs on one site. `None` follows the general setting."""

    enabled: bool | None = None
    toxicity: Strength | None = None
    off_topic: Strength | None = None


class Settings(Struct, frozen=True):
    enabled: bool = True
    toxicity: Strength = 3
    off_topic: Strength = 3
    sites: Annotated[dict[Name, SiteSettings], Meta(max_length=100)] = {}
    coverage: Annotated[float, Meta(ge=0, le=1)] | None = None
    hide_easy: bool = False
    spare_likes: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    thin_floods: bool = False
    save_threads: bool = False

    def on(self, site: str) -> "Settings":
        """The settings in force on `site`. The general switch overrides a site's own."""
        if site not in self.sites or not self.enabled:
            return self
        return msgspec.structs.replace(self, **msgspec.to_builtins(self.sites[site]))

    def patched(self, patch: Mapping[str, Any]) -> "Settings":
        """Apply a partial SETTINGS, in which `None` restores a default."""
        try:
            return msgspec.convert(_merged(msgspec.to_builtins(self), patch), Settings)
        except (msgspec.ValidationError, RecursionError) as error:
            raise NicofilterError(f"Not a valid setting: {error}.") from error


def _merged(old: Any, patch: Any) -> Any:
    """JSON Merge Patch (RFC 7396)."""
    if not isinstance(patch, Mapping):
        return patch
    old = old if isinstance(old, dict) else {}
    merged = old | {name: _merged(old.get(name), value) for name, value in patch.items()}
    return {name: value for name, value in merged.items() if value is not None}


class Profile(Struct, frozen=True):
    """A part that has not changed stays the same object, so what was built from it can be reused."""

    settings: Settings = Settings()
    clicks: tuple[Click, ...] = ()
    """Oldest first."""
    rules: tuple[Rule, ...] = ()
    followed: dict[str, frozenset[str]] = {}
    """By site, the accounts that the viewer follows."""
    personal: dict[str, bytes] = {}
    """The reader network that was tuned on the clicks, by the fingerprint of its bundle."""
