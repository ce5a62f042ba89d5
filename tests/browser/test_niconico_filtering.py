"""What reaches Niconico's player."""

import json
import signal

import pytest
from playwright.sync_api import expect

from .niconico import THREAD_KEY, comment, received, response
from .viewer import until

ABUSE = "お前みたいなゴミは死ねよ"
OFF_TOPIC = "自民党は増税ばかりだから次の選挙で政権交代させろ"
REACTIONS = ["かわいい", "888888", "草", "ここすき", "作画きれいだなあ"]

WRAP_FETCH = """{
    const inner = window.fetch;
    window.fetch = async (input, init) => {
        const response = await inner(new Request(input, init));
        return new Response(await response.text(), response);
    };
}"""


def test_abuse_and_off_topic_never_reach_the_player(viewer, niconico):
    page = niconico.play(*REACTIONS[:2], ABUSE, *REACTIONS[2:], OFF_TOPIC)
    assert received(page) == REACTIONS
    until(page, lambda: viewer.badge(page) == "2")


def test_art_scripts_and_own_comments_pass_unchanged_and_in_order(client, niconico):
    client.ask("save_rule", rule={"kind": "word", "pattern": "禁句"})
    layers = ["\u3000█▀█\n\u2003█▄█\t\n\u00a0▀ ▀\n\n", "◢■◣\n■\u200b■■\n◥■◤\n\u3000"] * 3
    art = [comment(layer, userId="nvc:artist", commands=["ue", "big", "full", "ender"]) for layer in layers]
    banned = comment("禁句です")
    body = response(
        "sm1",
        owner=["@置換 禁句 ＊＊", ABUSE],
        main=[comment("後の方", 90_000), *art, banned, comment("自分の禁句", isMyPost=True), "最初の方"],
    )
    niconico.add("sm1", body)
    got = niconico.open().evaluate("received")
    body["data"]["threads"][1]["comments"].remove(banned)
    assert got == body


def test_unknown_forks_and_fields_are_preserved(niconico):
    body = response("sm1", main=[comment("草", sparkle={"level": 2}), ABUSE], hologram=[ABUSE])
    body["data"]["voltageZone"] = {"heatmap": [0.5, 1]}
    niconico.add("sm1", body)
    got = niconico.open().evaluate("received")
    del body["data"]["threads"][0]["comments"][1]
    assert got == body


@pytest.mark.usefixtures("any_topic")
def test_odd_comments_do_not_spoil_their_thread(niconico):
    far = 500_000  # Beyond what the mock player draws: it is stricter than the extension.
    odd = [comment("", far), comment("a\0b", far), comment("草", far + 0.5, score=None, commands=None)]
    page = niconico.play(*odd, comment(None, far), ABUSE)
    assert received(page) == ["", "a\0b", "草", None]


@pytest.mark.parametrize("status", [200, 400])
def test_an_error_body_passes_untouched(niconico, status):
    body = {"meta": {"status": status, "errorCode": "EXPIRED_TOKEN"}}
    niconico.add("sm1", body)
    assert niconico.open().evaluate("received") == body


@pytest.mark.parametrize("shape", ["current", "previous"])
def test_the_topic_comes_from_either_shape_of_watch_data(client, niconico, shape):
    client.ask("save_rule", rule={"kind": "word", "pattern": "禁句", "tags": ["魔法"], "uploaders": ["77"]})
    page = niconico.play("禁句", "草", title="魔法の旅", tags=["魔法"], shape=shape)
    assert received(page) == ["草"]
    assert [(hide["page"], hide["title"]) for hide in client.ask("log")["hides"]] == [("sm1", "魔法の旅")]


def test_comments_are_filtered_when_the_watch_data_is_unreadable(niconico):
    niconico.add("sm1", response("sm1", main=[ABUSE, "草"]))
    data = niconico.watch["sm1"]["data"]["response"]["$watchV4"]["data"]
    niconico.watch["sm1"] = {"data": {"response": {}, "v5": data}}
    niconico.page = niconico.page.replace("load(embedded)", "load({data: {response: embedded.data.v5}})")
    assert received(niconico.open()) == ["草"]


