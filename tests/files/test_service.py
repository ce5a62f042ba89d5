"""`nicofilter service`. The managers are stand-ins, and the daemon that they start is real."""

import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from nicofilter import autostart
from nicofilter.running import running_port


@pytest.fixture
def system(request, managers, monkeypatch):
    monkeypatch.setattr(autostart, "sys", SimpleNamespace(platform=request.param, executable=sys.executable))
    monkeypatch.setattr(autostart.WindowsRun, "_LONGEST_COMMAND", 1000)
    return request.param


def on(*systems):
    return pytest.mark.parametrize("system", systems, indirect=True)


@on("linux", "darwin", "win32")
def test_install_starts_the_daemon_and_uninstall_stops_it(cli, system, managers, tmp_path, monkeypatch):
    home = tmp_path / '設定 100% $x "y"'
    monkeypatch.setenv("NICOFILTER_HOME", str(home))
    printed = cli("service", "install", "--port", 0).stdout
    assert f"running on port {running_port(home)}," in printed
    assert "It starts at login" in cli("doctor", "--port", 0, ok=False).stdout
    if system == "win32":
        assert "pythonw.exe" in managers.registry
        first = managers.process
        cli("service", "install", "--port", 0)
        assert first.wait(60) is not None
        assert managers.process.poll() is None

    cli("service", "uninstall")
    managers.process.wait(60)
    assert running_port(home) is None
    assert (home / "nicofilter.db").exists()
    assert "not set to start" in cli("service", "uninstall").stdout


@pytest.mark.parametrize(
    ("system", "step"), [("linux", "enable"), ("darwin", "bootstrap"), ("win32", "add")], indirect=["system"]
)
def test_a_refusal_by_the_manager_leaves_nothing_installed(cli, system, managers, home, step):
    managers.refuses = step
    assert "failed (Failed to connect)" in cli("service", "install", "--port", 0, ok=False).stderr
    assert not autostart.login_item(home).installed()


@on("linux")
def test_a_daemon_that_cannot_start_says_why(cli, system):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = cli("service", "install", "--port", taken.getsockname()[1], ok=False).stderr
    assert "Could not listen on port" in refusal


@on("linux")
def test_a_daemon_in_a_terminal_is_not_displaced(cli, system, managers, shared_daemon, monkeypatch):
    monkeypatch.setenv("NICOFILTER_HOME", str(shared_daemon.home))
    assert "Ctrl+C" in cli("service", "install", "--port", 0, ok=False).stderr
    assert not managers.calls


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own checker")
def test_systemd_accepts_the_unit(managers, tmp_path):
    managers.start = lambda command: None
    item = autostart.Systemd()
    item.install(autostart.Launch(tmp_path / '設定 100%z $x "y"', ["--port", "0"]))
    checked = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", item.path], capture_output=True, text=True
    )
    assert "nicofilter.service" not in checked.stderr
    assert checked.returncode == 0
