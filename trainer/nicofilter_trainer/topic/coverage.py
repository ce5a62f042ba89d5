"""The `coverage` stage: the first paper's Table 2, a risk-coverage plot and maps of the embeddings."""

from typing import Annotated, Literal

import msgspec
import numpy as np
from sklearn.manifold import TSNE

from nicofilter.errors import NicofilterError
from nicofilter.model.readings import Readings
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step
from nicofilter_trainer.topic.selective import Answers, table_rows
from nicofilter_trainer.topic.stage import PAPER_GENRES, read_labelled

TABLE = "Genres at each coverage, by Deep Gamblers (DG) and softmax response (SR)"
_MAPPED_TEXTS = 600


class Settings(StageSettings):
    networks: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = ("topic",)
    rivals: dict[str, str] = {}
    """For a network, the one trained by cross-entropy alone that gives its SR columns. Otherwise its own."""
    maps: tuple[str, ...] | None = None
    """The networks whose embeddings are drawn. By default, `networks`."""
    corpus: str = "corpus"
    split: Literal["dev", "test"] = "test"
    sources: list[str] = []
    genres: tuple[str, ...] = PAPER_GENRES


def _read(step: Step, name: str, settings: Settings) -> tuple[Rows, Readings]:
    """The true genres, and a network's readings with its genres narrowed to those that are evaluated."""
    net = CommentNet.load(step.input(name))
    if unknown := set(settings.genres) - set(net.genres):
        raise NicofilterError(f"The network {name} has no genre {', '.join(unknown)}. Set genres.")
    corpus = step.input(settings.corpus)
    texts, truth = read_labelled(
        corpus, net.encoder.column, settings.split, settings.sources, settings.genres
    )
    readings = net.read(texts)
    shares = readings.genres[:, [net.genres.index(genre) for genre in settings.genres]] + np.float32(1e-30)
    return truth, readings._replace(genres=shares / shares.sum(1, keepdims=True))


def _draw_map(step: Step, name: str, truth: Rows, readings: Readings, genres: tuple[str, ...]) -> None:
    rows = np.random.default_rng(step.seed).permutation(len(truth))[:_MAPPED_TEXTS]
    if len(rows) < len(genres):
        return
    projection = TSNE(
        perplexity=min(30, len(rows) / 4), metric="cosine", max_iter=500, random_state=step.seed
    )
    points = projection.fit_transform(readings.vectors[rows])
    with step.report.plot(f"Embeddings of {name}, by t-SNE") as axes:
        for label, genre in enumerate(genres):
            own = points[truth[rows] == label]
            axes.scatter(own[:, 0], own[:, 1], s=9, label=genre)
        axes.set(xticks=[], yticks=[])
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def run(step: Step, settings: Settings) -> None:
    maps = settings.networks if settings.maps is None else settings.maps
    names = dict.fromkeys([*settings.networks, *settings.rivals.values(), *maps])
    results = {name: _read(step, name, settings) for name in names}
    selectors = {}
    for name in settings.networks:
        truth, gambler = results[name]
        rival = results[settings.rivals.get(name, name)][1]
        selectors[name] = {
            "DG": Answers(truth, gambler.genres.argmax(1), -gambler.abstain),
            "SR": Answers(truth, rival.genres.argmax(1), rival.genres.max(1)),
        }
    step.report.table(
        "Texts", [{genre: np.sum(truth == label) for label, genre in enumerate(settings.genres)}]
    )
    step.report.table(TABLE, [row for name, pair in selectors.items() for row in table_rows(name, pair)])
    with step.report.plot("Risk against coverage") as axes:
        for colour, (name, pair) in enumerate(selectors.items()):
            for (selector, answers), line in zip(pair.items(), ("-", "--"), strict=True):
                axes.plot(*answers.risk_curve(), line, color=f"C{colour}", label=f"{name}, {selector}")
        axes.set(xlabel="coverage", ylabel="error rate", xlim=(0.1, 1))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    for name in maps:
        _draw_map(step, name, *results[name], settings.genres)
