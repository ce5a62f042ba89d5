"""A Chromium with the extension loaded, and the things that a viewer does in it."""

import shutil
import time
from pathlib import Path

from playwright.sync_api import expect

EXTENSION = Path(__file__).parents[2] / "extension"
PATIENCE_MS = 20_000


def until(page, condition):
    """Wait for a condition that Playwright cannot watch. The page's routes are served meanwhile."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        page.wait_for_timeout(50)
    return result


def confirm_hide(page):
    """Confirm the open "hide similar" dialog, and wait until the click is saved."""
    page.get_by_role("dialog").get_by_role("button", name="Hide", exact=True).click()
    expect(page.get_by_text("Similar comments are now hidden")).to_be_visible()


class Viewer:
    def __init__(self, playwright, folder, profile, *, locale="en-US", arguments=()):
        self.context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            locale=locale,
            args=[f"--load-extension={folder}", "--disable-gpu", *arguments],
            ignore_default_args=["--disable-extensions"],
        )
        self.context.set_default_timeout(PATIENCE_MS)
        # The extension opens its options page on install. It stays open, as the tests' way in.
        self.console = until(
            self.context.pages[0],
            lambda: next((page for page in self.context.pages if "/options.html" in page.url), None),
        )
        self.origin = self.console.url.partition("/options.html")[0]
        self.console.goto(f"{self.origin}/manifest.json")
        self.reset()

    def call(self, type_, **fields):
        """Send the background a message, as the extension's own pages do."""
        return self.console.evaluate("m => chrome.runtime.sendMessage(m)", {"type": type_, **fields})

    def pair(self, daemon):
        self.call("set_port", port=daemon.port)
        assert "reply" in self.call("pair", code=daemon.code())

    def reset(self):
        for page in self.context.pages:
            if page != self.console:
                page.close()
        self.context.unroute_all(behavior="ignoreErrors")
        self.console.evaluate("chrome.storage.local.remove(['token', 'blueskyFollows'])")

    def open(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def options(self, section=""):
        return self.open(f"{self.origin}/options.html#{section}")

    def popup(self, page):
        """The popup as it opens over `page`. It lives in a tab, since a test cannot reach the toolbar."""
        popup = self.context.new_page()
        page.bring_to_front()
        popup.goto(f"{self.origin}/popup.html")
        popup.locator("main").wait_for(state="attached")  # It has now noted which tab it is over.
        popup.bring_to_front()
        return popup

    def badge(self, page):
        page.bring_to_front()
        return self.console.evaluate("""async () => {
            const [tab] = await chrome.tabs.query({active: true, lastFocusedWindow: true});
            return chrome.action.getBadgeText({tabId: tab.id});
        }""")
