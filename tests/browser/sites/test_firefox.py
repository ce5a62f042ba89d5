"""The Firefox build, in a real Firefox."""

import time

import psutil
import pytest

from ..niconico import Niconico, comment, response
from ..test_niconico_teaching import INK
from .actions import ABUSE, KIND
from .firefox import start_firefox, wait
from .mocks import X

NAG = "ここで一句詠みます"
IDLE_S = 60
RECEIVED = "window.received?.data.threads.flatMap(thread => thread.comments.map(c => c.body))"


@pytest.fixture(scope="module")
def firefox(unlocked, proxy, tmp_path_factory):
    with start_firefox(
        unlocked / "firefox", tmp_path_factory.mktemp("firefox"), proxy.server_port
    ) as started:
        yield started


def ink(tab, colour):
    canvases = "[document.querySelector('canvas'), ...[...document.querySelectorAll('nicofilter-ui')]"
    canvases += ".flatMap(host => host.shadowRoot.querySelector('canvas') ?? [])]"
    return tab.evaluate(f"({INK})({canvases}, '{colour}')")


def sockets(daemon):
    return sum(
        each.status == psutil.CONN_ESTABLISHED
        for each in psutil.Process(daemon.process.pid).net_connections()
    )


def pair(firefox, daemon):
    options = firefox.options()
    wait(lambda: options.evaluate("document.readyState") == "complete")
    options.evaluate(f"chrome.runtime.sendMessage({{type: 'set_port', port: {daemon.port}}})")
    outcome = options.evaluate(f"chrome.runtime.sendMessage({{type: 'pair', code: '{daemon.code()}'}})")
    assert "reply" in outcome, outcome
    wait(lambda: options.evaluate("chrome.scripting.getRegisteredContentScripts()"))
    return options


def test_it_connects_without_tls_beside_chromium_and_a_refusal_shows_on_its_badge(
    firefox, viewer, daemon, client
):
    options = pair(firefox, daemon)

    def state():
        return options.evaluate("chrome.runtime.sendMessage({type: 'status'})")["reply"]["state"]

    assert state() == viewer.call("status")["reply"]["state"] == "ready"
    paired = {each["name"]: each["id"] for each in client.ask("clients")["clients"]}
    assert paired.keys() == {"Firefox", "Chrome", "test"}

    client.ask("revoke", client=paired["Firefox"])
    wait(lambda: state() == "unauthorized")
    wait(lambda: options.evaluate("chrome.action.getBadgeText({})") == "!")
    assert viewer.call("status")["reply"]["state"] == "ready"


def test_niconico_and_x_are_filtered_also_after_a_minute_of_idling(firefox, daemon, client, web):
    options = pair(firefox, daemon)
    niconico, x = Niconico(web), X(web)
    niconico.add(
        "sm1",
        response(
            "sm1", main=[ABUSE, comment(NAG, commands=["red"]), comment("かわいい", commands=["green"])]
        ),
    )
    video = firefox.open("https://www.nicovideo.jp/watch/sm1")
    assert wait(lambda: video.evaluate(RECEIVED)) == [NAG, "かわいい"]
    post = firefox.open(x.url)
    x.load(post, ABUSE, NAG, KIND[0])
    wait(lambda: post.shows("Hidden: Toxic") and post.shows(KIND[0]))
    assert not post.shows(ABUSE)

    # With no tab of ours in view, nothing keeps the background awake, and Firefox stops it.
    options.close()
    firefox.open("about:blank")
    time.sleep(IDLE_S)
    wait(lambda: sockets(daemon) == 1, IDLE_S)  # Only this test's own is left.

    video.evaluate("load({data: {response: watch}})")
    assert video.evaluate(RECEIVED) == [NAG, "かわいい"]
    post.activate()
    post.point(NAG)
    post.click("Hide similar")
    post.click("Hide", "dialog button")
    wait(lambda: post.shows("Hidden: Similar"))
    assert [click["text"] for click in client.ask("clicks")["clicks"]] == [NAG]
    post.click("Undo")
    wait(lambda: post.shows(NAG))

    video.activate()
    wait(lambda: ink(video, "red"))
    video.click("Choose a comment to hide")
    video.click("Hide similar")
    video.click("Hide", "dialog button")
    wait(lambda: ink(video, "green") and not ink(video, "red"))
