"""What a comment says, reduced to the few things that a paraphrase must keep."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile, zip_longest
from typing import NamedTuple

from nicofilter.words import Word

JUDGEMENTS = frozenset(["=良い", "=好き", "=面白い", "=上手", "=可愛い", "=綺麗", "=有能", "=丁寧"])
"""Concepts whose opposites can all be put as plain "bad": 画質が汚い is 画質が悪い."""
COMPLAINTS = frozenset(
    f"{concept}-" for concept in [*JUDGEMENTS, "=うざい", "=むかつく", "=静か", "=気持ちいい"]
)

# These patterns read a word's ending: its form's letter, then the sounds of the grammar that follows it.
_ONLY_LOOKS_NEGATIVE = re.compile(
    r"しかな[いくか]|かもしれ(ない|ん|ません)|なければ|なきゃ|なさ[いー]|じゃ(?:ない|ねえ|ねー)か(?!ら)|(?<=ない)じゃない"
    r"|(?:(?<=[Aゃぎ])|(?<=では)|(?<=^K))(ない|ね[えー]?)(の|ですか|か)?\?|(?:(?<=ゃ)|(?<=^K))ね$"
)
_NEGATIVE = re.compile(
    r"な(?:い|く|かっ|さ|し)|ません|かいむ|^[ZEK]ん|^Sん(?![なのだじ])|^[SZEK](?:ね|ぬ|ず|へん)|^Nね"
    r"|(?:^|(?<=[ゃくてでがはもしけらぎ]))ね[えー]|(?<=[てで])ね(?=[えー])|(?<=[らせ])(?:ん|へん)"
)
_PROHIBITION = re.compile(r"(?:^[UN]|^Sん|する|すん|[てで]る(?=なよ)|てん(?=なよ))な(?![あーいくかさらのん])")
_REQUEST = re.compile(
    r"^E(?![るたなねんばまてずそち]|へん)|^Eばいい|[てで](?:くれ(?![るたてな])|くださ|ほし|ろ)|しろ|せよ|ちまえ|ちゃえ|と[けれ]$|とけ"
    r"|なさ[いー]|ないで(?![すし])|^[STE]?し?[てで](?:ね|よ)?$(?<!^で)(?<!^でね)(?<!^でよ)|[んのN]じゃ(?:ない|ねえ|ねー)[ぞよ]?$"
)
_DESIRE = re.compile(r"(?:^[SE]|し)た[いく]")
_PASSIVE = re.compile(r"(?:^Z|^Sら|さ)れ[るたて]")
# K is an adjective as in うざく, and Z is a verb as in 帰ら, which only a negation follows.
_FORMS = {"Aく": "K"} | {f"S{kana}": "Z" for kana in "かがさたなばまらわ"}
_SHADES = {
    "past": re.compile("^[SET].*?(?:た(?![いくら])|(?<=^T)だ)"),
    "question": re.compile(r"\?"),
    "seeming": re.compile("そ[うー]"),
    "being": re.compile("^[がはも]?(?:いる|ある|あっ|いた)"),
    "unfinished": re.compile("^(?:は|を|に|へ|では|には|の|と|も)$"),
}
_PLAIN_OPENING = re.compile(
    r"^(?:で?(?:だから|だけど|だって|でも|だが|じゃあ|けど|なら)|[でねなのに]$|ので$)|(?:って|の?[はがも]|を|で|\?)$"
)
_REFUSAL = Word("", "", "negation")


class Ending(NamedTuple):
    negations: int
    moods: frozenset[str]
    shades: frozenset[str]


class Meaning(NamedTuple):
    terms: tuple[str, ...]
    """The concepts of its content words in order, each marked if it is an antonym or is outdone (より)."""
    light: frozenset[str]
    negated: bool
    moods: frozenset[str]
    shades: frozenset[str]
    """Tense and the like, which matter when there is only one term: 消える is not 消えた."""
    predicates: frozenset[str]
    """The terms that say something of the others: verbs, adjectives and judgements."""

    def tone(self) -> int:
        """1 if it only praises, -1 if it complains, and otherwise 0."""
        if not COMPLAINTS.isdisjoint(self.terms):
            return -1
        return int(not JUDGEMENTS.isdisjoint(self.terms))


@lru_cache(4096)
def _ending(text: str) -> Ending:
    text = _ONLY_LOOKS_NEGATIVE.sub(lambda found: found[0] if "さ" in found[0] else "", text)
    prohibited = bool(_PROHIBITION.search(text))
    negations = len(_NEGATIVE.findall(text.replace("なさい", ""))) + prohibited
    moods = {
        "request": prohibited or _REQUEST.search(text),
        "desire": _DESIRE.search(text),
        "passive": _PASSIVE.search(text),
    }
    shades = frozenset(shade for shade, pattern in _SHADES.items() if pattern.search(text))
    return Ending(negations, frozenset(mood for mood, found in moods.items() if found), shades)


def _phrases(words: Sequence[Word]) -> list[tuple[Word, str]]:
    """Each word that means something, with its ending."""
    heads: list[Word] = []
    endings: list[str] = []
    has_content = any(word.role == "content" for word in words)
    for word, following in zip_longest(words, words[1:]):
        if word.role == "filler" or (
            word.role == "booster" and following and (following.sign or following.form == "A")
        ):
            continue
        if word.role == "refusal" and has_content:
            # It stands apart, like "not", since it may come first: やめろよネタバレ.
            heads.append(_REFUSAL)
            endings.append("E" if word.form == "" else word.form)
        elif word.role != "grammar":
            heads.append(word)
            endings.append(_FORMS.get(word.form + word.sound[-1:], word.form))
        elif heads:
            endings[-1] += word.sound
    return list(zip(heads, endings, strict=True))


def _name(words: Sequence[Word]) -> str:
    """No sentence opens with a row of particles, so those are the syllables of a word that we lack."""
    opening = takewhile(lambda word: word.role in ("grammar", "filler"), words)
    return _PLAIN_OPENING.sub("", "".join([word.sound for word in opening if word.role == "grammar"]))


def meaning(words: Sequence[Word]) -> Meaning:
    terms, light, predicates = [], set(), set()
    negations, moods = 0, frozenset[str]()
    shades = frozenset[str]()
    for word, text in _phrases(words):
        ending = _ending(text)
        if word.role == "negation":
            negations += 1 + ending.negations
            moods |= ending.moods
            shades -= {"unfinished"}
            continue
        term = word.concept
        if not word.sign:
            negations += ending.negations
        elif word.sign * (-1) ** ending.negations < 0:
            term += "-"
        if "より" in text:
            term += "<"
        # Nobody can be told to be noisy or to be good: うるさい and 黙れ ask for the same.
        if not word.sign:
            moods |= ending.moods
        if word.role in ("light", "refusal"):
            light.add(term)
        else:
            terms.append(term)
            shades |= ending.shades
            if word.sign or word.form:
                predicates.add(term)
    if not terms:
        terms, light = sorted(light), set()
    if name := _name(words):
        terms.insert(0, name)
    return Meaning(tuple(terms), frozenset(light), negations % 2 == 1, moods, shades, frozenset(predicates))
