"""`nicofilter doctor`, and the refusal of a bundle from a newer version."""

import json
import shutil
import socket

import pytest

from nicofilter.model.bundle import DEFAULT_BUNDLE


@pytest.fixture
def problems(cli, managers):
    """The failed checks. The port is one that the test holds, so no real daemon's is touched."""
    with socket.create_server(("127.0.0.1", 0)) as taken:

        def run(*options, ok=False):
            printed = cli("doctor", "--json", "--port", taken.getsockname()[1], *options, ok=ok).stdout
            found = map(json.loads, printed.splitlines())
            return {each["check"]: each["message"] for each in found if each["status"] != "ok"}

        yield run


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_a_new_viewer_is_told_what_to_run_and_nothing_is_created(cli, managers, home):
    printed = cli("doctor", "--port", 0, ok=False).stdout
    assert "Not running. Run `nicofilter serve`" in printed
    assert "`nicofilter pair`" in printed
    assert not home.exists()


def test_a_working_set_up_passes_and_each_fault_is_then_named(cli, problems, daemon, home):
    daemon.token()
    cli("extension")
    assert problems(ok=True) == {}
    (home / "extension" / "chromium" / "background.js").write_text("// an earlier release")
    cli("settings", "enabled=off")
    daemon.kill()
    found = problems()
    assert found.keys() == {"daemon", "extension", "database"}
    assert "another program holds port" in found["daemon"]
    assert "enabled=on" in found["database"]


def test_a_damaged_database_is_reported_and_left_alone(problems, home):
    home.mkdir()
    (home / "nicofilter.db").write_bytes(b"not a database" * 100)
    assert "rescues what it can" in problems()["database"]
    assert (home / "nicofilter.db").read_bytes() == b"not a database" * 100


def test_a_missing_device_is_named(problems, monkeypatch):
    monkeypatch.setattr("nicofilter.model.devices.find_spec", lambda name: None)
    assert "--device cpu" in problems("--device", "cuda")["device"]


def test_a_bundle_from_a_newer_version_is_refused_untouched(cli, problems, managers, tmp_path):
    bundle = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")
    (bundle / "manifest.json").write_text('{"format": 2, "name": {"laid out": "another way"}}')
    before = contents(bundle)
    assert "Upgrade nicofilter" in problems("--model", bundle)["bundle"]
    for command in ("serve", "--port", 0), ("filter", "-"), ("service", "install", "--port", 0):
        refusal = cli(*command, "--model", bundle, input="草", ok=False).stderr
        assert "newer than this nicofilter" in refusal
        assert len(refusal.splitlines()) == 1
    assert contents(bundle) == before
    assert not managers.calls
