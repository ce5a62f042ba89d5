"""Neutral mentions of groups, made by putting a group into polite sentences about someone else.

Real comments name some groups mostly in abuse, and a model would learn to hide the name.
"""

import random
import re
from collections.abc import Iterable

import pandas as pd

# The groups that are abused most are listed more than once.
_PLACES = "韓国 韓国 韓国 中国 中国 朝鮮 北朝鮮 台湾 ロシア ベトナム インド イスラエル"
_PEOPLE = (
    "韓国人 韓国人 韓国人 中国人 中国人 中国人 朝鮮人 在日韓国人 在日朝鮮人 在日コリアン クルド人 "
    "ユダヤ人 ロシア人 ベトナム人 アイヌ 黒人 白人 外国人 移民 イスラム教徒 女性 男性 ゲイ レズビアン "
    "トランスジェンダー 障害者 障がい者 発達障害 知的障害 精神障害 自閉症"
)
_PLACE = re.compile(
    "(?:アメリカ|イタリア|フランス|ドイツ|イギリス|ハワイ|海外|北海道|沖縄|京都|大阪|九州|東北)(?!人)"
)
_PERSON = re.compile("友達|友人|同僚|先輩|後輩|知り合い|先生|俳優|選手|歌手|店員")
_LONGEST = 30


def neutral_mentions(polite: Iterable[str], count: int, seed: int) -> pd.DataFrame:
    rng = random.Random(seed)
    made = []
    for text in polite:
        if len(text) > _LONGEST:
            continue
        if place := _PLACE.search(text):
            made.append(text.replace(place[0], rng.choice(_PLACES.split())))
        elif person := _PERSON.search(text):
            group = rng.choice(_PEOPLE.split())
            made.append(text.replace(person[0], rng.choice([f"{group}の{person[0]}", group]), 1))
    # A closing stop would mark them out from comments, which seldom have one.
    texts = [text.rstrip("。") for text in rng.sample(made, min(count, len(made)))]
    return pd.DataFrame({"text": texts, "toxicity": 0, "off_topic": 0})
