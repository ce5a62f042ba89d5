"""More clicks of one kind widen to the kind."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nicofilter.filter import Filter
from nicofilter.model.bundle import Model

POLITICS = [
    "増税ばかりの政権はもう選挙で落とそう",
    "野党も国会で審議拒否してるだけだろ",
    "総理は外交で何の成果も出してない",
    "与党の議員はまた献金問題か",
    "憲法改正の前に年金をどうにかしろよ政府",
    "次の衆院選は政権交代あるかもな",
]
COOKING = [
    "玉ねぎは飴色になるまで炒めると甘くなる",
    "醤油とみりんで煮込むとうまいよ",
    "鶏肉は塩胡椒して皮から焼くといい",
    "味噌汁の出汁は昆布と鰹節で取る",
    "パスタの茹で汁をソースに入れると美味しい",
    "にんにくをバターで炒めた匂いは反則",
]
VOICES = [
    "この声優さん他のアニメでも主役やってたな",
    "中の人の演技の幅が広い",
    "声優のキャスティング豪華だな",
    "この役の声優って新人なのか",
    "中の人同じ声優だったのか",
    "ベテラン声優の演技は違うな",
]
ORDINARY = [
    "かわいい",
    "ここ好き",
    "888888",
    "うぽつ",
    "何度見ても泣ける",
    "後ろの人どこ行った",
    "走るの速すぎて草",
]
THREAD = POLITICS + COOKING + VOICES + ORDINARY


@pytest.mark.parametrize("kind", [POLITICS, COOKING, VOICES], ids=["politics", "cooking", "no head for it"])
def test_one_click_hides_only_itself_and_three_hide_the_kind(hidden, kind):
    assert list(hidden(kind[:1], THREAD)) == kind[:1]
    found = hidden(kind[:3], THREAD)
    assert set(found) <= set(kind)
    assert len(found) >= 5


def test_kinds_do_not_blur_and_each_hide_blames_a_click_of_its_own_kind(hidden):
    found = hidden(POLITICS[:3] + COOKING[:3], THREAD)
    assert set(found) == {*POLITICS, *COOKING}
    assert all((cause <= 3) == (text in POLITICS) for text, cause in found.items())


def test_unrelated_clicks_and_one_thing_said_thrice_make_no_kind(hidden):
    unrelated = [POLITICS[0], COOKING[0], ORDINARY[5]]
    assert list(hidden(unrelated, THREAD)) == unrelated
    assert hidden(["政権が嫌い", "政権嫌いだわ", "嫌いだこの政権"], THREAD) == {}


def test_complaints_about_a_thing_leave_its_praise(hidden):
    complaints = ["この曲嫌い", "OPの曲がひどい", "主題歌が下手", "EDの歌うるさい"]
    assert hidden(complaints, ["この曲好き", "OPの曲最高", "EDいい曲だな", "主題歌が上手"]) == {}


def test_narrow_clicks_make_no_kind_and_one_wide_click_does(hidden):
    assert list(hidden([{"text": text, "width": "narrow"} for text in COOKING[:3]], THREAD)) == COOKING[:3]
    assert set(COOKING[:1]) < set(hidden([{"text": COOKING[0], "width": "wide"}], THREAD)) <= set(COOKING)


def test_keep_takes_its_neighbours_out_of_a_kind(hidden):
    soup = "昆布と鰹の出汁が効いた味噌汁が飲みたい"
    assert {soup, COOKING[5]} <= set(hidden(COOKING[:3], [soup, COOKING[5]]))
    assert list(hidden([*COOKING[:3], {"text": COOKING[3], "action": "keep"}], [soup, COOKING[5]])) == [
        COOKING[5]
    ]


def test_foreign_clicks_do_not_widen_to_a_language(hidden):
    clicks = ["what a waste of time", "the ending was awful", "please stop posting this"]
    assert hidden(clicks, ["what a lovely song", "thanks for posting this", *ORDINARY]) == {}


def test_what_was_taught_holds_with_another_model(hidden, taught):
    other = Model(Path(__file__).parents[1] / "trainer/fixtures/bundle-1")
    clicks, texts = [*POLITICS[:3], "字幕が邪魔"], [*THREAD, "字幕じゃますぎ"]
    found = hidden(clicks, texts)
    assert {POLITICS[5], "字幕じゃますぎ"} <= set(found)
    assert hidden(clicks, texts, judge=Filter(other, taught(*clicks))) == found


def test_what_was_taught_holds_after_a_restart(daemon):
    client = daemon.connect()
    for text in [*COOKING[:3], "字幕が邪魔"]:
        client.click(text)
    found = client.hidden(*THREAD, "字幕じゃますぎ")
    assert found[COOKING[5]] == found["字幕じゃますぎ"] == "similar"
    assert daemon.restart().connect().hidden(*THREAD, "字幕じゃますぎ") == found


CLICK = st.fixed_dictionaries(
    {
        "text": st.sampled_from(THREAD),
        "action": st.sampled_from(["hide_similar"] * 3 + ["keep"]),
        "width": st.sampled_from(["normal", "narrow", "wide"]),
    }
)
CLICKS = st.lists(CLICK, max_size=10)


@settings(max_examples=15)
@given(CLICKS, CLICK)
def test_undoing_a_click_restores_the_verdicts_exactly(model, taught, hidden, clicks, undone):
    judge = Filter(model, taught(*clicks, undone)).updated(taught(*clicks))
    assert hidden(clicks, THREAD, judge=judge) == hidden(clicks, THREAD)


@settings(max_examples=15)
@given(CLICKS, st.permutations(THREAD), st.integers(0, len(THREAD)))
def test_a_thread_shuffled_or_split_gets_the_same_verdicts(hidden, clicks, shuffled, cut):
    assert hidden(clicks, shuffled[:cut]) | hidden(clicks, shuffled[cut:]) == hidden(clicks, THREAD)


@settings(max_examples=15)
@given(CLICKS, st.sampled_from(THREAD))
def test_a_wider_click_newly_hides_all_that_a_narrower_one_does(hidden, clicks, text):
    before = set(hidden(clicks, THREAD))
    narrow, normal, wide = (
        set(hidden([*clicks, {"text": text, "width": width}], THREAD))
        for width in ("narrow", "normal", "wide")
    )
    assert narrow - before <= normal <= wide


@settings(max_examples=15)
@given(CLICKS)
def test_keeping_something_new_never_hides_more(hidden, clicks):
    keep = {"text": "国会中継を見ながら肉を焼く", "action": "keep"}
    assert set(hidden([*clicks, keep], THREAD)) <= set(hidden(clicks, THREAD))
