"""Keeps web pages away from the port."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://[\w-]+/?")


@web.middleware
async def local_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A rebound host name shows in `Host`, and a page's script in `Origin`. Other programs send no origin."""
    if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
        raise web.HTTPForbidden(text="nicofilter answers on 127.0.0.1 only.")
    if not all(map(_EXTENSION.fullmatch, request.headers.getall("Origin", ()))):
        raise web.HTTPForbidden(text="nicofilter does not answer web pages.")
    return await handler(request)
