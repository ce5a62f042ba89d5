"""The `vectors` stage: skip-gram vectors for the vocabulary's pieces."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import Word2Vec
from tqdm import tqdm

from nicofilter.model.tokenizer import Tokenizer, read_tokenizer
from nicofilter_trainer.corpus.table import scan_corpus
from nicofilter_trainer.loop import Count
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

VECTORS = "vectors.npy"


class Settings(StageSettings):
    corpus: str = "corpus"
    vocabulary: str = "vocabulary"
    width: Count = 128
    window: Count = 6
    epochs: Count = 5
    repeat: dict[str, Count] = {}
    """How many times some sources' texts count."""


def _write_pieces(corpus: Path, tokenizer: Tokenizer, repeat: dict[str, int], path: Path) -> None:
    """One text a line. A text that is repeated close by, as memes are, counts once."""
    with path.open("w", encoding="ascii") as file:
        for batch in tqdm(scan_corpus(corpus, ["source", "folded"], "train"), "pieces", unit=" batches"):
            for source, texts in batch.to_pandas().drop_duplicates().groupby("source")["folded"]:
                lines = [" ".join(map(str, ids)) + "\n" for ids in tokenizer.encode(texts.tolist())]
                file.writelines(lines * repeat.get(source, 1))


def run(step: Step, settings: Settings) -> None:
    tokenizer = read_tokenizer(step.input(settings.vocabulary))
    with TemporaryDirectory(dir=step.folder) as folder:
        lines = Path(folder, "pieces.txt")
        _write_pieces(step.input(settings.corpus), tokenizer, settings.repeat, lines)
        model = Word2Vec(
            corpus_file=str(lines),
            vector_size=settings.width,
            sg=1,
            window=settings.window,
            min_count=1,
            sample=1e-4,
            epochs=settings.epochs,
            seed=step.seed,
            workers=os.cpu_count() or 1,
        )
    learnt = model.wv.vectors - model.wv.vectors.mean(0)
    vectors = np.zeros((tokenizer.size, settings.width), np.float32)
    vectors[list(map(int, model.wv.index_to_key))] = learnt / np.linalg.norm(learnt, axis=1, keepdims=True)
    np.save(step.folder / VECTORS, vectors)
    step.report.text(f"{len(learnt)} vectors, from {model.corpus_total_words} pieces of text.")
