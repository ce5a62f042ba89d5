"""The `lexicon` stage: the words by which "hide similar" knows a paraphrase.

They suit any bundle, so the two files that it writes ship in the package `nicofilter.words`.
"""

import gzip
import math
from collections import defaultdict

import msgspec
import pandas as pd
from sentencepiece import sentencepiece_model_pb2

from nicofilter.words import SEGMENTER, WORDS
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


def run(step: Step, settings: Settings) -> None:
    analyser = Analyser()
    entries = build_entries(_shares(step, settings, analyser), analyser)
    words = {spelling: entry.word for spelling, entry in entries.items()}
    (step.folder / SEGMENTER).write_bytes(_segmenter(entries))
    (step.folder / WORDS).write_bytes(gzip.compress(msgspec.json.encode(words), mtime=0))
    step.report.text(f"{len(words)} spellings of {len({word.concept for word in words.values()})} concepts.")
