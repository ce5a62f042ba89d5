"""Fixtures that put the built extension in a real Chromium, beside a real daemon."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from .niconico import Niconico
from .viewer import EXTENSION, PATIENCE_MS, Viewer

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def built(tmp_path_factory):
    """The folder that holds `chromium/` and `firefox/`, exactly as they ship."""
    out = tmp_path_factory.mktemp("built")
    subprocess.run([shutil.which("npm"), "run", "--silent", "build", "--", out], cwd=EXTENSION, check=True)
    return out


@pytest.fixture(scope="package")
def unlocked(built, tmp_path_factory):
    """The same, with sites granted and shadow roots open: a test cannot pass a prompt or a closed root."""
    out = shutil.copytree(built, tmp_path_factory.mktemp("unlocked"), dirs_exist_ok=True)
    for path in out.glob("*/manifest.json"):
        manifest = json.loads(path.read_bytes())
        manifest["host_permissions"] += manifest.pop("optional_host_permissions")
        path.write_text(json.dumps(manifest), "utf-8")
    for path in out.glob("*/sites/*.js"):
        path.write_bytes(path.read_bytes().replace(b'mode:"closed"', b'mode:"open"'))
    return out


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def chromium(playwright, unlocked, tmp_path_factory):
    viewer = Viewer(playwright, unlocked / "chromium", tmp_path_factory.mktemp("profile"))
    yield viewer
    viewer.context.close()


@pytest.fixture
def stranger(chromium):
    """The shared browser, with no tab, route or token left from another test."""
    yield chromium
    chromium.reset()


@pytest.fixture
def viewer(stranger, daemon):
    """The shared browser, paired with this test's daemon."""
    stranger.pair(daemon)
    return stranger


@pytest.fixture
def new_viewer(playwright, built, tmp_path_factory):
    """Start another browser, on the extension as it ships."""
    viewers = []

    def start(folder=built / "chromium", profile=None, **options):
        viewers.append(Viewer(playwright, folder, profile or tmp_path_factory.mktemp("profile"), **options))
        return viewers[-1]

    yield start
    for started in viewers:
        started.context.close()


@pytest.fixture
def any_topic(client):
    """Switch off-topic off, so that a harmless comment shows until the test hides it, whatever the model."""
    client.ask("settings", set={"off_topic": 0})


@pytest.fixture
def niconico(viewer):
    return Niconico(viewer.context)
