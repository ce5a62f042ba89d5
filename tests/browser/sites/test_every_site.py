"""What holds on every site, in a real Chromium with a real daemon."""

import signal

import pytest
from playwright.sync_api import expect

from .actions import ABUSE, KIND, ban, comment, expect_shown, hide_similar, lines, logged
from .danmaku import Bilibili, Nicolive
from .mocks import TITLE, VIEWER, Bluesky, Said, X, Yahoo, YouTube, YouTubeChat

SITES = [X, Yahoo, YouTube, YouTubeChat, Bluesky, Nicolive, Bilibili]
NAG = "ここで一句詠みます"
# Notes how long after the page began that the abuse was first drawn.
WATCH_FOR_ABUSE = f"""(function look() {{
    const seen = [...document.querySelectorAll("p, span")].some(element =>
        element.textContent === "{ABUSE}" && element.checkVisibility({{visibilityProperty: true}}));
    if (seen) window.drawnAt = performance.now();
    else requestAnimationFrame(look);
}})()"""


@pytest.mark.parametrize("mock", SITES)
def test_hide_then_hide_similar_then_undo_all_act_with_no_reload(viewer, client, web, mock):
    site = mock(web)
    frame = site.open(viewer, KIND[0], ABUSE, NAG, "ここで一句詠みマス", KIND[1])
    frame.evaluate("window.sameDocument = true")
    expect_shown(frame, *KIND, NAG)
    if not site.drops:
        expect(lines(frame, "Toxic")).to_have_count(1)
    expect(comment(frame, ABUSE)).to_be_hidden()
    assert [(hide["site"], hide["title"]) for hide in logged(frame, client)] == [(site.id, TITLE)]

    hide_similar(frame, NAG)
    expect(comment(frame, NAG)).to_be_hidden()
    expect(comment(frame, "詠みマス")).to_be_hidden()
    expect_shown(frame, *KIND)

    frame.get_by_role("button", name="Undo").click()
    expect_shown(frame, NAG, "詠みマス")
    assert client.ask("clicks")["clicks"] == []
    assert frame.evaluate("sameDocument")


def test_comments_that_arrive_late_are_filtered_too(viewer, client, web):
    ban(client)
    for mock in SITES:
        site = mock(web)
        frame = site.open(viewer, KIND[0])
        expect_shown(frame, KIND[0])
        site.load(frame, "これは禁句", KIND[1])
        expect_shown(frame, *KIND)
        expect(comment(frame, "禁句")).to_be_hidden()
        frame.page.close()


def test_everything_shows_when_the_daemon_is_down(viewer, daemon, web):
    daemon.kill()
    for mock in SITES:
        frame = mock(web).open(viewer, ABUSE, *KIND)
        expect_shown(frame, ABUSE, *KIND)
        frame.page.close()


def test_a_comment_is_not_drawn_before_its_verdict_and_shows_by_the_deadline(viewer, daemon, web):
    for mock in SITES:
        site = mock(web)
        site.markup += f"<script>{WATCH_FOR_ABUSE}</script>"
        daemon.process.send_signal(signal.SIGSTOP)
        frame = site.open(viewer, ABUSE)
        assert frame.wait_for_function("window.drawnAt").json_value() > 1900, mock
        daemon.process.send_signal(signal.SIGCONT)
        expect(comment(frame, ABUSE)).to_be_hidden()
        frame.page.close()


def test_the_viewers_own_comments_stay(viewer, client, web):
    ban(client)
    for mock in [X, YouTube, Bluesky, Nicolive, Bilibili]:
        site = mock(web)
        frame = site.visit(viewer)
        frame.evaluate(f"() => {{ {site.sign_in} }}")
        site.load(frame, "他人の禁句", Said("自分の禁句", VIEWER))
        expect_shown(frame, "自分の禁句")
        expect(comment(frame, "他人の禁句")).to_be_hidden()
        frame.page.close()


RENAMED = {
    X: ('"tweet"', '"post"'),
    YouTube: ("ytd-comment-view-model", "ytd-remark"),
    YouTubeChat: ("yt-live-chat-text-message-renderer", "yt-chat-line"),
    Bluesky: ("postThreadItem", "threadRow"),
    Nicolive: ("data/segment", "data/piece"),
    Bilibili: ("seg.so", "piece.so"),
}


def test_the_popup_says_when_a_changed_site_gives_no_comments(viewer, web):
    unchanged = X(web).open(viewer, *KIND)
    without_replies = Bluesky(web).open(viewer)
    pages = []
    for mock in SITES:
        site = mock(web)
        site.markup = site.markup.replace(*RENAMED.get(mock, ("", "")))
        site.article = lambda said, module: Yahoo.article(said, "renamed")
        pages.append(site.open(viewer, *KIND).page)
    for page in pages:
        popup = viewer.popup(page)
        expect(popup.get_by_text("Found no comments")).to_be_visible()
        popup.close()
    for frame in (unchanged, without_replies):
        popup = viewer.popup(frame.page)
        expect(popup.get_by_text("Filter on")).to_be_visible()
        expect(popup.get_by_text("Found no comments")).to_be_hidden()
