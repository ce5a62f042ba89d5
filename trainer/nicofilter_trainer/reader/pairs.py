"""The `pairs` stage: encodes each pair of news and comment once, with a frozen encoder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from tqdm import tqdm

from nicofilter.errors import NicofilterError
from nicofilter.model.bundle import Model
from nicofilter.model.readings import Floats
from nicofilter.text import fold
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.processes import new_accelerator
from nicofilter_trainer.reader.encoders import Bert, BertPairs
from nicofilter_trainer.reader.ratings import read_ratings
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_VECTORS = "pairs.npy"
_BERT_BATCH = 32
_BUNDLE_BATCH = 20_000


class Settings(StageSettings):
    ratings: str = "ratings"
    bert: Bert | None = None
    bundle: str | None = None
    """Without `bert`, the folder of a bundle that reads the texts. Without either, the default bundle."""


def distinct_pairs(ratings: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The news and the text of each pair, by its number."""
    pairs = ratings.drop_duplicates("pair")
    return pairs["news"].tolist(), pairs["text"].tolist()


def read_vectors(folder: Path) -> np.ndarray:
    if not (folder / _VECTORS).is_file():
        raise NicofilterError(f"The step {folder.name} makes no vectors of pairs. Name a pairs step.")
    return np.load(folder / _VECTORS)


@torch.no_grad()
def _by_bert(bert: Bert, news: list[str], texts: list[str]) -> Iterator[tuple[Rows, Floats]]:
    encoder = BertPairs(bert, news, texts).to(new_accelerator().device).eval()
    by_length = np.argsort([len(above) + len(text) for above, text in zip(news, texts, strict=True)])
    for start in range(0, len(texts), _BERT_BATCH):
        rows = by_length[start : start + _BERT_BATCH]
        yield rows, encoder(rows).cpu().numpy()


def _by_bundle(model: Model, news: list[str], texts: list[str]) -> Iterator[tuple[Rows, Floats]]:
    """A bundle reads one text at a time, so a pair is the two vectors side by side."""
    news_rows, distinct = pd.factorize(pd.Series(news))
    news_vectors = model.read(fold(distinct.tolist())).vectors
    for start in range(0, len(texts), _BUNDLE_BATCH):
        vectors = model.read(fold(texts[start : start + _BUNDLE_BATCH])).vectors
        rows = start + np.arange(len(vectors))
        yield rows, np.hstack([vectors, news_vectors[news_rows[rows]]])


def run(step: Step, settings: Settings) -> None:
    news, texts = distinct_pairs(read_ratings(step.input(settings.ratings)))
    if settings.bert:
        encoded = _by_bert(settings.bert, news, texts)
    else:
        encoded = _by_bundle(Model(Path(settings.bundle) if settings.bundle else None), news, texts)
    table = None
    with tqdm(desc=step.name, total=len(texts), mininterval=1) as bar:
        for rows, vectors in encoded:
            if table is None:
                shape = len(texts), vectors.shape[1]
                table = np.lib.format.open_memmap(step.folder / _VECTORS, "w+", np.float16, shape)
            table[rows] = vectors
            bar.update(len(rows))
    step.report.text(f"Encoded {len(texts)} pairs, in {shape[1]} dimensions.")
