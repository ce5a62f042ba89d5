"""The DOM hider, and what is particular to each site that lists replies."""

import signal
import time
from itertools import pairwise

from playwright.sync_api import expect

from nicofilter.store import Store

from ..viewer import until
from .actions import ABUSE, KIND, ban, comment, expect_shown, lines, logged
from .mocks import POSTER, Bluesky, Said, X, Yahoo, YouTube, YouTubeChat


def edges(daemon, site):
    with Store(daemon.home) as store:
        return set(store.db.run("SELECT account, followed FROM follows WHERE site = ?", site))


def test_a_collapsed_reply_can_be_shown_and_kept_and_outlasts_its_cell(viewer, client, web):
    ban(client)
    frame = X(web).open(viewer, "禁句その一", "禁句その二", KIND[0])
    expect(lines(frame, "Rule")).to_have_count(2)
    assert frame.locator("article").nth(1).bounding_box()["height"] < 40

    frame.get_by_role("button", name="Show").first.evaluate("button => button.click()")
    frame.get_by_role("button", name="Show").last.click()
    expect_shown(frame, "禁句その二")
    assert frame.evaluate("window.opened") is None
    frame.evaluate("redraw()")
    expect(lines(frame)).to_have_count(1)
    expect(comment(frame, "禁句その一")).to_be_hidden()

    frame.locator("article", has_text="禁句その二").focus()
    frame.get_by_role("button", name="Keep").press("Enter")
    expect(frame.get_by_text("This comment will stay")).to_be_visible()
    assert [(click["action"], click["text"]) for click in client.ask("clicks")["clicks"]] == [
        ("keep", "禁句その二")
    ]

    # The site's composer changes the address, and leaves the replies in view behind it.
    frame.evaluate("history.pushState(null, '', '/compose/post')")
    expect(lines(frame)).to_have_count(1)
    frame.evaluate("history.back()")
    frame.wait_for_url(X.url)

    client.ask("settings", set={"sites": {"x": {"enabled": False}}})
    expect_shown(frame, "禁句その一")
    expect(frame.locator("[data-nicofilter]")).to_have_count(0)
    client.ask("settings", set={"sites": {"x": {"enabled": True}}})
    expect(lines(frame)).to_have_count(1)


def test_x_spares_friends_and_reads_follow_lists_only_as_they_are_browsed(viewer, daemon, client, web):
    ban(client)
    site = X(web)
    unrelated = {"item": X.content(Said("おすすめの禁句"))}
    site.extra_entries = [{"entryId": "tweetdetailrelatedtweets-100", "content": {"items": [unrelated]}}]
    frame = site.open(viewer, "他人の禁句", Said("友人の禁句", followed=True), Said("投稿者の禁句", POSTER))
    expect_shown(frame, "友人の禁句", "投稿者の禁句", "おすすめの禁句")
    expect(lines(frame)).to_have_count(1)

    asked = []
    users = [{"rest_id": "5"}, {"__typename": "UserUnavailable"}, {"rest_id": "6"}]
    entries = [
        {"entryId": "user-0", "content": {"itemContent": {"user_results": {"result": u}}}} for u in users
    ]
    timeline = {"instructions": [{"type": "TimelineAddEntries", "entries": entries}]}

    def serve(route):
        asked.append(route.path)
        route.fulfill(json={"data": {"user": {"result": {"timeline": {"timeline": timeline}}}}})

    web.route("https://x.com/i/api/graphql/*/Following?*", serve)
    frame.evaluate("graphql('Following', {userId: 'me'})")
    frame.evaluate("graphql('Following', {userId: '4'})")
    assert until(frame, lambda: edges(daemon, "x")) == {("4", "5"), ("4", "6")}
    assert len(asked) == 2


def test_youtube_follows_recycled_elements_into_the_next_video(viewer, daemon, client, web):
    ban(client, "猫の禁句", videos=["video1"])
    ban(client, "料理の禁句", tags=["レシピ"], uploaders=["UC9"])
    player = {
        "videoDetails": {
            "videoId": "video2",
            "title": "肉じゃが",
            "channelId": "UC9",
            "keywords": ["レシピ"],
        },
        "microformat": {"playerMicroformatRenderer": {"category": "Howto & Style"}},
    }
    web.route("https://www.youtube.com/youtubei/v1/player", lambda route: route.fulfill(json=player))
    site = YouTube(web)
    frame = site.open(viewer, "猫の禁句", "料理の禁句")
    expect(lines(frame)).to_have_count(1)
    expect_shown(frame, "料理の禁句")

    frame.evaluate("go('video2')")
    expect(comment(frame, "猫の禁句")).to_be_hidden()
    site.say(["猫の禁句ふたたび", "料理の禁句ふたたび"])
    daemon.process.send_signal(signal.SIGSTOP)
    was_drawn = frame.evaluate("""async () => {
        await load(0);
        await new Promise(requestAnimationFrame);
        return document.querySelectorAll("#content-text")[1].checkVisibility({visibilityProperty: true});
    }""")
    daemon.process.send_signal(signal.SIGCONT)
    assert not was_drawn
    expect_shown(frame, "猫の禁句ふたたび")
    expect(lines(frame)).to_have_count(1)
    expect(comment(frame, "料理の禁句")).to_be_hidden()
    until(frame, lambda: client.ask("log")["hides"][0]["title"] == "肉じゃが")


