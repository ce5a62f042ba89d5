"""The `vocabulary` stage: a SentencePiece model in which no piece is one writer's own phrase."""

import io
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import sentencepiece
from numpy.typing import NDArray
from sentencepiece import sentencepiece_model_pb2
from tqdm import tqdm

from nicofilter.errors import NicofilterError
from nicofilter.model.tokenizer import SENTENCEPIECE, SentencePieceTokenizer
from nicofilter_trainer.corpus.table import scan_corpus
from nicofilter_trainer.loop import Count
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_SPECIAL_PIECES = 2


class Settings(StageSettings):
    corpus: str = "corpus"
    size: Count = 32_000
    """The most pieces. Padding is piece 0 and the unknown piece is 1."""
    longest_piece: Count = 8
    character_coverage: float = 0.9997
    texts: Count = 500_000
    """The most distinct texts to sample from each source."""
    sample: dict[str, int] = {}
    """Another limit for some sources."""
    repeat: dict[str, Count] = {}
    """How many times some sources' texts count."""
    min_authors: Count = 10
    """A piece is dropped unless this many authors use it. A text with no author counts as one."""


def _hashes(texts: pd.Series) -> NDArray[np.uint64]:
    return pd.util.hash_array(texts.to_numpy(object), categorize=False)


def author_hashes(rows: pd.DataFrame) -> NDArray[np.uint64]:
    return _hashes((rows["source"] + "\0" + rows["author"]).fillna(rows["folded"]))


def _sample(corpus: Path, settings: Settings) -> dict[str, list[str]]:
    """Each source's distinct texts with the smallest hashes: a random sample, in flat memory."""
    samples: dict[str, pd.Series] = {}
    for batch in scan_corpus(corpus, ["source", "folded"], "train"):
        for source, texts in batch.to_pandas().groupby("source")["folded"]:
            both = pd.concat([samples.get(source), texts.set_axis(_hashes(texts))])
            limit = settings.sample.get(source, settings.texts)
            samples[source] = both[~both.index.duplicated()].sort_index(kind="stable").iloc[:limit]
    if unknown := {*settings.sample, *settings.repeat} - set(samples):
        raise NicofilterError(f"The corpus has no source {', '.join(unknown)}. Check sample and repeat.")
    return {source: texts.tolist() for source, texts in samples.items()}


def _train(texts: Iterator[str], settings: Settings) -> bytes:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=texts,
            model_writer=model,
            vocab_size=settings.size,
            hard_vocab_limit=False,
            max_sentencepiece_length=settings.longest_piece,
            character_coverage=settings.character_coverage,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            split_by_unicode_script=False,
            pad_id=0,
            unk_id=1,
            bos_id=-1,
            eos_id=-1,
            num_threads=os.cpu_count() or 1,
            minloglevel=2,
        )
    except RuntimeError as error:
        raise NicofilterError(f"SentencePiece cannot use these settings on this corpus: {error}") from error
    return model.getvalue()


def _widely_used(corpus: Path, tokenizer: SentencePieceTokenizer, min_authors: int) -> NDArray[np.bool_]:
    """Which pieces have enough authors. Authors are remembered only until a piece has enough."""
    enough = np.arange(tokenizer.size) < _SPECIAL_PIECES
    pending = None
    batches = scan_corpus(corpus, ["source", "author", "folded"], "train")
    for batch in tqdm(batches, "authors of each piece", unit=" batches", mininterval=1):
        rows = batch.to_pandas()
        authors = author_hashes(rows)
        pieces = tokenizer.encode(rows["folded"].tolist())
        flat = np.fromiter(chain.from_iterable(pieces), np.int64)
        uses = pd.DataFrame({"piece": flat, "author": authors.repeat(list(map(len, pieces)))})
        pending = pd.concat([pending, uses[~enough[flat]]]).drop_duplicates()
        enough |= np.bincount(pending["piece"], minlength=tokenizer.size) >= min_authors
        pending = pending[~enough[pending["piece"]]]
    return enough


def run(step: Step, settings: Settings) -> None:
    corpus = step.input(settings.corpus)
    samples = _sample(corpus, settings)
    texts = chain.from_iterable(sample * settings.repeat.get(name, 1) for name, sample in samples.items())
    trained = SentencePieceTokenizer(_train(texts, settings))
    keep = _widely_used(corpus, trained, settings.min_authors)
    model = sentencepiece_model_pb2.ModelProto.FromString(trained.serialised)  # type: ignore[attr-defined]
    for piece in np.flatnonzero(~keep)[::-1]:
        del model.pieces[piece]
    if len(model.pieces) == _SPECIAL_PIECES:
        raise NicofilterError(f"No piece has {settings.min_authors} authors. Use a larger corpus.")
    (step.folder / SENTENCEPIECE).write_bytes(model.SerializeToString())
    step.report.table("Sample", [{"source": name, "texts": len(sample)} for name, sample in samples.items()])
    step.report.text(
        f"{keep.sum()} pieces, after dropping {(~keep).sum()} with fewer than {settings.min_authors} authors."
    )
