import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter.language import japanese
from nicofilter.text import fold, fold_letters

ANY_TEXT = st.text(st.characters() | st.sampled_from("ｶﾞタヒ氏ね力ス a.・\0\u200b\ud800ーw"), max_size=20)
KANA = st.text(st.sampled_from("あかさたなはまやらわんがざだばき"), min_size=1, max_size=12)


@pytest.mark.parametrize(
    ("plain", "disguises"),
    [
        ("いらね", ["イラネ", "ｲﾗﾈ", "いらネ", "い ら ね", "い\u200bらね", "い・ら・ね", "い\u3000ら\nね"]),
        ("お前は死ね", ["お前は氏ね", "お前はﾀﾋね", "お前は タ ヒ ネ", "お前は死.ね"]),
        ("ばかだ", ["バ力だ", "ﾊﾞｶだ", "ﾊ\u200dﾞカだ"]),
        ("idiot", ["ＩＤＩＯＴ", "𝐢𝐝𝐢𝐨𝐭", "ⓘⓓⓘⓞⓣ", "i d i o t", "idiоt"]),
        ("www", ["ｗｗｗｗｗｗ", "WWWW"]),
    ],
)
def test_disguised_spellings_fold_to_the_plain_one(plain, disguises):
    assert fold(disguises) == [plain] * len(disguises)


def test_words_that_only_look_disguised_are_left_alone():
    texts = ["彼氏ね", "全力ダッシュ", "タヒチ", "I am a cat"]
    assert fold(texts) == ["彼氏ね", "全力だっしゅ", "たひち", "i am a cat"]


@pytest.mark.parametrize("folding", [fold, fold_letters])
@given(st.lists(ANY_TEXT, max_size=8))
def test_a_text_folds_the_same_whatever_its_neighbours(folding, texts):
    assert folding(texts) == [folding([text])[0] for text in texts]


@given(KANA, st.sampled_from([" ", "\u3000", "\u200b", "\ufeff"]))
def test_script_and_gaps_never_matter(text, gap):
    katakana = "".join(chr(ord(letter) + 0x60) for letter in text)
    assert fold([gap.join(katakana)]) == fold([text])


def test_only_japanese_and_wordless_texts_are_known():
    known = ["草", "神回", "www", "2024/1/1", "This is 神アニメ"]
    unknown = ["", "this is great", "这个太好笑了", "這集真好看", "재미있다", "привет"]
    assert japanese(fold(known + unknown)).tolist() == [True] * len(known) + [False] * len(unknown)
    assert japanese(["笑死", "わろた"], kana_only=True).tolist() == [False, True]
