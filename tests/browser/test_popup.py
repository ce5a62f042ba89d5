"""The popup and the badge: the connection, the dials, and what was hidden."""

import json
import threading

from playwright.sync_api import expect
from websockets.sync.server import serve

from .niconico import received, response
from .viewer import until

ABUSE = "お前みたいなゴミは死ねよ"


def test_each_fault_has_its_own_message_and_remedy(stranger, stopped_daemon):
    def newer_daemon(socket):
        for message in socket:
            reply = {"type": "error", "id": json.loads(message)["id"], "code": "protocol", "message": ""}
            socket.send(json.dumps(reply))

    daemon = stopped_daemon.start()
    daemon.kill()
    stranger.call("set_port", port=daemon.port)
    popup = stranger.popup(stranger.console)
    expect(popup.get_by_role("heading", name="The daemon is not running")).to_be_visible()
    expect(popup.locator("code")).to_have_text("nicofilter serve")

    daemon.start()
    expect(popup.get_by_role("heading", name="This browser is not paired")).to_be_visible()
    expect(popup.locator("code")).to_have_text("nicofilter pair")

    with serve(newer_daemon, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        popup.get_by_text("Use another port").click()
        popup.get_by_label("Port").fill(str(server.socket.getsockname()[1]))
        popup.get_by_role("button", name="Save").click()
        expect(popup.get_by_role("heading", name="The versions do not match")).to_be_visible()
        expect(popup.locator("code")).to_have_text("nicofilter extension")


def test_two_browsers_pair_and_a_refusal_shows_on_the_badge(viewer, new_viewer, daemon, client):
    second = new_viewer(locale="ja-JP")
    assert second.origin != viewer.origin
    second.call("set_port", port=daemon.port)
    popup = second.popup(second.console)
    code = daemon.code()
    for typed in ["0", code.translate(str.maketrans("0123456789", "０１２３４５６７８９"))]:
        assert second.badge(second.console) == "!"
        popup.get_by_label("ペアリングコード").fill(typed)
        popup.get_by_label("ペアリングコード").press("Enter")
        expect(popup.get_by_text("コードが違う" if typed == "0" else "接続済み")).to_be_visible()
    until(popup, lambda: second.badge(second.console) == "")

    [own] = [each for each in second.call("clients")["reply"]["clients"] if each["current"]]
    client.ask("revoke", client=own["id"])
    assert second.call("status")["reply"]["state"] == "unauthorized"
    until(popup, lambda: second.badge(second.console) == "!")
    assert viewer.call("status")["reply"]["state"] == "ready"


def test_each_hide_is_listed_with_its_reason_and_an_undo(viewer, client, niconico):
    markup = "<img src=x>禁句"
    client.ask("save_rule", rule={"kind": "word", "pattern": "禁句"})
    client.click("わこつです常連の田中です")
    page = niconico.play(ABUSE, markup, "ワコツデス常連ノ田中デス", "草")
    popup = viewer.popup(page)
    rows = popup.get_by_role("listitem")
    expect(popup.get_by_text("3 of 4 comments hidden")).to_be_visible()
    expect(rows.filter(has_text=markup)).to_contain_text("matches your rule 「禁句」")
    expect(rows.filter(has_text="ワコツ")).to_contain_text(
        "similar to 「わこつです常連の田中です」, which you hid on"
    )
    expect(rows.filter(has_text=ABUSE)).to_contain_text("Toxic")

    rows.filter(has_text=ABUSE).get_by_role("button", name="Keep").click()
    popup.get_by_role("button", name="Undo the click").click()
    expect(rows).to_have_text([f"Rule{markup} matches your rule 「禁句」Keep"])
    until(page, lambda: viewer.badge(page) == "1")


def test_the_dial_and_the_site_switch_act_on_the_open_page(viewer, client, niconico):
    page = niconico.play(ABUSE, "草")
    popup = viewer.popup(page)
    for dial in ["toxic", "off-topic"]:
        popup.get_by_role("group", name=dial).get_by_label("Off").check()
    expect(popup.get_by_text("0 of 2 comments hidden")).to_be_visible()
    popup.get_by_role("group", name="toxic").get_by_label("4").check()
    expect(popup.get_by_text("1 of 2 comments hidden")).to_be_visible()

    popup.get_by_role("switch", name="Filter on Niconico").uncheck()
    expect(page.get_by_role("button", name="Choose a comment to hide")).to_be_hidden()
    assert received(niconico.open()) == [ABUSE, "草"]
    sites = client.ask("settings")["settings"]["sites"]
    assert sites == {"niconico": {"enabled": False, "toxicity": 4, "off_topic": 0}}


def test_it_says_when_it_found_no_comments(viewer, niconico):
    niconico.add("sm2", response("sm2", owner=["ご視聴ありがとうございます"], main=[]))
    without_comments = niconico.open("sm2")
    niconico.page = niconico.page.replace("/v1/threads", "/v2/comments")
    renamed = niconico.play(ABUSE)
    expect(viewer.popup(renamed).get_by_text("Found no comments")).to_be_visible()

    popup = viewer.popup(without_comments)
    expect(popup.get_by_text("Filter on Niconico")).to_be_visible()
    expect(popup.get_by_text("Found no comments")).to_be_hidden()


def test_the_sites_ng_list_is_imported_on_request(viewer, client, niconico):
    ng = [{"type": "word", "source": "禁句"}, {"type": "id", "source": "nvc:pest"}]
    popup = viewer.popup(niconico.play("禁句です", "草", ng=ng))
    assert client.ask("rules")["rules"] == []
    popup.get_by_role("button", name="Import my Niconico NG list").click()
    expect(popup.get_by_role("status")).to_have_text("Imported 2 rules")
    expect(popup.get_by_text("1 of 2 comments hidden")).to_be_visible()
