"""One click hides a comment's respellings and close paraphrases, and nothing else."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.core import Page
from nicofilter.filter.similar import paraphrases

BLOCKS = [
    [line.lstrip("=+- ").split(" | ") for line in block.splitlines()]
    for block in (Path(__file__).parent / "cases/tune.txt").read_text("utf-8").strip().split("\n\n")[1:]
]


@pytest.mark.parametrize(
    ("click", "go", "stay"),
    [
        (
            "この絵嫌い",
            ["この絵きらいだわ", "嫌いだなこの絵"],
            ["この絵好き", "この絵嫌いじゃない", "この絵嫌いな人いる？"],
        ),
        (
            "消 え ろ よ",
            ["消えろ", "きえろよ", "もう消えてくれ"],
            ["名 作 だ", "天 才 か よ", "消えた", "消えないで"],
        ),
        (
            "ツマンネ",
            ["ツマンね", "つまんネ", "ﾂﾏﾝﾈ", "面白くない"],
            ["オモシロイ", "タマンネ", "つまらなくない"],
        ),
        ("実況うるさい", ["実況うるせええ", "実況がやかましい"], ["実況うるさくない", "セミうるさい"]),
        ("衣装かわいくない", ["衣装が可愛くないな"], ["衣装かわいくない？", "衣装かわいい"]),
        ("夏より冬が嫌い", ["冬の方が夏より嫌いだ"], ["冬より夏が嫌い"]),
        ("お前はアホだ", ["おまえバカだろ"], ["俺がアホだった"]),
        ("連投やめろ", ["連投すんな", "やめろよ連投", "連投はやめてください"], ["連投しろ", "連投した"]),
        ("terrible ending", ["TERRIBLE ENDINGGG", "a really terrible ending"], ["not a terrible ending"]),
        ("这个主播好烦", ["这个主播真的好烦啊"], ["这个主播不烦", "这个主播好帅"]),
        ("💩💩", ["💩"], ["👍👍", "！？"]),
    ],
)
def test_the_same_point_goes_and_look_alikes_stay(hidden, click, go, stay):
    assert hidden([click], go + stay) == dict.fromkeys(go, 1)


def test_nine_in_ten_of_the_tuning_cases_are_right(hidden):
    gone, stayed = [], []
    for [click], respellings, close, others in BLOCKS:
        found = hidden([click], respellings + close + others)
        gone += [text in found for text in respellings + close]
        stayed += [text not in found for text in others]
    assert sum(gone) / len(gone) > 0.9
    assert sum(stayed) / len(stayed) > 0.95


def test_screening_a_thread_loses_next_to_nothing(hidden, monkeypatch):
    def run():
        return {
            (block[0][0], text) for block in BLOCKS[::3] for text in hidden(block[0], block[1] + block[2])
        }

    screened = run()
    monkeypatch.setattr(paraphrases, "_MOST_CLICKS_TO_SCREEN", 0)
    assert len(run() ^ screened) < 0.02 * len(screened)


def test_each_hide_blames_its_own_click_among_many(hidden):
    clicks = [{"text": f"{n}話の脚本が雑", "width": "narrow"} for n in range(10, 60)]
    assert hidden(clicks, ["33話は脚本雑すぎ", "33話の脚本が丁寧", "99話の脚本が雑"]) == {
        "33話は脚本雑すぎ": 24
    }


def test_each_width_hides_more_than_the_one_before(hidden):
    texts = ["照明が暗いな", "舞台の照明が暗い", "揺れる照明が暗い", "照明が明るい"]
    found = [list(hidden([{"text": "照明暗い", "width": w}], texts)) for w in ("narrow", "normal", "wide")]
    assert found[:2] == [texts[:1], texts[:2]]
    assert found[2][:3] == texts[:3]


def test_keep_spares_its_own_paraphrases(hidden):
    clicks = ["照明暗い", {"text": "舞台の照明が暗い", "action": "keep"}]
    assert hidden(clicks, ["照明が暗いな", "舞台の照明くらいなあ", "舞台照明暗すぎ"]) == {"照明が暗いな": 1}


def test_the_latest_click_on_a_text_decides(hidden):
    keep = {"text": "字幕が邪魔", "action": "keep", "width": "narrow"}
    assert hidden(["字幕が邪魔", keep], ["字幕邪魔すぎ", "英語の字幕が邪魔"]) == {}
    assert hidden([keep, "字幕が邪魔"], ["字幕邪魔すぎ"]) == {"字幕邪魔すぎ": 2}


@pytest.mark.parametrize(("scope", "reach"), [("page", 1), ("site", 2), ("everywhere", 3)])
def test_a_click_holds_within_its_scope(hidden, scope, reach):
    click = {"text": "字幕が邪魔", "scope": scope, "site": "niconico", "page": "sm1"}
    pages = [Page("niconico", "sm1"), Page("niconico", "sm2"), Page("youtube", "sm1")]
    assert [bool(hidden([click], ["字幕邪魔すぎ"], page)) for page in pages] == [n < reach for n in range(3)]


@given(
    st.lists(
        st.text(st.sampled_from("あなんねー嫌曲w 1?（\0\ue000😀") | st.characters()), min_size=1, max_size=5
    )
)
def test_any_text_can_be_clicked_and_judged(hidden, texts):
    clicks = [{"text": text, "width": "wide"} for text in texts]
    assert set(hidden(clicks, [*texts, "", "長い" * 9000])) >= set(texts)
