"""What a viewer sees and does on a page of replies."""

from playwright.sync_api import expect

from ..viewer import confirm_hide, until

ABUSE = "お前みたいなゴミは死ねよ"
KIND = ["雪にびっくりしてる猫かわいい", "肉球が冷たそう"]


def comment(frame, text):
    return frame.locator("p, #message, .comment-text").filter(has_text=text)


def lines(frame, reason=""):
    return frame.get_by_text(f"Hidden: {reason}")


def expect_shown(frame, *texts):
    for text in texts:
        expect(comment(frame, text)).to_be_visible()


def hide_similar(frame, text):
    """Point at a reply and click, or where there is none to point at, use the extension's own list."""
    if frame.locator(".bili-dm").count():
        frame.get_by_role("button", name="Choose a comment to hide").click()
        frame.get_by_role("listitem").filter(has_text=text).get_by_role("button").click()
    else:
        comment(frame, text).hover()
        frame.get_by_role("button", name="Hide similar").click()
    confirm_hide(frame)


def logged(frame, client):
    """The daemon's log, once it has something."""
    return until(frame, lambda: client.ask("log")["hides"])


def ban(client, word="禁句", **fields):
    return client.ask("save_rule", rule={"kind": "word", "pattern": word, **fields})["rule"]
