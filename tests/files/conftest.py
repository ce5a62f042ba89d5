"""A file to filter, and stand-ins for the service managers, so that no test touches real login items."""

import json
import plistlib
import shlex
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from nicofilter import autostart


@pytest.fixture
def verdicts(cli, tmp_path):
    """Save `content` as `name`, and filter it with one rule: hide 禁句."""
    cli("rules", "add", "word", "禁句")

    def run(name, content, *options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        printed = cli("filter", tmp_path / name, "--json", *options).stdout_bytes
        return [json.loads(line) for line in printed.splitlines()]

    return run


class Managers:
    """Plays systemctl, launchctl and reg. What it is told to start, it really starts."""

    def __init__(self, user):
        self.user = user
        self.calls = []
        self.refuses = None
        self.registry = None
        self.process = None

    def start(self, command, **_):
        self.process = subprocess.Popen(
            [command[0].replace("pythonw.exe", "python"), *command[1:]], cwd=self.user
        )

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def run(self, command, **_):
        self.calls.append(command)
        failed = self.refuses in command or ("query" in command and not self.registry)
        if not failed:
            self._obey(command)
        return subprocess.CompletedProcess(command, int(failed), "", "Failed to\nconnect")

    def _obey(self, command):
        match command:
            case ("systemctl", "--user", "restart", unit):
                self.stop()
                lines = next(self.user.rglob(unit)).read_text("utf-8").splitlines()
                line = next(line for line in lines if line.startswith("ExecStart="))
                self.start(shlex.split(line.partition("=")[2].replace("%%", "%").replace("$$", "$")))
            case ("launchctl", "bootstrap", _, path):
                self.start(plistlib.loads(Path(path).read_bytes())["ProgramArguments"])
            case ("systemctl", "--user", "disable", "--now", _) | ("launchctl", "bootout", *_):
                self.stop()
            case ("reg", "add", *_, "/d", line, "/f"):
                self.registry = line
            case ("reg", "delete", *_):
                self.registry = None


@pytest.fixture
def managers(tmp_path, monkeypatch):
    fake = Managers(tmp_path / "user")
    fake.user.mkdir()
    monkeypatch.setenv("HOME", str(fake.user))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(fake.user / ".config"))
    stand_in = SimpleNamespace(**vars(subprocess) | {"run": fake.run, "Popen": fake.start})
    monkeypatch.setattr(autostart, "subprocess", stand_in)
    yield fake
    fake.stop()
