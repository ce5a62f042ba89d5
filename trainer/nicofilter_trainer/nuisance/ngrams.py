"""The `ngrams` stage: logistic regression on character n-grams. It errs differently from a network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from nicofilter.text import code_points
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.nuisance.lessons import unlabelled
from nicofilter_trainer.nuisance.metrics import ranking
from nicofilter_trainer.nuisance.targets import OFF_TOPIC, TOXIC, nuisance_targets
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

HEADS = [TOXIC, OFF_TOPIC]
WEIGHTS = "ngrams.npz"
_BUCKETS = 2**22
_LONGEST = 4
_AT_ONCE = 100_000


class Settings(StageSettings):
    corpus: str = "corpus"
    examples: str = "examples"
    unlabelled: dict[str, int] = {}
    """How many unlabelled texts of each source to take as harmless."""
    c: float = 1.0
    """The inverse of the regularisation strength."""


def _features(folded: Sequence[str]) -> sparse.csr_matrix:
    """Hashed n-grams, for all the texts at once. A long text's count for less."""
    points = code_points("".join(f"\2{text}\3" for text in folded)).astype(np.uint64)
    owners = (np.cumsum(points == 2) - 1).astype(np.int32)
    hashes, rows, columns = np.zeros_like(points), [], []
    for extra in range(_LONGEST):
        count = len(points) - extra
        hashes = (hashes[:count] + points[extra:] + 1) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> 29
        within = owners[:count] == owners[extra:]
        rows.append(owners[:count][within])
        columns.append((hashes[within] % _BUCKETS).astype(np.int32))
    places = np.concatenate(rows), np.concatenate(columns)
    present = sparse.csr_matrix((np.ones(len(places[0]), bool), places), (len(folded), _BUCKETS))
    return sparse.diags((present.getnnz(1) + 10.0) ** -0.35) @ present


def _fit(features: sparse.csr_matrix, wanted: np.ndarray, c: float) -> tuple[np.ndarray, float]:
    """Each n-gram is first scaled by how unevenly the two classes use it."""
    inside = features[wanted].sum(0).A1 + 0.5
    outside = features[~wanted].sum(0).A1 * wanted.sum() / (~wanted).sum() + 0.5
    scales = (np.abs(np.log(inside / outside)) + 0.5) * (features.getnnz(0) > 1)
    model = LogisticRegression(C=c, solver="liblinear", dual=True, max_iter=200, tol=1e-2, random_state=0)
    model.fit(features @ sparse.diags(scales), wanted)
    return (model.coef_[0] * scales).astype(np.float32), model.intercept_[0]


def ngram_logits(folder: Path, folded: Sequence[str]) -> np.ndarray:
    """(n, 2): a logit for each of `HEADS`."""
    with np.load(folder / WEIGHTS) as saved:
        weights, biases = saved["weights"].T.copy(), saved["biases"]
    slices = [_features(folded[at : at + _AT_ONCE]) @ weights for at in range(0, len(folded), _AT_ONCE)]
    return (np.concatenate(slices) + biases).astype(np.float32)


def run(step: Step, settings: Settings) -> None:
    folder = step.input(settings.examples)
    examples = read_examples(folder, "train")
    others = unlabelled(step.input(settings.corpus), settings.unlabelled, examples["folded"], step.seed)
    features = _features([*examples["folded"].tolist(), *others])
    targets = np.r_[nuisance_targets(examples, ())[:, HEADS], np.zeros((len(others), len(HEADS)))]
    fitted = [_fit(features[~np.isnan(head)], head[~np.isnan(head)] == 1, settings.c) for head in targets.T]
    weights, biases = zip(*fitted, strict=True)
    np.savez(step.folder / WEIGHTS, weights=weights, biases=biases)
    if len(dev := read_examples(folder, "dev")):
        scores = ngram_logits(step.folder, dev["folded"].tolist())
        step.report.table("On the dev series", [ranking(dev, *scores.T)])
