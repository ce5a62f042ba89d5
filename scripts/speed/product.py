"""nicofilter as a viewer runs it: in processes of its own, on a state folder that is thrown away."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec
import psutil
from websockets.sync.client import ClientConnection, connect

from nicofilter.store import Store

COMMAND = (sys.executable, "-m", "nicofilter")
_PATIENCE_S = 300


@contextmanager
def new_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _environment(home: Path) -> dict[str, str]:
    return os.environ | {"NICOFILTER_HOME": str(home)}


def run(home: Path, *arguments: object) -> float:
    """Seconds for a whole command."""
    start = time.perf_counter()
    subprocess.run(
        [*COMMAND, *map(str, arguments)], env=_environment(home), stdout=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - start


class Tab:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self.reply: dict[str, Any] = {}

    def time(self, request: bytes) -> float:
        """Seconds from the first byte sent to the reply, parsed."""
        start = time.perf_counter()
        self._socket.send(request, text=True)
        self.reply = msgspec.json.decode(self._socket.recv(_PATIENCE_S, decode=False))
        seconds = time.perf_counter() - start
        if self.reply["type"] == "error":
            raise RuntimeError(self.reply["message"])
        return seconds

    def ask(self, type_: str, **fields: object) -> float:
        return self.time(msgspec.json.encode({"type": type_, "id": 1, **fields}))


class Daemon(ExitStack):
    """Starts at once, and stops when its `with` block ends."""

    def __init__(self, home: Path, options: Sequence[str]) -> None:
        super().__init__()
        with Store(home) as store:
            self._token = store.clients.add("benchmark")
            # The flood judge is off by default.
            store.change_settings({"thin_floods": True})
        start = time.perf_counter()
        command = [*COMMAND, "serve", "--port", "0", *options]
        self.process = psutil.Popen(command, env=_environment(home), stdout=subprocess.PIPE, encoding="utf-8")
        self.callback(self.process.communicate)
        self.callback(self.process.terminate)
        if not (listening := re.search(r"ws://\S+/ws", self.process.stdout.readline())):
            raise RuntimeError("The daemon did not start.")
        self._url = listening[0]
        self.tab = self.new_tab()
        self.ready_s = time.perf_counter() - start
        self.settle()

    def new_tab(self) -> Tab:
        socket = connect(self._url, max_size=None, compression=None, proxy=None, ping_interval=None)
        tab = Tab(self.enter_context(socket))
        tab.ask("hello", protocol=1, token=self._token)
        return tab

    def megabytes(self, field: str = "VmRSS") -> float:
        """Resident memory, or its peak (`VmHWM`), as Linux counts it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6

    def cpu_s(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def settle(self) -> None:
        """Wait until it has written down the last request, as it has before a viewer's next video."""
        time.sleep(0.55)
        before = None
        while before != (before := self.cpu_s()):
            time.sleep(0.25)
