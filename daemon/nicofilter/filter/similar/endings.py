"""Reads a word's ending: the letter of its `Form`, then the sounds of the grammar that follows it."""

import re
from functools import lru_cache
from typing import NamedTuple

from nicofilter.words import Word

# Two more forms: K is an adjective as in うざく, and Z is a verb as in 帰ら.
_FORMS = {"Aく": "K"} | {f"S{kana}": "Z" for kana in "かがさたなばまらわ"}


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_ONLY_LOOKS_NEGATIVE = _any_of(
    "しかな[いくか]|かもしれ(ない|ん|ません)|なければ|なきゃ",
    "じゃ(ない|ねえ|ねー)か(?!ら)|(?<=ない)じゃない",
    r"((?<=[AKゃぎ])|(?<=では))(ない|ね[えー]?)(の|ですか|か)?\?",  # かわいくない?
    "(?<=[Kゃ])ね$",  # 下手じゃね
)
_NEGATIVE = _any_of(
    "な(?:い|く|かっ|さ(?!い)|し)|ません|かいむ",
    "^[ZEK]ん|^Sん(?![なのだじ])|(?<=[らせ])(?:ん|へん)",  # 知らん, 見ん
    "^[SZEK](?:ね|ぬ|ず|へん)|^Nね",  # いらね, わかんね
    "(?:^|(?<=[ゃくてでがはもしけらぎ]))ね[えー]",
)
_PROHIBITION = re.compile("(^[UN]|^Sん|する|すん|([てで]る|てん)(?=なよ))な(?![あーいくかさらのん])")
_MOODS = {
    "request": _any_of(
        "^E(?![るたなねんばまてずそち]|へん)|^Eばいい",  # 帰れ, but not 帰れる
        "[てで](くれ(?![るたてな])|くださ|ほし|ろ)|しろ|せよ|ちまえ|ちゃえ|とれ$|とけ|なさ[いー]",
        "^([STE]し?|し)[てで][ねよ]?$|^て[ねよ]?$",  # 帰ってよ
        "ないで(?![すし])|[んのN]じゃ(ない|ねえ|ねー)[ぞよ]?$",
        _PROHIBITION.pattern,
    ),
    "desire": re.compile("(^[SE]|し)た[いく]"),
    "passive": re.compile("(^Z|^Sら|さ)れ[るたて]"),
}
_SHADES = {
    "past": re.compile("^[SET].*た(?![いくら])|^Tだ"),
    "question": re.compile(r"\?"),
    "seeming": re.compile("そ[うー]"),
    "being": re.compile("^[がはも]?(いる|ある|あっ|いた)"),
    "unfinished": re.compile("^(は|を|に|へ|では|には|の|と|も)$"),
}


class Ending(NamedTuple):
    negations: int
    moods: frozenset[str]
    shades: frozenset[str]


def form_letter(word: Word) -> str:
    return _FORMS.get(word.form + word.sound[-1:], word.form)


@lru_cache(4096)
def read_ending(text: str) -> Ending:
    text = _ONLY_LOOKS_NEGATIVE.sub("", text)
    return Ending(
        len(_NEGATIVE.findall(text)) + bool(_PROHIBITION.search(text)),
        frozenset(mood for mood, pattern in _MOODS.items() if pattern.search(text)),
        frozenset(shade for shade, pattern in _SHADES.items() if pattern.search(text)),
    )
