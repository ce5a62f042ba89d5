"""The types that every layer shares. Their fields are the protocol's."""

from typing import Literal

import msgspec

Reason = Literal["toxic", "off_topic", "similar", "author", "rule", "flood"]


class Page(msgspec.Struct, frozen=True, omit_defaults=True):
    """A video, a programme or a post that comments belong to."""

    site: str
    id: str
    title: str | None = None
    genre: str | None = None
    tags: tuple[str, ...] = ()
    uploader: str | None = None


class Comment(msgspec.Struct, omit_defaults=True, gc=False):
    id: str | int
    text: str
    author: str | None = None
    at_ms: int | None = None
    commands: tuple[str, ...] = ()
    fork: str | None = None
    score: int = 0
    likes: int = 0
    mine: bool = False
    by_uploader: bool = False
    followed: bool = False


class Verdict(msgspec.Struct, omit_defaults=True, gc=False):
    id: str | int
    hide: bool
    reason: Reason | None
    cause: int | None = None
    toxicity: float | None = None
    off_topic: float | None = None
    abstain: float | None = None
    genres: dict[str, float] | None = None
