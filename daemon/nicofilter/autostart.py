"""Starts the daemon at login, by each system's own means and with no administrator's rights."""

import os
import plistlib
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import platformdirs

from nicofilter.background import background_process
from nicofilter.errors import NicofilterError


class Launch(NamedTuple):
    home: Path
    arguments: Sequence[str]
    """Those of `nicofilter serve`."""

    def command(self, python: Path | None = None) -> list[str]:
        """`-P` keeps the folder that the system starts it in off the import path."""
        return [
            str(python or sys.executable),
            "-P",
            "-m",
            "nicofilter.background",
            str(self.home),
            *self.arguments,
        ]


class LoginItem(Protocol):
    def installed(self) -> bool: ...

    def install(self, launch: Launch) -> None:
        """Register it, in place of any earlier one, and start it."""

    def uninstall(self) -> None: ...


def _run(*command: str, check: bool = True) -> bool:
    """Returns whether it succeeded, or with `check` raises if not."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)
        failed, said = done.returncode != 0, " ".join((done.stderr or done.stdout).split())
    except (OSError, subprocess.TimeoutExpired) as error:
        failed, said = True, str(error)
    if failed and check:
        raise NicofilterError(
            f"`{' '.join(command[:3])}` failed ({said}). "
            "Run this from your own desktop session, or add `nicofilter serve` to its startup programs."
        )
    return not failed


class _FileItem:
    """A login item that is a file, which a service manager is then told about."""

    path: Path

    def installed(self) -> bool:
        return self.path.exists()

    def _register(self, content: bytes, *commands: Sequence[str]) -> None:
        """If the manager refuses, put back what was there."""
        earlier = self.path.read_bytes() if self.installed() else None
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(content)
        try:
            for command in commands:
                _run(*command)
        except NicofilterError:
            if earlier is None:
                self.uninstall()
            else:
                self.path.write_bytes(earlier)
            raise

    def uninstall(self) -> None:
        self.path.unlink()


class Systemd(_FileItem):
    _UNIT = "nicofilter.service"
    _CONTROL = ("systemctl", "--user")

    def __init__(self) -> None:
        self.path = platformdirs.user_config_path() / "systemd" / "user" / self._UNIT

    def install(self, launch: Launch) -> None:
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"})
        program, *arguments = (f'"{word.translate(escapes)}"' for word in launch.command())
        unit = (
            "[Unit]\nDescription=nicofilter, a comment filter\n"
            "StartLimitIntervalSec=120\nStartLimitBurst=5\n\n"
            f"[Service]\nExecStart={program} {' '.join(arguments).replace('$', '$$')}\n"
            "Restart=on-failure\nRestartSec=5\n\n"
            "[Install]\nWantedBy=default.target\n"
        )
        _run(*self._CONTROL, "reset-failed", self._UNIT, check=False)
        self._register(
            os.fsencode(unit),
            (*self._CONTROL, "daemon-reload"),
            (*self._CONTROL, "enable", self._UNIT),
            (*self._CONTROL, "restart", self._UNIT),
        )

    def uninstall(self) -> None:
        _run(*self._CONTROL, "disable", "--now", self._UNIT, check=False)
        super().uninstall()
        _run(*self._CONTROL, "daemon-reload", check=False)


class Launchd(_FileItem):
    _LABEL = "local.nicofilter"

    def __init__(self) -> None:
        self.path = Path.home() / "Library" / "LaunchAgents" / f"{self._LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"

    def _stop(self) -> None:
        _run("launchctl", "bootout", self._domain, str(self.path), check=False)

    def install(self, launch: Launch) -> None:
        agent = {
            "Label": self._LABEL,
            "ProgramArguments": launch.command(),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": 30,
            # The player waits for the daemon, and macOS would throttle a background job.
            "ProcessType": "Interactive",
        }
        self._stop()
        self._register(plistlib.dumps(agent), ("launchctl", "bootstrap", self._domain, str(self.path)))

    def uninstall(self) -> None:
        self._stop()
        super().uninstall()


class WindowsRun:
    """Windows starts it and keeps no track of it, so the daemon leaves its process id in a file."""

    _VALUE = (r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run", "/v", "nicofilter")
    _LONGEST_COMMAND = 260

    def __init__(self, home: Path) -> None:
        self._home = home

    def installed(self) -> bool:
        return _run("reg", "query", *self._VALUE, check=False)

    def _stop(self) -> None:
        with suppress(OSError):
            if process := background_process(self._home):
                os.kill(process, signal.SIGTERM)

    def install(self, launch: Launch) -> None:
        command = launch.command(Path(sys.executable).with_name("pythonw.exe"))  # It opens no window.
        if len(line := subprocess.list2cmdline(command)) > self._LONGEST_COMMAND:
            raise NicofilterError(
                f"Windows starts no command of over {self._LONGEST_COMMAND} characters at login: "
                f"{line}. Move those folders to shorter paths."
            )
        _run("reg", "add", *self._VALUE, "/t", "REG_SZ", "/d", line, "/f")
        self._stop()
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def uninstall(self) -> None:
        _run("reg", "delete", *self._VALUE, "/f")
        self._stop()


def login_item(home: Path) -> LoginItem:
    if sys.platform == "win32":
        return WindowsRun(home)
    return Launchd() if sys.platform == "darwin" else Systemd()
