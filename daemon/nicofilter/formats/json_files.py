"""nvcomment JSON and yt-dlp's JSON. All but the lists of comments is carried along unparsed."""

from collections.abc import Callable, Iterator, Set
from functools import partial
from typing import Any

import msgspec
from msgspec import Raw

from nicofilter.core import Page
from nicofilter.decoding import decode_json
from nicofilter.errors import NicofilterError
from nicofilter.formats.document import Document, check_count
from nicofilter.formats.fields import make_comment
from nicofilter.formats.records import json_fields

_KNOWN = "nvcomment JSON or yt-dlp's comment JSON"
Object = dict[str, Any]


class _Video(msgspec.Struct):
    """What yt-dlp's `.info.json` says beside its comments."""

    extractor_key: str = "youtube"
    id: str = ""
    title: str | None = None
    categories: list[str] | None = None
    tags: list[str] | None = None
    channel_id: str | None = None


def _opened(parent: Object, key: str, kind: Any) -> Any:
    """Parse one more level, in place."""
    if key not in parent:
        raise NicofilterError(f'Not {_KNOWN}: it has no "{key}".')
    parent[key] = decode_json(parent[key], kind, f'{_KNOWN}, at "{key}"')
    return parent[key]


def _threads(root: Object) -> Iterator[tuple[str, list[Raw]]]:
    for thread in _opened(_opened(root, "data", dict[str, Raw]), "threads", list[dict[str, Raw]]):
        if "comments" in thread:
            fork = _opened(thread, "fork", str | int | None) if "fork" in thread else None
            yield str(fork or "main"), _opened(thread, "comments", list[Raw] | None) or []


def _writer(
    content: bytes, root: Any, lists: list[list[Raw]], read: list[Raw]
) -> Callable[[Set[int]], bytes]:
    whole = [entries.copy() for entries in lists]

    def without(hidden: Set[int]) -> bytes:
        if not hidden:
            return content
        dropped = {id(read[position]) for position in hidden}
        for entries, all_entries in zip(lists, whole, strict=True):
            entries[:] = [entry for entry in all_entries if id(entry) not in dropped]
        return msgspec.json.encode(root)

    return without


def read_json(text: str) -> Document:
    content = text.encode()
    root = decode_json(content, dict[str, Raw] | list[Raw], _KNOWN)
    page = Page("niconico", "")
    threads: list[tuple[str | None, list[Raw]]]
    if isinstance(root, list):
        kind, threads = "yt-dlp's comment JSON", [(None, root)]
    elif "comments" in root:
        kind, threads = "yt-dlp's info JSON", [(None, _opened(root, "comments", list[Raw] | None) or [])]
        video = decode_json(content, _Video, kind)
        genre, tags = next(iter(video.categories or ()), None), tuple(video.tags or ())
        page = Page(video.extractor_key.lower(), video.id, video.title, genre, tags, video.channel_id)
    else:
        kind, threads = "nvcomment JSON", list(_threads(root))
    lists = [entries for _, entries in threads]
    check_count(sum(map(len, lists)))

    read: list[Raw] = []
    document = Document(kind, _writer(content, root, lists, read), page)
    for fork, entries in threads:
        for number, entry in enumerate(entries, 1):
            complain = partial(document.complain, f"{fork or ''} comment {number}".lstrip())
            try:
                fields = json_fields(bytes(entry))
                fields["fork"] = fork or fields.get("fork")
                document.add(make_comment(fields.get("body", fields.get("text")), fields, complain))
                read.append(entry)
            except ValueError as error:
                complain(error)
    return document
