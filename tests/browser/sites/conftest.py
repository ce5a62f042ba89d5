"""Here the browser reaches the mock sites through a real HTTPS proxy, so that bodies can stream."""

import pytest

from ..viewer import Viewer, until
from .web import Web


@pytest.fixture(scope="package")
def proxy():
    with Web() as started:
        yield started


@pytest.fixture
def web(proxy):
    proxy.routes.clear()
    return proxy


@pytest.fixture(scope="package")
def chromium(playwright, unlocked, proxy, tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")
    viewer = Viewer(playwright, unlocked / "chromium", profile, arguments=proxy.chromium_arguments)
    # Adapters are registered after the install, and a page that opens sooner gets none.
    until(viewer.console, lambda: viewer.console.evaluate("chrome.scripting.getRegisteredContentScripts()"))
    yield viewer
    viewer.context.close()
