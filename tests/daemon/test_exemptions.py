import pytest

from nicofilter.core import Page
from nicofilter.profile import Click, Rule

EVERYTHING = [Rule(kind="regex", pattern=".")]
ABUSE = "死ねよクズ"
ART = ("ender", "full", "ue", "big")
STRICTEST = {"toxicity": 5, "off_topic": 5, "thin_floods": True}


def layers(*texts, author="artist", commands=ART, at_ms=9000):
    return [{"text": text, "author": author, "commands": commands, "at_ms": at_ms} for text in texts]


PICTURE = layers(
    "███\n█ █\n███", "　◢◣\n◢██◣\n", "\u2003\u2003●\u2003\n\n", "\u2003\n\u2003\n\u2003", "地獄へ落ちろ"
)


@pytest.mark.parametrize(
    "who",
    [
        {"mine": True},
        {"by_uploader": True},
        {"fork": "owner"},
        {"author": "42"},
        {"followed": True},
        {"author": "f"},
    ],
)
def test_the_viewer_the_uploader_and_the_followed_stay_whatever_matches(reasons, who):
    found = reasons(
        {"text": ABUSE} | who,
        {"text": ABUSE},
        page=Page("x", "1", uploader="42"),
        rules=EVERYTHING,
        clicks=[Click(action="hide_similar", text=ABUSE)],
        followed={"x": frozenset({"f"})},
        **STRICTEST,
    )
    assert found == [None, "similar"]


def test_a_follow_on_one_site_spares_nobody_on_another(reasons):
    assert reasons({"text": "やあ", "author": "f"}, rules=EVERYTHING, followed={"x": {"f"}}) == ["rule"]


def test_the_uploaders_scripts_are_untouched(reasons):
    scripts = [{"text": text, "fork": "owner"} for text in ("@置換 死ね 生きろ", "/drawShape(x:0)", "＠逆")]
    assert reasons(*scripts, rules=EVERYTHING, **STRICTEST) == [None] * 3


def test_a_kept_comment_stays_in_any_spelling(reasons):
    keep = [Click(action="keep", text="イラネ")]
    assert reasons("ｲﾗﾈ", "いらね", "他", clicks=keep, rules=EVERYTHING) == [None, None, "rule"]


def test_the_latest_click_on_a_text_decides(reasons):
    hide, keep = Click(action="hide_similar", text="イラネ"), Click(action="keep", text="いらね")
    assert reasons("イラネ", clicks=[hide, keep]) == [None]
    assert reasons("イラネ", clicks=[keep, hide]) == ["similar"]


@pytest.mark.parametrize(("scope", "hidden_on"), [("page", 1), ("site", 2), ("everywhere", 3)])
def test_a_click_reaches_as_far_as_its_scope(reasons, scope, hidden_on):
    clicks = [Click(action="hide_similar", text="イラネ", scope=scope, site="niconico", page="1")]
    pages = Page("niconico", "1"), Page("niconico", "2"), Page("x", "1")
    found = [reasons("イラネ", page=page, clicks=clicks)[0] for page in pages]
    assert found == ["similar"] * hidden_on + [None] * (3 - hidden_on)


def test_much_liked_comments_are_spared_unless_clicked(reasons):
    comments = {"text": "草", "likes": 10}, {"text": "草", "likes": 9}, {"text": "イラネ", "likes": 10}
    clicks = [Click(action="hide_similar", text="イラネ")]
    assert reasons(*comments, rules=EVERYTHING, clicks=clicks, spare_likes=10) == [None, "rule", "similar"]


def test_every_layer_of_a_picture_stays_at_the_strictest_settings(reasons):
    assert reasons(*PICTURE, *PICTURE, **STRICTEST) == [None] * 10


def test_rows_of_kanji_ink_and_placed_letters_are_art_without_art_commands(reasons):
    rows = layers("一一一一一一一一圖圖", "圖圖一一一一一一一一", "一一一一一一一一一一", commands=("ue",))
    title = layers(*("\u2003" * n + "\n殺\u2003\n\n意\u2003" for n in range(1, 5)), author="b", commands=())
    assert reasons(*rows, *title, **STRICTEST) == [None] * 7


def test_a_rule_that_matches_one_layer_hides_that_piece_whole(reasons):
    later = layers("▲▲▲\n▲\n▲", at_ms=60_000)
    found = reasons(*PICTURE, *later, rules=[Rule(kind="word", pattern="地獄")])
    assert found == ["rule"] * 5 + [None]


def test_keeping_one_layer_keeps_the_piece(reasons):
    keep = [Click(action="keep", text="地獄へ落ちろ")]
    assert reasons(*PICTURE, rules=EVERYTHING, clicks=keep) == [None] * 5


@pytest.mark.parametrize(
    "disguised",
    [
        [ABUSE],
        [ABUSE + "\n\n\n\n"],
        [ABUSE] * 4,
        [ABUSE + "\n" * n for n in (12, 13, 14)],
        ["███\n███\n███", ABUSE],
    ],
)
def test_art_commands_do_not_shield_abuse(reasons, disguised):
    assert set(reasons(*layers(*disguised), toxicity=3)) == {"toxic"}


def test_someone_elses_picture_does_not_shield_abuse(reasons):
    assert reasons(*PICTURE, *layers(ABUSE, author="troll"), toxicity=3) == [None] * 5 + ["toxic"]