def test_youtube_knows_the_tags_and_channel_of_the_video_that_it_loads_with(viewer, client, web):
    ban(client, tags=["猫"], uploaders=["UC9"])
    site = YouTube(web)
    details = "{videoId: 'video1', channelId: 'UC9', keywords: ['猫']}"
    site.markup += f"<script>var ytInitialPlayerResponse = {{videoDetails: {details}}}</script>"
    expect(lines(site.open(viewer, "これは禁句"), "Rule")).to_have_count(1)


def test_a_chat_line_that_outlasts_our_memory_stays_hidden_and_can_be_shown(viewer, client, web):
    ban(client)
    site = YouTubeChat(web)
    frame = site.open(viewer, "これは禁句")
    until(frame, lambda: viewer.badge(frame.page) == "1")
    # While the viewer has scrolled back, the site receives messages and draws none.
    site.say(["草"] * 2000)
    frame.evaluate("post('/youtubei/v1/live_chat/get_live_chat').then(() => {})")
    until(frame, lambda: viewer.badge(frame.page) == "")
    expect(comment(frame, "これは禁句")).to_be_hidden()
    frame.get_by_role("button", name="Show").click()
    expect_shown(frame, "これは禁句")


def test_chat_that_came_with_the_page_is_filtered_but_not_what_the_viewer_types(viewer, client, web):
    ban(client)
    frame = YouTubeChat(web).visit(viewer)
    frame.evaluate("show('first', '最初の禁句')")
    expect(lines(frame, "Rule")).to_have_count(1)
    frame.get_by_role("textbox").press_sequentially("自分の禁句")
    frame.get_by_role("textbox").press("Enter")
    expect_shown(frame, "自分の禁句")
    until(frame, lambda: viewer.badge(frame.page) == "1")


def test_yahoo_keeps_experts_and_a_hidden_comments_replies_and_adds_no_children(viewer, client, web):
    ban(client)
    site = Yahoo(web)
    frame = site.open(viewer, "親の禁句<img src=x>")
    site.load(frame, KIND[0], "返信の禁句")
    expect(lines(frame, "Rule")).to_have_count(2)
    expect_shown(frame, KIND[0])
    assert frame.evaluate("document.querySelector('article nicofilter-ui, img')") is None
    until(frame, lambda: len(client.ask("log")["hides"]) == 2)
    assert logged(frame, client)[-1]["comment"]["likes"] == 1203

    site.experts = ["専門家の禁句"]
    frame = site.open(viewer, ABUSE)
    expect(lines(frame)).to_have_count(1)
    expect_shown(frame, "専門家の禁句")


def test_a_pending_reply_shows_even_if_the_script_never_comes_back(viewer, web):
    frame = Yahoo(web).open(viewer)
    frame.evaluate("document.body.append(h('p', {'data-nicofilter': 'pending'}, '取り残された'))")
    expect_shown(frame, "取り残された")


class FollowLists:
    """Bluesky's public API. The first request gets a 429, and one list has an empty page in the middle."""

    def __init__(self, web):
        self.asked = []
        web.route("https://public.api.bsky.app/xrpc/app.bsky.graph.getFollows?*", self.serve)

    def serve(self, route):
        actor, cursor = route.query["actor"], route.query.get("cursor")
        self.asked.append((actor, cursor, time.monotonic(), route.headers["referer"]))
        pages = {
            None: {"follows": [{"did": "did:plc:a"}], "cursor": "2"},
            "2": {"follows": [], "cursor": "3"},
            "3": {"follows": [{"did": "did:plc:b"}]},
        }
        if len(self.asked) == 1:
            route.fulfill(status=429, json={}, headers={"retry-after": "2"})
        elif actor == "did:plc:2":
            route.fulfill(status=400, json={"error": "InvalidRequest", "message": "Actor not found"})
        else:
            route.fulfill(json=pages[cursor])


def test_bluesky_follow_lists_are_opt_in_paged_cached_and_wait_out_a_429(viewer, daemon, client, web):
    ban(client)
    site, lists = Bluesky(web), FollowLists(web)
    replies = [Said("友人の禁句", 1, followed=True), Said("他人の禁句", 2)]
    frame = site.open(viewer, *replies)
    expect(lines(frame)).to_have_count(1)
    expect_shown(frame, "友人の禁句")
    frame.wait_for_timeout(1000)
    assert lists.asked == []
    frame.page.close()

    viewer.console.evaluate("chrome.storage.local.set({blueskyFollows: true})")
    frame = site.open(viewer, *replies)
    until(frame, lambda: len(lists.asked) == 5)
    site.load(frame, Said(KIND[0], 1), Said(KIND[1], 3))
    until(frame, lambda: len(edges(daemon, "bluesky")) == 4)

    actors, cursors, times, referrers = zip(*lists.asked, strict=True)
    assert [actor[-1] for actor in actors] == list("11112333")
    assert cursors == (None, None, "2", "3", None, None, "2", "3")
    assert times[1] - times[0] >= 2
    assert min(after - before for before, after in pairwise(times)) >= 0.25
    assert set(referrers) == {None}
    assert edges(daemon, "bluesky") == {
        (f"did:plc:{who}", f"did:plc:{whom}") for who in "13" for whom in "ab"
    }
