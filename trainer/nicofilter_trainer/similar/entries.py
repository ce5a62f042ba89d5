"""Turns analyses into the lexicon's entries: one meaning for each folded spelling."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, cast

from nicofilter.text import fold
from nicofilter.words import STAND_INS, Form, Role, Word
from nicofilter_trainer.similar.analysis import Analyser, Analysis

_LISTED = Path(__file__).with_name("words.txt")
UNKNOWN = "<unk>"
"""The first entry, which stands for punctuation, emoji and the like."""
_LONE_LETTERS = [*map(chr, range(ord("ぁ"), ord("ゖ") + 1)), *map(chr, range(0x4E00, 0xA000)), *STAND_INS]
_INNER_KANA = re.compile("(?<=[一-鿿])[きちりいしみ](?=[一-鿿])")
_RAREST = 1e-9
_LISTED_SHARE = 4e-5
_KANA_SHARE = 0.05
_SLANG_SHARE = 0.1
_KANJI_BIAS = 4
# 終わり is a noun more often than not, and still means what 終わった does.
_INFLECTED_BIAS = 4
_FUSED = dict(
    zip(
        "かがさざたなばまらわこごそとどのもろよくぐすずつむるぶゆ",
        "けげせぜてねべめれえけげせてでねめれえきぎしじちみりびい",
        strict=True,
    )
)
_PLAIN = dict(zip("えけげせてねべめれ", "うくぐすつぬぶむる", strict=True))


class Entry(NamedTuple):
    word: Word
    share: float
    """Of all the words in running text."""


class _Listed(NamedTuple):
    text: str
    concept: str | None
    role: Role
    sign: int


def _read_listed() -> Iterator[_Listed]:
    role: Role = "content"
    for line in _LISTED.read_text("utf-8").splitlines():
        if line.startswith("## "):
            role = cast(Role, line[3:])
        elif line and not line.startswith("#"):
            sides = [side.split() for side in line.split("/")]
            concept = None if role in ("filler", "grammar") else "=" + line.lstrip("/ ").split()[0]
            for side, sign in zip(sides, (1, -1) if len(sides) > 1 else (0,), strict=False):
                yield from (_Listed(text, concept, role, sign) for text in side)


def _adjective_forms(plain: str) -> Iterator[str]:
    """うざい gives うざく, うざかっ, うざ, うっざ and うぜえ."""
    stem = plain[:-1]
    yield from (stem + ending for ending in ("く", "かっ", "けれ", "っ", "すぎ"))
    if len(stem) > 1:
        yield from (stem, f"{stem[:-1]}っ{stem[-1]}", f"{stem[:-1]}っ{stem[-1]}い")
    if len(stem) > 1 and (fused := _FUSED.get(stem[-1])):
        yield from (stem[:-1] + fused + ending for ending in ("え", "ー", "い"))
    if len(stem) > 2 and stem[-1] == "な":
        yield stem[:-1] + "ね"


def _form(spelling: str, lemma: str, analysed: Form) -> Form:
    """守れ is mostly the stem of 守れる, but on its own it is an order. 乗ん is 乗る, and never like 死ん."""
    last = spelling[-1]
    if analysed == "S" and _PLAIN.get(last) == lemma[-1] and lemma[-2:-1] != last:
        return "E"
    return "N" if analysed == "T" and (last, lemma[-1]) == ("ん", "る") else analysed


def _commonest(shares: Mapping[Analysis, float]) -> dict[str, Entry]:
    """Each spelling's usual analysis, with the share of them all. Synonyms share their concept."""
    ranked = sorted(shares, key=lambda a: -shares[a] * (_INFLECTED_BIAS if a.form else 1))
    spellings, sounds, lemmas = (
        fold([getattr(a, field) for a in ranked]) for field in ("surface", "reading", "lemma")
    )
    words: dict[str, Word] = {}
    totals: defaultdict[str, float] = defaultdict(float)
    for analysis, spelling, sound, lemma in zip(ranked, spellings, sounds, lemmas, strict=True):
        words.setdefault(spelling, Word(lemma, sound, analysis.role, _form(spelling, lemma, analysis.form)))
        totals[spelling] += shares[analysis]
    return {spelling: Entry(word, totals[spelling]) for spelling, word in words.items()}


