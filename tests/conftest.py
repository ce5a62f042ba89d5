"""Fixtures for every test: a state folder of its own, the CLI, and a real daemon to talk to."""

import itertools
import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from websockets.sync.client import connect

from nicofilter.cli import main
from nicofilter.model.bundle import Model
from nicofilter.store import Store

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

PATIENCE_S = 60
PAGE = {"site": "niconico", "id": "sm1"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("NICOFILTER_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def model():
    """The default bundle."""
    return Model()


@pytest.fixture
def store(home):
    with Store(home) as opened:
        yield opened


@pytest.fixture
def cli():
    """Run `nicofilter ARGUMENTS` in this process. It must succeed, or fail if `ok=False`."""

    def run(*arguments, ok=True, **options):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
        assert (result.exit_code == 0) == ok, result.output
        return result

    return run


class Client:
    """A WebSocket client. Messages that nobody waited for, such as `changed`, pile up in `unclaimed`."""

    def __init__(self, socket):
        self.socket = socket
        self.unclaimed = []
        self._ids = itertools.count(1)

    def send(self, type_, **fields):
        id_ = next(self._ids)
        self.socket.send(json.dumps({"type": type_, "id": id_, **fields}))
        return id_

    def receive(self, **wanted):
        """The first message that has these fields."""
        while True:
            for index, message in enumerate(self.unclaimed):
                if all(message.get(name) == value for name, value in wanted.items()):
                    return self.unclaimed.pop(index)
            self.unclaimed.append(json.loads(self.socket.recv(PATIENCE_S)))

    def ask(self, type_, **fields):
        return self.receive(id=self.send(type_, **fields))

    def hidden(self, *texts, page=PAGE, **fields):
        """Classify the texts, and return the reason for each hidden one."""
        comments = [{"id": str(index), "text": text} for index, text in enumerate(texts)]
        reply = self.ask("classify", page=page, comments=comments, **fields)
        return {texts[int(verdict["id"])]: verdict["reason"] for verdict in reply["verdicts"]}

    def click(self, text, action="hide_similar", page=PAGE, **fields):
        return self.ask("feedback", action=action, page=page, comment={"id": "0", "text": text}, **fields)


class Daemon:
    """`nicofilter serve` in a process of its own. It takes a free port, and keeps it across restarts."""

    def __init__(self, home):
        self.home = home
        self.port = 0
        self.process = None
        self.stderr = home.with_name("daemon.stderr")
        self._sockets = ExitStack()

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}/ws"

    def start(self, *arguments):
        command = [
            sys.executable,
            "-m",
            "nicofilter",
            "serve",
            "--port",
            str(self.port),
            *map(str, arguments),
        ]
        environment = os.environ | {"NICOFILTER_HOME": str(self.home)}
        with self.stderr.open("ab") as stderr:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=stderr, env=environment, encoding="utf-8"
            )
        listening = re.search(r":(\d+)/ws", self.process.stdout.readline())
        assert listening, self.stderr.read_text("utf-8")
        self.port = int(listening[1])
        return self

    def kill(self):
        """Kill it with no warning, as a crash would."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None
        self.disconnect()

    def disconnect(self):
        self._sockets.close()

    def restart(self, *arguments):
        self.kill()
        return self.start(*arguments)

    def code(self):
        """A new pairing code."""
        with Store(self.home) as store:
            return store.clients.new_code()

    def token(self, name="test"):
        with Store(self.home) as store:
            return store.clients.add(name)

    def open(self, **options):
        """A client that has not said `hello`."""
        socket = connect(
            self.url, max_size=None, proxy=None, open_timeout=PATIENCE_S, ping_interval=None, **options
        )
        return Client(self._sockets.enter_context(socket))

    def connect(self, token=None, **hello):
        client = self.open()
        assert client.ask("hello", protocol=1, token=token or self.token(), **hello)["type"] == "ready"
        return client


@pytest.fixture(scope="session")
def shared_daemon(tmp_path_factory):
    """One daemon for all the tests that neither stop it nor mind what it has stored."""
    daemon = Daemon(tmp_path_factory.mktemp("shared") / "home")
    yield daemon.start()
    daemon.kill()


@pytest.fixture
def stopped_daemon(home):
    """A daemon for the test to `start` itself, with its own arguments."""
    daemon = Daemon(home)
    yield daemon
    daemon.kill()


@pytest.fixture
def daemon(stopped_daemon):
    return stopped_daemon.start()


@pytest.fixture
def client(daemon):
    return daemon.connect()
