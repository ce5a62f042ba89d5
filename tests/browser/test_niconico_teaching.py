"""Clicks on a Niconico video, and what they do to the picture."""

import pytest
from playwright.sync_api import expect

from .niconico import choose, comment, received
from .viewer import confirm_hide, until

pytestmark = pytest.mark.usefixtures("any_topic")

PEST = "わこつです常連の田中です"
RESPELT = "ワコツデス常連ノ田中デス"

# The left edge of what is drawn in one colour, on whichever canvas the viewer sees.
INK = """(canvases, colour) => {
    const seen = canvases.filter(c => c.checkVisibility() && getComputedStyle(c).clipPath === "none");
    if (seen.length > 1) throw new Error("two canvases show");
    if (!seen.length) return null;
    const { data } = seen[0].getContext("2d").getImageData(0, 0, 1920, 1080);
    const pixel = { red: 0xff0000ff, green: 0xff00ff00 }[colour];
    let left = Infinity;
    new Uint32Array(data.buffer).forEach((v, at) => v === pixel && (left = Math.min(left, at % 1920)));
    return left === Infinity ? null : { left };
}"""


def ink(page, colour):
    return page.locator("canvas").evaluate_all(INK, colour)


def red_and_green(niconico, *more, **details):
    page = niconico.play(
        comment(PEST, commands=["red"]), comment("かわいい", commands=["green"]), *more, **details
    )
    until(page, lambda: ink(page, "red") and ink(page, "green"))
    return page


def seek(page, seconds):
    page.evaluate("seconds => video.currentTime = seconds", seconds)


def test_hide_and_undo_change_the_picture_with_no_reload(viewer, niconico):
    page = red_and_green(niconico)
    page.evaluate("window.untouched = true")

    choose(page, PEST)
    confirm_hide(page)
    until(page, lambda: ink(page, "green") and not ink(page, "red"))
    until(page, lambda: viewer.badge(page) == "1")

    page.get_by_role("button", name="Undo").click()
    until(page, lambda: ink(page, "red") and viewer.badge(page) == "")
    assert page.evaluate("untouched")


def test_a_click_holds_after_the_daemon_is_killed(daemon, niconico):
    page = niconico.play(PEST, RESPELT, "草")
    choose(page, PEST)
    confirm_hide(page)
    daemon.restart()
    assert received(niconico.open()) == ["草"]


def test_the_dialog_previews_and_saves_width_and_scope(client, niconico):
    page = niconico.play(PEST, PEST, RESPELT, "草")
    page.locator('[data-index="0"]').click()
    page.locator(".z_dropdown").get_by_role("button", name="Hide similar").click()

    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Narrower").check()
    dialog.get_by_label("This video").check()
    expect(dialog.get_by_role("status")).to_have_text("3 more comments on this page would go")
    expect(dialog.get_by_role("listitem")).to_have_text([f"{PEST} ×2", RESPELT])
    assert client.ask("clicks")["clicks"] == []

    confirm_hide(page)
    [click] = client.ask("clicks")["clicks"]
    assert (click["text"], click["width"], click["scope"], click["page"]) == (PEST, "narrow", "page", "sm1")


def test_our_drawing_follows_the_player(client, niconico):
    page = red_and_green(niconico, comment("きれい", 60_000, commands=["red"]))
    client.click(PEST)  # A change made elsewhere reaches the open page too.
    paused_at = until(page, lambda: not ink(page, "red") and ink(page, "green"))

    seek(page, 60)
    until(page, lambda: ink(page, "red") and not ink(page, "green"))
    seek(page, 3)
    until(page, lambda: ink(page, "green") == paused_at and not ink(page, "red"))

    page.evaluate("video.playbackRate = 0.25; video.play()")
    page.wait_for_function("video.currentTime > 3.1 && (video.pause(), true)")
    until(page, lambda: (now := ink(page, "green")) and now["left"] < paused_at["left"])

    page.locator("#toggle").click()
    until(page, lambda: not ink(page, "green"))
    page.locator("#toggle").click()
    until(page, lambda: ink(page, "green"))

    ours, theirs = page.locator("nicofilter-ui canvas"), page.locator('[data-name="comment"] > canvas')
    windowed = ours.bounding_box()
    page.locator("#fullscreen").click()
    until(page, lambda: windowed != ours.bounding_box() == theirs.bounding_box())


def test_our_drawing_keeps_to_the_sites_own_ng_list(client, niconico):
    blocked = [comment("きらいな言葉", commands=["red"]), comment("うむ", commands=["red"], score=-9000)]
    blocked.append(comment("でかい", commands=["BIG", "red"]))
    ng = [{"type": "word", "source": "きらいな"}, {"type": "command", "source": "red big"}]
    page = red_and_green(niconico, *blocked, ng=ng)
    client.click(PEST)
    until(page, lambda: ink(page, "green") and not ink(page, "red"))


def test_pointing_at_a_flying_comment(client, niconico):
    page = red_and_green(niconico)
    page.get_by_role("button", name="Pick a comment").click()
    expect(page.get_by_role("button", name="Hide similar:")).to_have_count(2)

    picture = page.locator("nicofilter-ui canvas").bounding_box()
    x = picture["x"] + (ink(page, "red")["left"] + 20) * picture["width"] / 1920
    page.mouse.click(x, picture["y"] + 20)
    confirm_hide(page)
    assert [click["text"] for click in client.ask("clicks")["clicks"]] == [PEST]
    until(page, lambda: ink(page, "green") and not ink(page, "red"))


def test_picking_works_on_a_video_that_was_paused_before_it_went_fullscreen(niconico):
    page = red_and_green(niconico)
    pick = page.get_by_role("button", name="Pick a comment")
    expect(pick).to_be_visible()
    page.locator("#fullscreen").click()
    page.wait_for_function("document.fullscreenElement")
    pick.click()
    expect(page.get_by_role("button", name="Hide similar:")).to_have_count(2)


def test_a_reload_is_offered_when_our_drawing_cannot_start(client, niconico):
    unreadable = comment("草", 500_000, postedAt={"toString": None})
    page = red_and_green(niconico, unreadable)
    client.click(PEST)
    expect(page.get_by_role("button", name="Reload from here")).to_be_visible()
    assert page.locator("canvas").count() == 1
    assert ink(page, "green")


def test_an_unexpected_player_gets_a_reload_that_keeps_the_position(niconico):
    niconico.page = niconico.page.replace('data-name="comment"', 'data-name="renamed"')
    page = niconico.play(comment(PEST, 42_000), comment("草", 42_000))
    seek(page, 42.5)
    choose(page, PEST)
    confirm_hide(page)
    with page.expect_navigation(url="**/sm1?from=42"):
        page.get_by_role("button", name="Reload from here").click()
    page.wait_for_function("window.received?.data.threads[0].comments.length === 1")
    assert received(page) == ["草"]


def test_a_click_that_cannot_be_saved_says_so_and_can_be_repeated(daemon, niconico):
    page = niconico.play(PEST, "草")
    choose(page, PEST)
    daemon.kill()
    page.get_by_role("dialog").get_by_role("button", name="Hide", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("The daemon is not running")
    daemon.start()
    confirm_hide(page)
    assert len(daemon.connect().ask("clicks")["clicks"]) == 1