def _offer(entries: dict[str, Entry], spelling: str, offered: Entry, listed: Container[str]) -> None:
    """Where a spelling is in use already, the likelier word has it."""
    word, share = offered
    if len(spelling) < 2 or spelling.isascii():
        return
    if spelling not in entries or entries[spelling].share < share:
        entries[spelling] = offered
    elif (held := entries[spelling]).word.role != "content":
        return
    # The analyser can only guess at kana, so the words' use in kanji is the better guide.
    elif held.share < share * _KANJI_BIAS:
        entries[spelling] = Entry(word, share * _KANJI_BIAS)
    # よく and まず are adverbs to the analyser, even in よくない and まずそう.
    elif word.form == "A" and word.concept in listed and not (held.word.form or held.word.concept in listed):
        entries[spelling] = Entry(word, held.share)


def _slang(spelling: str, word: Word) -> Iterator[tuple[str, Word]]:
    """帰ん for 帰る, 打切り for 打ち切り, and every form of an adjective."""
    if word.form == "U" and spelling[-1] == "る" and len(spelling) > 2:
        yield spelling[:-1] + "ん", word._replace(sound=word.sound[:-1] + "ん", form="N")
    elif word.role == "content" and not word.form:
        yield _INNER_KANA.sub("", spelling), word
    elif word.role == "content" and word.form == "A" and spelling[-1] == word.sound[-1] == "い":
        for variant, sound in zip(_adjective_forms(spelling), _adjective_forms(word.sound), strict=False):
            yield variant, word._replace(sound=sound)


def _add_variants(entries: dict[str, Entry], listed: Container[str]) -> None:
    for word, share in list(entries.values()):
        _offer(entries, word.sound, Entry(word, share * _KANA_SHARE), listed)
    for spelling, (word, share) in list(entries.items()):
        for variant, respelled in _slang(spelling, word):
            _offer(entries, variant, Entry(respelled, share * _SLANG_SHARE), listed)


def _apply_listed(entries: dict[str, Entry], analyser: Analyser) -> dict[str, Word]:
    """Add the listed words that are missing. Returns what the list says of each lemma."""
    meanings: dict[str, Word] = {}
    for listed in _read_listed():
        spelling = re.sub("[a-z][a-z']*|[0-9]+", r"（\g<0>）", fold([listed.text])[0])
        plain = Word(spelling, analyser.sound(listed.text), form="A" if spelling[-1] == "い" else "")
        word, share = entries.get(spelling, (plain, 0))
        # The analyser may have taken いらん for a form of いる, or てん for 点. Those must not follow it.
        whole_lemma = word.form in ("U", "A") or (not word.form and word.sound != spelling)
        if listed.role in ("filler", "negation") or not whole_lemma:
            word = plain._replace(concept=f"listed:{spelling}")
        entries[spelling] = Entry(word, max(share, _LISTED_SHARE))
        earlier = meanings.get(word.concept)
        role = "booster" if earlier and earlier.role == "booster" else listed.role
        meanings[word.concept] = Word(listed.concept or word.concept, "", role, "", listed.sign)
    return meanings


def build_entries(shares: Mapping[Analysis, float], analyser: Analyser) -> dict[str, Entry]:
    entries = _commonest(shares)
    meanings = _apply_listed(entries, analyser)
    _add_variants(entries, meanings)
    grouped = [a for a in sorted(shares, key=shares.__getitem__) if a.group is not None]
    groups = dict(zip(fold([a.lemma for a in grouped]), (f"#{a.group}" for a in grouped), strict=True))
    for spelling, (word, share) in entries.items():
        if listed := meanings.get(word.concept):
            word = listed._replace(sound=word.sound, form=word.form)
        elif word.role == "content":
            word = word._replace(concept=groups.get(word.concept, word.concept))
        entries[spelling] = Entry(word, share)
    lone = {letter: Entry(Word(letter, letter), _RAREST) for letter in _LONE_LETTERS}
    silent = Entry(Word("", "", "filler"), _RAREST)
    return {UNKNOWN: silent, "▁": silent} | dict(sorted((lone | entries).items()))
