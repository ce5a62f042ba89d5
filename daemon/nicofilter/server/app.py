"""Wires the model, the store and the socket together, and runs until told to stop."""

import asyncio
import ctypes
import gc
import logging
import platform
import socket
import sys
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from aiohttp import WSCloseCode, web

from nicofilter import limits
from nicofilter.core import Comment, Page
from nicofilter.errors import NicofilterError
from nicofilter.model.bundle import Model
from nicofilter.running import HOST, announce, sole_daemon
from nicofilter.server.connection import Connection, Socket
from nicofilter.server.guard import local_only
from nicofilter.server.service import Service
from nicofilter.store import Store
from nicofilter.store.database import explained
from nicofilter.store.rescue import rescue_if_damaged

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8

log = logging.getLogger(__name__)


def _application(service: Service) -> web.Application:
    sockets: set[Socket] = set()

    async def connect(request: web.Request) -> web.StreamResponse:
        await service.refresh()
        websocket = Socket(max_msg_size=limits.MESSAGE_BYTES, compress=False, decode_text=False, timeout=1)
        await websocket.prepare(request)
        if request.transport:
            sockets.add(websocket)
            try:
                await Connection(service, websocket, request.transport).serve()
            finally:
                sockets.remove(websocket)
        return websocket

    async def say_goodbye(_: web.Application) -> None:
        await asyncio.gather(*(each.close(code=WSCloseCode.GOING_AWAY, drain=False) for each in sockets))

    async def housekeeping(_: web.Application) -> AsyncIterator[None]:
        expiring = asyncio.create_task(service.expire_forever())
        yield
        expiring.cancel()
        await service.recorder.flush()

    app = web.Application(middlewares=[local_only])
    app.router.add_get("/ws", connect)
    app.on_shutdown.append(say_goodbye)
    app.cleanup_ctx.append(housekeeping)
    return app


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise NicofilterError(
            f"Could not listen on port {port} ({str(error.strerror).partition(' (')[0]}). "
            "Stop the program that uses it, or choose another with --port."
        ) from error


def _keep_the_heap_small() -> None:
    """glibc gives each thread a heap that keeps its own peak, and in time puts large arrays there too."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 2**21)
        mallopt(_M_TRIM_THRESHOLD, 2**24)


def _tune_for_latency(service: Service) -> None:
    service.filter.classify(Page("", ""), [Comment("", "こんにちは")])
    # A thread makes thousands of short-lived lists, and no cycles worth collecting that often.
    gc.freeze()
    gc.set_threshold(50_000)
    # A live comment waits this long for the interpreter, many times over, while a thread is being judged.
    sys.setswitchinterval(0.0005)


def serve(folder: Path, port: int, bundle: Path | None, device: str, on_ready: Callable[[int], None]) -> None:
    _keep_the_heap_small()
    with explained(folder), sole_daemon(folder), _listen(port) as listener:
        model = Model(bundle, device)
        if report := rescue_if_damaged(folder):
            log.warning("%s", report)
        with Store(folder) as store, Store(folder) as reader:
            service = Service(model, store, reader)
            _tune_for_latency(service)
            port = listener.getsockname()[1]
            announce(folder, port)
            web.run_app(
                _application(service),
                sock=listener,
                access_log=None,
                shutdown_timeout=2,
                print=lambda _: on_ready(port),
            )
