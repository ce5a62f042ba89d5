"""The `lexicon` stage: the words by which "hide similar" knows a paraphrase.

They suit any bundle, so the two files that it writes ship in the package `nicofilter.words`.
"""

import math
from collections import defaultdict

import numpy as np
import pandas as pd
from sentencepiece import sentencepiece_model_pb2

from nicofilter.text import code_points
from nicofilter.words import FORMS, ROLES, SEGMENTER, WORDS, Columns, Word
from nicofilter_trainer.loop import Count
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.similar.analysis import Analyser, Analysis
from nicofilter_trainer.similar.entries import UNKNOWN, Entry, build_entries
from nicofilter_trainer.similar.sample import sample_texts
from nicofilter_trainer.step import Step

_WORD_LIST_WEIGHT = 0.3
# Without this, kana words fall apart into particles, which are each far commoner.
_SPLIT_COST = 0.8


class Settings(StageSettings):
    texts: dict[str, Count]
    """How many texts of each source to analyse."""
    corpus: str = "corpus"
    word_list: str | None = None
    """A table under `--data` with the columns `word` and `count`, such as TUBELEX."""
    size: Count = 60_000
    """The most words to keep, before their kana spellings and slang inflections are added."""
    min_authors: Count = 10
    """A word that the dictionary lacks is dropped unless this many authors use it."""


def _shares(step: Step, settings: Settings, analyser: Analyser) -> dict[Analysis, float]:
    counts = analyser.in_texts(
        sample_texts(step.input(settings.corpus), settings.texts), settings.min_authors
    )
    total = counts.total()
    shares = defaultdict(float, {analysis: count / total for analysis, count in counts.items()})
    if settings.word_list:
        path = step.data_path(settings.word_list)
        table = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False, usecols=["word", "count"])
        table = table[table["word"].str.isalpha()].nlargest(settings.size, "count")
        # The corpus shows a word in context, so its analysis is the one to trust.
        usual = {analysis.surface: analysis for analysis, _ in reversed(counts.most_common())}
        for word, share in zip(table["word"], table["count"] / table["count"].sum(), strict=True):
            if analysis := usual.get(word) or analyser.word(word):
                shares[analysis] += _WORD_LIST_WEIGHT * share
    return dict(sorted(shares.items(), key=lambda item: -item[1])[: settings.size])


def _segmenter(entries: dict[str, Entry]) -> bytes:
    """A SentencePiece unigram model whose pieces are the words: it finds the likeliest split."""
    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    model.normalizer_spec.name = "identity"
    model.normalizer_spec.add_dummy_prefix = False
    for spelling, entry in entries.items():
        kind = "UNKNOWN" if spelling == UNKNOWN else "NORMAL"
        model.pieces.add(piece=spelling, score=math.log(entry.share) - _SPLIT_COST, type=kind)
    return model.SerializeToString()


def _columns(words: list[Word]) -> Columns:
    concepts = sorted({word.concept for word in words}, key=lambda name: (name[:1] != "=", name))
    numbers = {name: number for number, name in enumerate(concepts)}
    return Columns(
        concepts=np.array([numbers[word.concept] for word in words], np.int32),
        listed=np.array([name for name in concepts if name.startswith("=")]),
        sounds=code_points("".join(word.sound for word in words)),
        sound_starts=np.cumsum([0, *(len(word.sound) for word in words)], dtype=np.int32),
        roles=np.array([ROLES.index(word.role) for word in words], np.int8),
        forms=np.array([FORMS.index(word.form) for word in words], np.int8),
        signs=np.array([word.sign for word in words], np.int8),
    )


def run(step: Step, settings: Settings) -> None:
    analyser = Analyser()
    entries = build_entries(_shares(step, settings, analyser), analyser)
    columns = _columns([entry.word for entry in entries.values()])
    (step.folder / SEGMENTER).write_bytes(_segmenter(entries))
    np.savez_compressed(step.folder / WORDS, allow_pickle=False, **columns._asdict())
    step.report.text(f"{len(entries)} spellings of {columns.concepts.max() + 1} concepts.")
