"""The `calibrate` stage: each strength hides a stated share of ordinary comments."""

import msgspec
import numpy as np

from nicofilter.errors import NicofilterError
from nicofilter.model.manifest import STRENGTHS, Thresholds
from nicofilter_trainer.corpus.table import read_corpus
from nicofilter_trainer.export import THRESHOLDS
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.nuisance.metrics import ordinary
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_MOST_UNLABELLED = 100_000


class Settings(StageSettings):
    network: str = "blend"
    examples: str = "examples"
    corpus: str = "corpus"
    toxic: tuple[float, ...] = (0.0005, 0.002, 0.0047, 0.012, 0.025)
    """The share of ordinary comments that strengths 1 to 5 hide as toxic."""
    off_topic: tuple[float, ...] = (0.0002, 0.0005, 0.0012, 0.005, 0.012)

    def __post_init__(self) -> None:
        for shares in (self.toxic, self.off_topic):
            if len(shares) != STRENGTHS or [0, *shares, 1] != sorted([0, *shares, 1]):
                raise ValueError(f"toxic and off_topic each need {STRENGTHS} rising shares between 0 and 1")


def _ordinary_texts(step: Step, settings: Settings) -> list[str]:
    """Without labelled dev series, held-out text stands in. Its few bad ones only raise the thresholds."""
    dev = read_examples(step.input(settings.examples), "dev")
    if texts := dev["folded"][ordinary(dev)].tolist():
        return texts
    for split in ("dev", "test"):
        if len(held := read_corpus(step.input(settings.corpus), ["folded"], split)):
            step.report.text(f"No labelled dev series: the corpus's {split} texts are taken as ordinary.")
            return held["folded"][:: len(held) // _MOST_UNLABELLED + 1].to_pylist()
    raise NicofilterError(f"The step {step.name} needs held-out text. Set dev or test_share in the corpus.")


def run(step: Step, settings: Settings) -> None:
    texts = _ordinary_texts(step, settings)
    readings = CommentNet.load(step.input(settings.network)).read(texts)
    toxic, off_topic = (
        tuple(np.quantile(scores, 1 - np.array(shares)).tolist())
        for scores, shares in ((readings.toxic, settings.toxic), (readings.off_topic, settings.off_topic))
    )
    (step.folder / THRESHOLDS).write_bytes(msgspec.json.encode(Thresholds(toxic, off_topic)))
    rows = [{"strength": at + 1, "toxic": toxic[at], "off_topic": off_topic[at]} for at in range(STRENGTHS)]
    step.report.table(f"Thresholds, from {len(texts)} ordinary comments", rows)