@pytest.mark.usefixtures("any_topic")
def test_in_app_navigation_uses_the_new_topic_and_drops_late_verdicts(viewer, daemon, client, niconico):
    client.ask("save_rule", rule={"kind": "word", "pattern": "ネタバレ", "tags": ["推理"]})
    client.ask("save_rule", rule={"kind": "word", "pattern": "飯テロ", "tags": ["料理"]})
    niconico.add("sm1", response("sm1", main=["ネタバレ注意", "ネタバレだ", "飯テロ"]), tags=["推理"])
    niconico.add("sm2", response("sm2", main=["ネタバレ注意", "飯テロ"]), tags=["料理"], genre="cooking")
    niconico.add("sm3", response("sm3", main=["草"]))
    page = niconico.open("sm3")

    daemon.process.send_signal(signal.SIGSTOP)
    page.evaluate("go('sm1')")
    with page.expect_response("**/v1/threads*"):
        page.evaluate("void go('sm2')")
    daemon.process.send_signal(signal.SIGCONT)

    page.wait_for_function("window.received")
    assert received(page) == ["ネタバレ注意"]
    expect(viewer.popup(page).get_by_text("1 of 2 comments hidden")).to_be_visible()
    assert viewer.badge(page) == "1"


def test_comments_that_load_later_are_filtered_too(niconico):
    page = niconico.play("草")
    niconico.add("sm1", response("sm1", main=["草", ABUSE, "かわいい"]))
    page.evaluate("load({data: {response: watch}})")
    assert received(page) == ["草", "かわいい"]


def test_another_wrapper_of_fetch_after_ours(niconico):
    niconico.page = niconico.page.replace("<script>", f"<script>{WRAP_FETCH}")
    assert received(niconico.play(ABUSE, "草")) == ["草"]


def test_another_wrapper_of_fetch_before_ours(viewer, niconico):
    niconico.add("sm1", response("sm1", main=[ABUSE, "草"]))
    page = viewer.context.new_page()
    # An init script runs before any extension's, while `fetch` still has its native name.
    page.add_init_script(f"window.wasFirst = String(fetch).includes('fetch'); {WRAP_FETCH}")
    page.goto("https://www.nicovideo.jp/watch/sm1")
    page.wait_for_function("window.received")
    assert page.evaluate("wasFirst")
    assert received(page) == ["草"]


def test_every_comment_shows_when_the_daemon_is_stopped(viewer, daemon, niconico):
    daemon.kill()
    page = niconico.play(ABUSE, "草")
    assert received(page) == [ABUSE, "草"]
    until(page, lambda: viewer.badge(page) == "!")


def test_the_player_gets_its_comments_when_the_daemon_never_answers(daemon, niconico):
    daemon.process.send_signal(signal.SIGSTOP)
    assert received(niconico.play(ABUSE, "草")) == [ABUSE, "草"]


def test_a_video_that_was_previewed_gets_its_own_comments(viewer, client, niconico):
    client.ask("save_rule", rule={"kind": "word", "pattern": "禁句", "tags": ["魔法"]})
    niconico.add("sm2", response("sm2", main=["禁句", "草"]), tags=["魔法"])
    page = niconico.play("かわいい")
    # A preview has no watch data. The page itself may load its comments before the address changes.
    page.evaluate(
        """async previewed => {
            await fetchComments(previewed);
            await load(await (await fetch("/watch/sm2?responseType=json")).json());
            history.pushState(null, "", "/watch/sm2");
        }""",
        niconico.watch["sm2"]["data"]["response"]["$watchV4"]["data"],
    )
    assert received(page) == ["草"]
    expect(viewer.popup(page).get_by_text("1 of 2 comments hidden")).to_be_visible()


def test_no_thread_key_reaches_the_daemon(daemon, client, niconico):
    client.ask("settings", set={"save_threads": True})
    niconico.play(ABUSE, "草")
    until(niconico.context.pages[0], lambda: client.ask("log")["hides"])
    stored = b"".join(path.read_bytes() for path in daemon.home.rglob("*") if path.is_file())
    assert "草".encode() in stored or json.dumps("草").encode() in stored
    assert THREAD_KEY.encode() not in stored
