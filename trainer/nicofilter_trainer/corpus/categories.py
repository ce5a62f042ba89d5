"""Niconico's categories, old and new, as our genres."""

from collections.abc import Sequence
from functools import lru_cache

from nicofilter.text import fold_letters

_CATEGORIES = {
    "politics": "政治 society_politics_news",
    "cooking": "料理",
    "animal": "動物",
    "train": "鉄道",
    "sports": "スポーツ",
    "game": "ゲーム 実況プレイ動画",
    "anime": "アニメ",
    "music": "音楽 演奏してみた 歌ってみた vocaloid ニコニコインディーズ music_sound",
    "dance": "踊ってみた",
    "vehicle": "車載動画",
    "travel": "旅行 traveling_outdoor",
    "nature": "自然",
    "technology": "ニコニコ技術部 ニコニコ手芸部 作ってみた technology_craft",
    "education": "ニコニコ動画講座 歴史 科学 commentary_lecture",
    "entertainment": "エンターテイメント",
    "radio": "ラジオ",
}
_GENRES = {
    name: genre for genre, names in _CATEGORIES.items() for name in fold_letters([genre, *names.split()])
}


@lru_cache(maxsize=1024)
def _genre(category: str) -> str | None:
    return _GENRES.get(fold_letters([category.strip()])[0])


def genre_of(category: str | None, tags: Sequence[str] = ()) -> str | None:
    """Our name for a category, or None. Since 2019 railways are `vehicle`, and only a tag tells."""
    genre = _genre(category) if category else None
    return "train" if genre == "vehicle" and "鉄道" in tags else genre
