"""One client's WebSocket: its greeting, its requests, and what happens when they fail."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Literal

from aiohttp import WSMsgType, web

from nicofilter import __version__, limits
from nicofilter.errors import NicofilterError, StorageError, TooLargeError
from nicofilter.filter.combine import Judged
from nicofilter.server import messages as m
from nicofilter.server.service import Service
from nicofilter.server.workers import SMALL_FRAME
from nicofilter.store.clients import digest
from nicofilter.text import fold_letters

Socket = web.WebSocketResponse[Literal[False]]
"""Its text frames stay UTF-8, which is what the JSON decoder wants."""

_MOST_REQUESTS = 256
_STALLED_S = 30

log = logging.getLogger(__name__)


def _unauthorized() -> m.Refusal:
    return m.Refusal(
        "unauthorized", "Not paired. Run `nicofilter pair`, and type its code into the extension."
    )


def _error(error: Exception) -> m.Reply:
    code, message = "bad_request", str(error)
    match error:
        case m.Refusal():
            code = error.code
        case TooLargeError():
            code = "too_large"
        case StorageError():
            code = "storage"
        case _ if not isinstance(error, NicofilterError):
            log.error("A request failed.", exc_info=error)
            code, message = "internal", "The daemon failed on this request. Its output says why."
    return {"type": "error", "code": code, "message": message}


class Connection:
    def __init__(self, service: Service, socket: Socket, transport: asyncio.Transport) -> None:
        self._service = service
        self._socket = socket
        self._transport = transport
        self._digest = ""
        self._watching = False
        self._change_unsent = False
        self._tasks: dict[asyncio.Task[None], int] = {}
        """The work in progress, with the size of the frame that each task holds."""

    async def serve(self) -> None:
        self._service.listeners.add(self._on_change)
        try:
            async for frame in self._socket:
                if frame.type is WSMsgType.BINARY:
                    await self._send(m.encode(_error(NicofilterError("Send JSON in text frames."))))
                elif frame.type is WSMsgType.TEXT and self._client() is None:
                    # In turn, so that a request may follow its `hello` without waiting for `ready`.
                    await self._answer(frame.data)
                elif frame.type is WSMsgType.TEXT:
                    self._start(self._answer(frame.data), len(frame.data))
                    await self._room()
        finally:
            self._service.listeners.remove(self._on_change)
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _client(self) -> int | None:
        return self._service.clients.get(self._digest)

    def _start(self, work: Coroutine[None, None, None], size: int = 0) -> None:
        task = asyncio.create_task(work)
        self._tasks[task] = size
        task.add_done_callback(self._tasks.pop)

    async def _room(self) -> None:
        """Stop reading from a client that sends faster than it is answered, or than it reads."""
        while len(self._tasks) >= _MOST_REQUESTS or sum(self._tasks.values()) > limits.MESSAGE_BYTES:
            await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)

    async def _send(self, encoded: bytes) -> None:
        with suppress(ConnectionError):
            try:
                async with asyncio.timeout(_STALLED_S):
                    await self._socket.send_frame(encoded, WSMsgType.TEXT)
            except TimeoutError:
                self._transport.abort()

    def _on_change(self, profile_changed: bool) -> None:
        if profile_changed and self._watching and self._client() is not None and not self._change_unsent:
            self._change_unsent = True
            self._start(self._send_change())

    async def _send_change(self) -> None:
        self._change_unsent = False
        await self._send(m.encode({"type": "changed"}))

    async def _answer(self, frame: bytes) -> None:
        request = judged = None
        try:
            await self._service.refresh()
            request = await self._decode(frame)
            if isinstance(request, m.Classify | m.Preview):
                reply, judged = await self._service.lanes.of(frame).run(self._judge, request)
            else:
                reply = m.encode(await self._reply(request), request.id)
        except Exception as error:
            reply = m.encode(_error(error), request.id if request else m.request_id(frame))
        await self._send(reply)
        if isinstance(request, m.Classify):
            if judged and not request.private and judged.batch.settings.enabled:
                await self._service.recorder.add(judged)
        else:
            await self._service.refresh()

    async def _decode(self, frame: bytes) -> m.Request:
        paired = self._client() is not None
        if not paired and len(frame) > limits.GREETING_BYTES:
            raise _unauthorized()
        if len(frame) < SMALL_FRAME:
            request = m.decode(frame)
        else:
            await self._service.recorder.room(frame)
            request = await self._service.lanes.of(frame).run(m.decode, frame)
        if not paired and not isinstance(request, m.Greeting | m.Ping):
            raise _unauthorized()
        return request

    def _judge(self, request: m.Classify | m.Preview) -> tuple[bytes, Judged]:
        judged = self._service.judge(request)
        return m.encode({"type": "verdicts", "verdicts": judged.verdicts}, request.id), judged

    async def _reply(self, request: m.Request) -> m.Reply:
        match request:
            case m.Greeting() if request.protocol != m.PROTOCOL:
                remedy = "Upgrade nicofilter, run `nicofilter extension`, and reload the extension."
                raise m.Refusal("protocol", f"This daemon speaks protocol {m.PROTOCOL}. {remedy}")
            case m.Hello():
                return self._hello(request)
            case m.Pair():
                return await self._pair(request)
            case m.Ping() if not self._digest or self._client() is not None:
                return {"type": "pong"}
        if (client := self._client()) is None:
            raise _unauthorized()
        return await self._service.review(request, client)

    def _hello(self, request: m.Hello) -> m.Reply:
        self._digest = digest(request.token) if isinstance(request.token, str) else ""
        self._watching = request.watch
        if self._client() is None:
            self._digest = ""
            raise _unauthorized()
        model = self._service.filter.model.manifest.name
        return {"type": "ready", "protocol": m.PROTOCOL, "version": __version__, "model": model}

    async def _pair(self, request: m.Pair) -> m.Reply:
        # A Japanese keyboard types full-width digits.
        code = "".join(filter(str.isdigit, fold_letters([request.code])[0]))
        if token := await self._service.redeem(code, request.name):
            return {"type": "paired", "token": token}
        raise m.Refusal(
            "bad_code", "The code is wrong, expired or used up. `nicofilter pair` prints a new one."
        )
