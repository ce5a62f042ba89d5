"""The Firefox build, in a real Firefox."""

import time

import psutil
import pytest

from ..niconico import Niconico, choose, comment, response
from ..test_niconico_teaching import INK, PEST
from ..viewer import confirm_hide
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


def peers(daemon):
    connections = psutil.Process(daemon.process.pid).net_connections()
    return {each.raddr for each in connections if each.status == psutil.CONN_ESTABLISHED}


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


@pytest.mark.usefixtures("any_topic")
def test_after_an_idle_minute_and_a_restart_both_browsers_filter_and_save_a_click_once(
    firefox, viewer, daemon, web
):
    """One test, so that the two browsers share the minute."""
    in_chromium = Niconico(viewer.context).play(PEST, "草")
    not_firefox = peers(daemon)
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
    wait(lambda: peers(daemon) <= not_firefox, IDLE_S)
    # A debugger keeps Chromium's worker alive, so stop it as the browser would have.
    devtools = viewer.context.new_cdp_session(in_chromium)
    devtools.send("ServiceWorker.enable")
    devtools.send("ServiceWorker.stopAllWorkers")
    client = daemon.restart().connect()

    choose(in_chromium, PEST)
    confirm_hide(in_chromium)
    assert [click["text"] for click in client.ask("clicks")["clicks"]] == [PEST]

    video.evaluate("load({data: {response: watch}})")
    assert video.evaluate(RECEIVED) == [NAG, "かわいい"]
    post.activate()
    post.point(NAG)
    post.click("Hide similar")
    post.click("Hide", "dialog button")
    wait(lambda: post.shows("Hidden: Similar"))
    assert [click["text"] for click in client.ask("clicks")["clicks"]] == [NAG, PEST]
    post.click("Undo")
    wait(lambda: post.shows(NAG))

    video.activate()
    wait(lambda: ink(video, "red"))
    video.click("Choose a comment to hide")
    video.click("Hide similar")
    video.click("Hide", "dialog button")
    wait(lambda: ink(video, "green") and not ink(video, "red"))
