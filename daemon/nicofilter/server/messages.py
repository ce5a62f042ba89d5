"""The requests of the protocol."""

from collections.abc import Sized
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from nicofilter import limits
from nicofilter.core import Comment, Page
from nicofilter.decoding import decode_json, shaped
from nicofilter.errors import NicofilterError, TooLargeError
from nicofilter.profile import Action, Id, Name, Rule, Scope, Width
from nicofilter.server.lenient import mended

PROTOCOL = 1
RequestId = int | float | str | None
Reply = dict[str, Any]
_WHAT = "a valid request"


class Refusal(NicofilterError):
    """An error with a protocol code of its own."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Request(Struct, kw_only=True, tag_field="type"):
    id: RequestId = None


class Ping(Request, tag="ping"):
    pass


class Greeting(Request):
    protocol: Any = None


class Hello(Greeting, tag="hello"):
    token: Any = None
    watch: bool = False


class Pair(Greeting, tag="pair"):
    code: str = ""
    name: Name = "browser"


def _check_page(page: Page) -> None:
    limits.at_most(limits.PAGE_TAGS, len(page.tags), "tags")
    longest = max(len(name or "") for name in (page.site, page.id, page.genre, page.uploader, *page.tags))
    limits.at_most(limits.NAME_CHARACTERS, longest, "characters in an id or a tag")
    limits.at_most(limits.TEXT_CHARACTERS, len(page.title or ""), "characters in a title")


def _check_count(comments: Sized) -> None:
    limits.at_most(limits.COMMENTS, len(comments), "comments in a request")


class Judging(Request):
    page: Page
    comments: list[Comment]
    detail: bool = False

    def __post_init__(self) -> None:
        _check_page(self.page)
        _check_count(self.comments)


class Classify(Judging, tag="classify"):
    private: bool = False


class PreviewedClick(Struct):
    action: Action
    comment: Comment
    width: Width = "normal"
    scope: Scope = "everywhere"


class Preview(Judging, tag="preview"):
    click: PreviewedClick | None = None
    settings: dict[str, Any] = {}


class Feedback(Request, tag="feedback"):
    action: Action
    page: Page
    comment: Comment
    width: Width = "normal"
    scope: Scope = "everywhere"
    key: Name | None = None
    private: bool = False

    def __post_init__(self) -> None:
        _check_page(self.page)


class Settings(Request, tag="settings"):
    set: dict[str, Any] = {}


class Listing(Request):
    query: Name = ""
    limit: Id | None = None
    before: Id | None = None


class Clicks(Listing, tag="clicks"):
    pass


class EditClick(Request, tag="edit_click"):
    click: Id
    text: str | None = None
    width: Width | None = None
    scope: Scope | None = None


class Undo(Request, tag="undo"):
    click: Id


class Rules(Listing, tag="rules"):
    pass


class SaveRule(Request, tag="save_rule"):
    rule: Rule


class DeleteRule(Request, tag="delete_rule"):
    rule: Id


class ImportRules(Request, tag="import_rules"):
    text: str


class Follows(Request, tag="follows"):
    site: Name
    account: Name
    follows: Annotated[list[Name], Meta(max_length=limits.COMMENTS)]
    private: bool = False


class Log(Listing, tag="log"):
    limit: Id | None = 1000


class Stats(Request, tag="stats"):
    pass


class Clients(Request, tag="clients"):
    pass


class Revoke(Request, tag="revoke"):
    client: Id


class Export(Request, tag="export"):
    pass


class Restore(Request, tag="restore"):
    text: str


class Erase(Request, tag="erase"):
    pass


AnyRequest = (
    Ping | Hello | Pair | Classify | Preview | Feedback | Settings | Clicks | EditClick | Undo | Rules
    | SaveRule | DeleteRule | ImportRules | Follows | Log | Stats | Clients | Revoke | Export | Restore
    | Erase
)  # fmt: skip


class _Envelope(Struct):
    id: RequestId = None


class _Comments(Struct):
    comments: list[msgspec.Raw] | None = None


def decode(frame: bytes) -> Request:
    """Mending is many times slower than decoding, so it waits for a frame that needs it."""
    try:
        return decode_json(frame, AnyRequest, _WHAT)
    except TooLargeError:
        raise
    except NicofilterError:
        _check_count(decode_json(frame, _Comments, _WHAT).comments or ())
        return shaped(mended(decode_json(frame, dict[str, Any], _WHAT)), AnyRequest, _WHAT)


def request_id(frame: bytes) -> RequestId:
    """The id of a request that could not be decoded, if it has one."""
    try:
        return decode_json(frame, _Envelope, "a request").id
    except NicofilterError:
        return None


def encode(reply: Reply, id_: RequestId = None) -> bytes:
    """An error always has an `id`, so that a client can look it up without asking whether it is there."""
    return msgspec.json.encode(reply if id_ is None and reply["type"] != "error" else {"id": id_} | reply)
