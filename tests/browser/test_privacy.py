"""What a page's own scripts, and a private window, can and cannot leave behind."""

import json

import pytest
from playwright.sync_api import expect

from .niconico import Niconico, choose, received
from .viewer import confirm_hide

pytestmark = pytest.mark.usefixtures("any_topic")

ABUSE = "お前みたいなゴミは死ねよ"
PEST = "わこつです常連の田中です"

LISTEN = """
    window.heard = [];
    for (const name of ["threads-0", "menu?", "watch", "forged"]) {
        document.addEventListener(`nicofilter:${name}`, event => heard.push(event.detail));
    }
"""
FORGE = """async (message) => {
    for (const topic of ["threads", "watch", "delivered", "menu", "feedback", "clicks", "log"]) {
        for (const detail of [message, JSON.stringify(message), `forged ${JSON.stringify(message)}`]) {
            document.dispatchEvent(new CustomEvent(`nicofilter:${topic}`, { detail }));
        }
    }
    postMessage(message, "*");
}"""


def test_a_page_learns_only_ids_and_cannot_add_feedback(new_viewer, daemon, client):
    client.click(PEST)
    viewer = new_viewer()
    viewer.pair(daemon)
    viewer.context.add_init_script(LISTEN)
    niconico = Niconico(viewer.context)
    page = niconico.play(PEST, "草")
    hidden_id = niconico.threads["sm1"]["data"]["threads"][0]["comments"][0]["id"]

    comment = {"id": "1", "text": "草"}
    page.evaluate(
        FORGE,
        {"type": "feedback", "action": "keep", "page": {"site": "niconico", "id": "sm1"}, "comment": comment},
    )
    page.wait_for_function("heard.includes('[]')")
    replies = {detail for detail in page.evaluate("heard") if "feedback" not in json.dumps(detail)}
    assert replies == {json.dumps([hidden_id]), "[]"}
    assert set(page.locator("nicofilter-ui").evaluate_all("hosts => hosts.map(h => h.shadowRoot)")) == {None}
    assert [click["text"] for click in client.ask("clicks")["clicks"]] == [PEST]


def test_only_a_real_click_confirms(client, niconico):
    page = niconico.play(PEST, "草")
    choose(page, PEST)
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Hide", exact=True).evaluate("button => button.click()")
    dialog.get_by_label("Narrower").check()
    expect(dialog.get_by_role("status")).to_contain_text("1 more comment")
    assert client.ask("clicks")["clicks"] == []


def test_a_private_window_leaves_no_trace(chromium, new_viewer, unlocked, daemon, client, tmp_path):
    allowed = {"extensions": {"settings": {chromium.origin.rpartition("/")[2]: {"incognito": True}}}}
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(allowed), "utf-8")
    viewer = new_viewer(unlocked / "chromium", tmp_path)
    viewer.pair(daemon)

    niconico = Niconico(viewer.context)
    with viewer.context.expect_page() as opened:
        viewer.console.evaluate("chrome.windows.create({incognito: true, url: 'about:blank'})")
    page = niconico.play(ABUSE, PEST, "草", page=opened.value, title="ひみつの動画")
    assert received(page) == [PEST, "草"]
    choose(page, PEST)
    confirm_hide(page)

    [click] = client.ask("clicks")["clicks"]
    assert (click["text"], click["page"], click["title"], click["author"]) == (PEST, None, None, None)
    assert client.ask("log")["hides"] == []
