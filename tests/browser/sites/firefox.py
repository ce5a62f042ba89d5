"""A real Firefox with the extension, driven over WebDriver BiDi. Playwright drives only its own build."""

import itertools
import json
import re
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

from websockets.sync.client import connect

from ..viewer import PATIENCE_MS

ADDON, UUID = "nicofilter@nicofilter.invalid", "5f1c6f0e-3d0b-4a55-9d1e-6f4f6e1b2a10"
START_S = 120
# Finds an element by its text, also inside the extension's shadow roots.
FIND = """function find(text, selector, root = document) {
    for (const element of root.querySelectorAll("*")) {
        const label = element.ariaLabel ?? element.textContent.trim();
        const isSeen = () => element.checkVisibility({visibilityProperty: true});
        if (element.matches(selector) && label.startsWith(text) && isSeen()) return element;
        const inside = element.shadowRoot && find(text, selector, element.shadowRoot);
        if (inside) return inside;
    }
}"""


def preferences(proxy_port):
    """Everything but loopback goes to the mock proxy, and Firefox's own errands are off."""
    return {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxy_port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxy_port,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.http.keep-alive.timeout": 5,
        "network.trr.mode": 5,
        "network.dns.disablePrefetch": True,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "dom.push.connection.enabled": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "browser.newtabpage.enabled": False,
        "intl.accept_languages": "en-US",
        "extensions.webextensions.uuids": json.dumps({ADDON: UUID}),
    }


@contextmanager
def start_firefox(extension, profile, proxy_port):
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});"
        for name, value in preferences(proxy_port).items()
    ]
    (profile / "user.js").write_text("\n".join(lines), "utf-8")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "These tests need Firefox on PATH."
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--remote-allow-system-access"]
    log = profile / "stderr.txt"
    with ExitStack() as stack:
        process = stack.enter_context(
            subprocess.Popen(
                [program, *options, "--profile", profile],
                stdout=subprocess.DEVNULL,
                stderr=stack.enter_context(log.open("wb")),
            )
        )
        stack.callback(process.terminate)
        address = wait(lambda: re.search(rb"listening on (ws://\S+)", log.read_bytes()), START_S)[1].decode()
        socket = connect(f"{address}/session", proxy=None, ping_interval=None, open_timeout=START_S)
        yield Firefox(stack.enter_context(socket), extension)


def wait(condition, seconds=PATIENCE_MS / 1000):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.1)
    return result


class Firefox:
    def __init__(self, socket, extension):
        self._socket = socket
        self._ids = itertools.count(1)
        self.send("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self.send("webExtension.install", extensionData={"type": "path", "path": str(extension)})

    def send(self, method, **params):
        id_ = next(self._ids)
        self._socket.send(json.dumps({"id": id_, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(START_S))).get("id") != id_:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        tab = Tab(self, self.send("browsingContext.create", type="tab")["context"])
        self.send("browsingContext.navigate", context=tab.context, url=url, wait="complete")
        return tab

    def options(self):
        """The options page, which the extension opens on install."""

        def opened():
            tabs = self.send("browsingContext.getTree")["contexts"]
            return next((tab for tab in tabs if "/options.html" in tab["url"]), None)

        return Tab(self, wait(opened, START_S)["context"])


class Tab:
    def __init__(self, firefox, context):
        self.firefox = firefox
        self.context = context

    def _run(self, expression):
        target = {"context": self.context}
        outcome = self.firefox.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def evaluate(self, expression):
        result = self._run(f"(async () => JSON.stringify(await ({expression}) ?? null))()")
        return json.loads(result["value"])

    def _find(self, text, selector):
        return self._run(f"({FIND})({json.dumps(text)}, {json.dumps(selector)})").get("sharedId")

    def shows(self, text, selector="p, span"):
        return self._find(text, selector) is not None

    def point(self, text, selector="p", *presses):
        origin = {"type": "element", "element": {"sharedId": wait(lambda: self._find(text, selector))}}
        moves = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self.firefox.send("input.performActions", context=self.context, actions=[mouse])

    def click(self, text, selector="button"):
        self.point(text, selector, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def activate(self):
        self.firefox.send("browsingContext.activate", context=self.context)

    def close(self):
        self.firefox.send("browsingContext.close", context=self.context)
