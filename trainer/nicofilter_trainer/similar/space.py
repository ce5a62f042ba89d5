"""The `space` stage: where ordinary comments lie, so that a few clicks can mark out a kind.

It keeps their mean and covariance, and nothing of any one comment.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain

import numpy as np

from nicofilter.errors import NicofilterError
from nicofilter.filter.similar.clusters import unit
from nicofilter.model.readings import Floats, Readings
from nicofilter.model.space import SPACE, Space, network_features
from nicofilter.text import fold
from nicofilter_trainer.fast.vectors import VECTORS
from nicofilter_trainer.loop import Count
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.similar.sample import sample_texts
from nicofilter_trainer.step import Step

_COMMON_PIECE = 3e-4
_WHITENING = 0.3
_HEADS_WEIGHT = 0.6
_PIECES_WEIGHT = 1.6


class Settings(StageSettings):
    network: str
    """The step whose network is exported."""
    ordinary: dict[str, Count]
    """How many texts of each source stand for ordinary comments."""
    corpus: str = "corpus"
    vectors: str = "vectors"
    width: Count = 112
    """How much of each skip-gram vector is kept."""


def _whitening(features: Floats) -> Floats:
    """Evens out the variances part of the way, and makes them sum to 1. The largest come first."""
    variances, axes = np.linalg.eigh(np.cov(features.T))
    scales = (variances.clip(0) + 0.1 * variances.mean()) ** -_WHITENING
    return (axes * scales / np.sqrt(variances @ scales**2))[:, ::-1].astype(np.float32)


def _projection(readings: Readings) -> Floats:
    features, width = network_features(readings), readings.vectors.shape[1]
    projection = np.zeros((features.shape[1],) * 2, np.float32)
    projection[:width, :width] = _whitening(features[:, :width])
    projection[width:, width:] = _whitening(features[:, width:]) * _HEADS_WEIGHT
    return projection


def fit_space(readings: Readings, pieces: Sequence[Sequence[int]], vectors: Floats, width: int) -> Space:
    counts = np.bincount(np.fromiter(chain.from_iterable(pieces), np.int64), minlength=len(vectors))
    weights = (_COMMON_PIECE / (_COMMON_PIECE + counts / counts.sum())).astype(np.float32)
    weights[:2] = 0
    reduced = vectors @ _whitening(vectors)[:, :width]
    zero, one = np.zeros(1, np.float32), np.ones(1, np.float32)
    directions = (unit(reduced) * 127).round().astype(np.int8)
    space = Space(_projection(readings), directions, weights, one, zero, zero)
    spread = np.sqrt(space.places(readings, pieces)[:, -reduced.shape[1] :].var(0).sum())
    space = replace(space, piece_scale=one * _PIECES_WEIGHT / spread)
    places = space.places(readings, pieces)
    return replace(space, mean=places.mean(0), covariance=np.cov(places.T, dtype=np.float32))


def run(step: Step, settings: Settings) -> None:
    net = CommentNet.load(step.input(settings.network))
    folded = fold([text for text, _ in sample_texts(step.input(settings.corpus), settings.ordinary)])
    vectors = np.load(step.input(settings.vectors) / VECTORS)
    if len(vectors) != net.encoder.tokenizer.size:
        raise NicofilterError(
            f"The steps {settings.vectors} and {settings.network} use different vocabularies."
        )
    space = fit_space(net.read(folded), net.encoder.tokenizer.encode(folded), vectors, settings.width)
    (step.folder / "bundle").mkdir(exist_ok=True)
    np.savez(step.folder / "bundle" / SPACE, allow_pickle=False, **asdict(space))
    step.report.text(f"{len(space.mean)} dimensions, measured on {len(folded)} texts.")
