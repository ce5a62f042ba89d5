"""The options page."""

import json
import re

import pytest
from playwright.sync_api import expect

from .viewer import until

pytestmark = pytest.mark.usefixtures("any_topic")

ABUSE = "お前みたいなゴミは死ねよ"
PEST = "わこつです常連の田中です"


def test_history_explains_charts_searches_and_undoes(viewer, client):
    client.click(PEST)
    client.hidden(
        ABUSE, "ワコツデス常連ノ田中デス", "草", page={"site": "niconico", "id": "sm1", "title": "旅の話"}
    )
    until(viewer.console, lambda: client.ask("log")["hides"])
    page = viewer.options()
    chart = page.get_by_role("region", name="The last 30 days")
    expect(chart.get_by_role("img").last).to_have_accessible_name(re.compile(r": 2 hidden$"))
    rows = page.get_by_role("listitem").filter(has_text="旅の話")
    expect(rows.filter(has_text="ワコツ")).to_contain_text(f"similar to 「{PEST}」, which you hid on")

    page.get_by_role("searchbox").fill("ゴミ")
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="Keep").click()
    expect(rows).to_contain_text("Kept")
    assert client.hidden(ABUSE) == {}


def test_a_click_is_edited_and_undone(viewer, client):
    client.click(PEST)
    page = viewer.options("clicks")
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Comment").fill("初見です")
    page.get_by_label("This site").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("listitem")).to_contain_text(re.compile("初見です.*This site"))
    assert client.hidden(PEST, "初見です") == {"初見です": "similar"}

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("No clicks yet")).to_be_visible()


def test_a_rule_is_written_with_the_keyboard_alone(viewer, client):
    page = viewer.options()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    expect(page.get_by_role("navigation")).to_be_visible()
    press("Tab", "Tab", "Tab", "Enter")
    add = page.get_by_role("button", name="Add a rule")
    add.wait_for()
    press(*["Tab"] * 6, "Enter")
    expect(page.get_by_label("Pattern")).to_be_focused()
    press("Shift+Tab", "ArrowRight", "Tab", "(", "Enter")
    expect(page.get_by_role("alert")).to_be_visible()  # The regex is refused, and the form stays.
    page.keyboard.insert_text("ネタ)バレ")
    press("Enter")
    expect(add).to_be_focused()
    assert client.hidden("ネタバレ注意") == {"ネタバレ注意": "rule"}


def test_rules_are_scoped_paused_imported_and_deleted(viewer, client):
    client.ask("save_rule", rule={"kind": "word", "pattern": "禁句", "sites": ["niconico"]})
    page = viewer.options("rules")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Tags").fill("料理、 お菓子")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("listitem")).to_contain_text("Niconico · Tags: 料理, お菓子")
    page.get_by_role("switch").click()
    until(page, lambda: not client.ask("rules")["rules"][0]["enabled"])
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No rules yet")).to_be_visible()

    mico = {"settings": {"manualFilter": "@comment-body\nつまらん\n@end\n@video-title\n宣伝\n@end"}}
    upload = {"name": "mico.json", "mimeType": "text/plain", "buffer": json.dumps(mico).encode("utf-8-sig")}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_role("status")).to_contain_text(re.compile("Imported 1 rule.*宣伝"))


def test_dials_are_set_per_site_and_previewed_on_an_open_page(viewer, client, niconico):
    niconico.play(ABUSE, "草", title="旅の話")
    page = viewer.options("strength")
    expect(page.get_by_role("heading", name="Preview: 旅の話")).to_be_visible()
    expect(page.get_by_role("listitem")).to_contain_text(ABUSE)

    page.get_by_label("Applies to").select_option("niconico")
    for dial in ["toxic", "off-topic"]:
        page.get_by_role("group", name=dial).get_by_label("Off").check()
    expect(page.get_by_role("status")).to_have_text("0 of 2 comments hidden")
    until(page, lambda: not client.hidden(ABUSE))
    assert client.hidden(ABUSE, page={"site": "x", "id": "1"})

    page.get_by_role("button", name="Follow the general setting").click()
    page.get_by_label("Spare comments with").fill("20")
    page.keyboard.press("Tab")
    until(page, lambda: client.ask("settings")["settings"]["spare_likes"] == 20 and client.hidden(ABUSE))

    page.get_by_role("link", name="Sites").click()
    page.get_by_role("switch", name="www.nicovideo.jp").uncheck()
    until(page, lambda: not client.hidden(ABUSE))


def test_export_erase_restore_and_unpair(viewer, client):
    client.click(PEST)
    page = viewer.options("data")
    with page.expect_download() as export:
        page.get_by_role("button", name="Export to a file").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Erase everything").click()
    expect(page.get_by_role("status")).to_have_text("Erased")
    assert client.hidden(PEST) == {}

    page.locator("input[type=file]").set_input_files(export.value.path())
    expect(page.get_by_role("status")).to_have_text("Restored")
    assert client.hidden(PEST) == {PEST: "similar"}

    page.get_by_role("listitem").filter(has_text="this browser").get_by_role("button").click()
    expect(page.get_by_role("heading", name="This browser is not paired")).to_be_visible()
