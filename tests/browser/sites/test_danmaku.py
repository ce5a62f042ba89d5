"""What reaches the players of Niconico Live and Bilibili."""

import threading

from playwright.sync_api import expect

from .actions import ABUSE, KIND, ban, comment, expect_shown, logged
from .danmaku import TOKEN, Bilibili, Nicolive, framed, message
from .mocks import Said


def test_a_live_stream_loses_only_hidden_chat_however_it_is_cut(viewer, daemon, client, web):
    site = Nicolive(web)
    first, second = (framed(site.chunked(Said(text))) for text in (KIND[0], KIND[1] * 9))
    state = framed(message({1: {1: "m1"}, 4: {4: {1: {1: {1: ABUSE}}}}}))
    flushed, unknown = framed(message({5: 0})), framed(message({2: {99: ABUSE}}))
    overflowed = framed(message({1: {1: "m2"}, 2: {20: {1: ABUSE, 8: 7}}}))
    forwarded = framed(message({1: {1: "m3"}, 2: {22: {1: {1: ABUSE, 8: 7}}}}))
    rest = state + framed(site.chunked(Said(ABUSE))) + flushed + overflowed + second + forwarded + unknown
    go_on = threading.Event()

    def pieces():
        yield first + rest[:5]
        go_on.wait(60)
        for start in range(5, len(rest), 37):
            yield rest[start : start + 37]

    site.serve_segment = lambda route: route.fulfill(body=pieces())
    frame = site.visit(viewer)
    frame.evaluate("void (window.done = load())")
    expect_shown(frame, KIND[0])
    go_on.set()
    frame.evaluate("done")
    assert bytes(frame.evaluate("received")) == first + state + flushed + second + unknown

    kept, link = message({1: site.chunked(Said("昔の話"))}), message({2: {1: "https://next.invalid"}})
    packed = message({1: site.chunked(Said(ABUSE))}) + kept + link
    web.route("https://mpn.live.nicovideo.jp/data/backward/v4/*", lambda route: route.fulfill(body=packed))
    assert bytes(frame.evaluate("loadEarlier()")) == kept + link
    logged(frame, client)
    assert not any(TOKEN.encode() in path.read_bytes() for path in daemon.home.rglob("*") if path.is_file())


def test_bilibili_uses_rules_and_floods_but_not_the_model_on_chinese(viewer, client, web):
    client.ask("settings", set={"thin_floods": True})
    rule = ban(client, "剧透")
    site = Bilibili(web)
    rude, flood = Said("你们这些垃圾都是傻子"), [Said("前方高能", number=at) for at in range(1, 7)]
    script = site.element(Said('[0,0,"1-1",4,"剧透"]'), mode=7)
    body = b"".join(map(site.element, [rude, Said("剧透警告"), *flood])) + script + site.COLOURS
    web.route("*/seg.so?*oid=501*", lambda route: route.fulfill(body=body))
    frame = site.open(viewer)
    assert (
        bytes(frame.evaluate("[...received]"))
        == b"".join(map(site.element, [rude, *flood[:3]])) + script + site.COLOURS
    )
    expect(comment(frame, "前方高能").last).to_be_visible()

    # A thumbnail's preview must not take the place of the page's own video.
    site.say(["预览"])
    frame.evaluate("segment(999).then(() => {})")
    frame.evaluate("$('video').currentTime = 83")
    client.ask("delete_rule", rule=rule)
    frame.get_by_role("button", name="Reload from here").click()
    frame.wait_for_url("**?t=83")
