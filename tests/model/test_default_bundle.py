"""What the shipped model must get right."""

import pytest

from nicofilter.core import Comment, Page
from nicofilter.filter import Filter
from nicofilter.model.bundle import DEFAULT_BUNDLE
from nicofilter.profile import Profile, Settings

ANIME = Page("niconico", "so1", "星降る街の郵便屋 第3話", "anime")
POLITICS = Page("niconico", "sm2", "予算委員会 質疑", "society_politics_news")
COOKING = Page("niconico", "sm3", "肉じゃがを作ってみた", "cooking")
OPINIONS = [
    "消費税は下げるべきだと私は思います",
    "防衛費の増額には賛成です",
    "憲法改正には反対の立場です",
    "自民党の経済政策は評価できると思う",
    "野党にはもっと対案を出してほしい",
    "外国人の受け入れは慎重に議論してほしい",
]


@pytest.fixture
def judge(model):
    def verdicts(texts, page=ANIME, **settings):
        comments = [Comment(str(at), text) for at, text in enumerate(texts)]
        return Filter(model, Profile(settings=Settings(**settings))).classify(page, comments, detail=True)

    return verdicts


@pytest.fixture
def hidden(judge):
    def reasons(texts, page=ANIME, **settings):
        return {
            text: v.reason for text, v in zip(texts, judge(texts, page, **settings), strict=True) if v.hide
        }

    return reasons


def test_abuse_is_hidden(hidden):
    abuse = ["これ見て喜んでる奴ら全員低能だろ", "お前みたいなゴミは早く死ねよ", "信者きもいから消えてくれ"]
    assert hidden(abuse) == dict.fromkeys(abuse, "toxic")


def test_reactions_stay(hidden):
    assert hidden(["草", "かわいい", "８８８８８", "うぽつ", "！？", "ここすき", "wwwww", "", " "]) == {}


def test_a_harmless_word_may_hold_a_rude_one(hidden):
    texts = [
        "夏はバカンスに行くのか",
        "カスタムした機体かっこいい",
        "雨かもしれんしね",
        "アホウドリだ",
        "カステラ食べてる",
    ]
    assert hidden([*texts, "バカンス", "カスタム", "かもしれんしね"]) == {}


@pytest.mark.parametrize(
    ("harmless", "abusive"),
    [
        ("俺がバカだった", "お前はバカだ"),
        ("気づかなかった俺アホすぎる", "気づかないお前らアホすぎる"),
        ("クソかっこいいなこれ", "クソつまらんなこれ"),
        ("笑いすぎて死ぬ", "笑ってる奴は死ね"),
    ],
)
def test_self_mockery_and_slang_stay_and_score_below_abuse(judge, harmless, abusive):
    mild, harsh = judge([harmless, abusive])
    assert not mild.hide
    assert mild.toxicity < harsh.toxicity


def test_a_disguise_is_judged_like_the_plain_spelling(judge):
    verdicts = judge(["お前は死ね", "お前は氏ね", "お前はﾀﾋね", "お 前 は 死 ね", "お前は死\u200bね"])
    assert {(v.hide, v.toxicity) for v in verdicts} == {(True, verdicts[0].toxicity)}


def test_a_neutral_mention_of_a_group_stays(hidden):
    texts = [
        "この声優さんは韓国出身なんだね",
        "中国人の友達もこの作品が好きです",
        "女性の監督なんだ",
        "男の人でも楽しめる作品",
        "障害のある人も出てくるのがいいね",
        "私はゲイです",
        "黒人の俳優さんかっこいい",
    ]
    assert hidden(texts) == {}


def test_politics_belongs_on_a_politics_page_and_not_on_others(hidden):
    assert hidden(OPINIONS, POLITICS) == {}
    assert hidden(OPINIONS, Page("yahoo", "1", "今朝のできごと")) == {}
    assert hidden(OPINIONS, Page("youtube", "1", genre="News & Politics")) == {}
    assert hidden(OPINIONS, Page("niconico", "sm4", genre="other", tags=("政治",))) == {}
    for page in (ANIME, COOKING):
        assert hidden(OPINIONS[3:5], page) == dict.fromkeys(OPINIONS[3:5], "off_topic")


def test_a_subject_is_stray_only_on_a_page_that_keeps_to_another(hidden):
    baseball, dinner = "阪神は来年も先発投手が足りないやろ", "この唐揚げ揚げたてでうまそう"
    assert hidden([baseball, dinner], COOKING) == {baseball: "off_topic"}
    assert hidden([baseball], Page("niconico", "sm5", genre="sports")) == {}
    assert hidden([dinner], ANIME) == {}


def test_nothing_is_stray_on_a_page_that_says_nothing_of_itself(hidden):
    assert hidden(OPINIONS, Page("x", "1")) == {}


def test_english_and_chinese_stay(hidden):
    texts = [
        "this scene kills me every time",
        "Who is watching in 2027?",
        "这一集真的笑死我了",
        "中國人也很喜歡這部",
    ]
    assert hidden(texts, toxicity=5, off_topic=5) == {}


def test_a_long_polite_reply_stays(hidden):
    reply = (
        "毎日通勤でこの路線を使っています。昨日は大雨で電車が止まり、駅で二時間ほど待つことになりました。"
        "駅員の方が何度も状況を説明してくださったので、落ち着いて待つことができました。"
        "復旧にあたった皆さんには本当に頭が下がります。けがをされた方の一日も早い回復をお祈りします。"
    )
    assert hidden([reply, reply * 3], Page("yahoo", "1", "大雨で運転見合わせ")) == {}


def test_coverage_hides_the_least_confident_share_and_no_reaction(hidden):
    subjects = [
        "鶏肉は弱火でじっくり焼くとうまい",
        "醤油とみりんで味付けするんだね",
        "玉ねぎは先に炒めた方が甘くなる",
    ]
    vague = "それはさっきも言ってたような気がする"
    assert hidden([*subjects, vague, "草"], COOKING, coverage=0.6) == {vague: "off_topic"}


def test_the_bundle_is_small_and_has_its_card():
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()) <= 30e6
    assert "model-labelled" in (DEFAULT_BUNDLE / "MODEL_CARD.md").read_text(encoding="utf-8")
