"""A video's category as one of our genres."""

from collections.abc import Sequence
from functools import lru_cache

from nicofilter.genres import genres_named


@lru_cache(maxsize=1024)
def _genre(category: str) -> str | None:
    return next(iter(genres_named([category])), None)


def genre_of(category: str | None, tags: Sequence[str] = ()) -> str | None:
    """Since 2019 railway videos are in `vehicle`, and only a tag tells them apart."""
    genre = _genre(category) if category else None
    return "train" if genre == "vehicle" and "train" in genres_named(tags) else genre
