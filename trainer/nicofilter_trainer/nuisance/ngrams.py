"""The `ngrams` stage: logistic regression on character n-grams, which `blend` joins to a network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from nicofilter.model.ngrams import BITS, Ngrams, features, hashed_grams
from nicofilter_trainer.corpus.table import scan_corpus
from nicofilter_trainer.loop import Count
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.nuisance.lessons import unlabelled
from nicofilter_trainer.nuisance.metrics import ranking
from nicofilter_trainer.nuisance.targets import OFF_TOPIC, TOXIC, nuisance_targets
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step
from nicofilter_trainer.vocabulary import author_hashes

_HEADS = [TOXIC, OFF_TOPIC]
_AUTHOR_BITS = 64


class Settings(StageSettings):
    corpus: str = "corpus"
    examples: str = "examples"
    unlabelled: dict[str, int] = {}
    """How many unlabelled texts of each source to take as harmless."""
    c: float = 1.0
    """The inverse of the regularisation strength."""
    min_authors: Count = 5
    """An n-gram gets no weight unless this many authors use it."""


def _matrix(folded: Sequence[str]) -> sparse.csr_matrix:
    starts, buckets, worth = features(folded)
    return sparse.csr_matrix((worth.repeat(np.diff(starts)), buckets, starts), (len(folded), 2**BITS))


def _widely_used(corpus: Path, folded: list[str], min_authors: int) -> np.ndarray:
    """The buckets in which an n-gram of `folded` has enough authors in the corpus.

    Each author sets one bit of the n-gram's mask, so the count of bits never overstates.
    """
    hashes, counts = np.unique(hashed_grams(folded)[1], return_counts=True)
    grams = pd.Index(hashes[counts > 1])
    masks = np.zeros(len(grams) + 1, np.uint64)
    for batch in scan_corpus(corpus, ["source", "author", "folded"], "train"):
        texts = batch.to_pandas().drop_duplicates()
        rows, hashes = hashed_grams(texts["folded"].tolist())
        np.bitwise_or.at(masks, grams.get_indexer(hashes), (1 << author_hashes(texts) % _AUTHOR_BITS)[rows])
    return np.unique(grams.to_numpy()[np.bitwise_count(masks[:-1]) >= min_authors] >> (32 - BITS))


def _fit(matrix: sparse.csr_matrix, wanted: np.ndarray, c: float) -> tuple[np.ndarray, float]:
    """Each n-gram is first scaled by how unevenly the two classes use it."""
    inside = matrix[wanted].sum(0).A1 + 0.5
    outside = matrix[~wanted].sum(0).A1 * wanted.sum() / (~wanted).sum() + 0.5
    scales = np.abs(np.log(inside / outside)) + 0.5
    model = LogisticRegression(C=c, solver="liblinear", dual=True, max_iter=200, tol=1e-2, random_state=0)
    model.fit(matrix @ sparse.diags(scales), wanted)
    return model.coef_[0] * scales, model.intercept_[0]


def run(step: Step, settings: Settings) -> None:
    folder, corpus = step.input(settings.examples), step.input(settings.corpus)
    examples = read_examples(folder, "train")
    labelled = examples["folded"].tolist()
    others = unlabelled(corpus, settings.unlabelled, examples, step.seed)
    buckets = _widely_used(corpus, labelled, settings.min_authors)
    matrix = _matrix(labelled + others)[:, buckets]
    targets = np.r_[nuisance_targets(examples, ())[:, _HEADS], np.zeros((len(others), len(_HEADS)))]
    fitted = [_fit(matrix[~np.isnan(head)], head[~np.isnan(head)] == 1, settings.c) for head in targets.T]
    learnt, biases = (np.array(part, np.float32).T for part in zip(*fitted, strict=True))
    scales = np.abs(learnt).max(0) / 127
    weights = np.zeros((2**BITS, len(_HEADS)), np.int8)
    weights[buckets] = (learnt / scales).round()
    alone = np.ones(len(_HEADS), np.float32)
    ngrams = Ngrams(weights, scales, biases, shares=alone, brevity=alone * 0, severity=alone * 0)
    ngrams.save(step.folder)
    step.report.text(f"{len(buckets)} n-grams have {settings.min_authors} authors or more.")
    if len(dev := read_examples(folder, "dev")):
        step.report.table("On the dev series", [ranking(dev, *ngrams.logits(dev["folded"].tolist()).T)])
