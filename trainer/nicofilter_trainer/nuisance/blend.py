"""The `blend` stage: joins a network and an n-gram model into the one model that a bundle serves."""

import numpy as np

from nicofilter.errors import NicofilterError
from nicofilter.model.ngrams import Ngrams
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.metrics import report_dev
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step


class Settings(StageSettings):
    """Each pair is for toxic, then off-topic. `nicofilter.model.ngrams.Ngrams` says what they do."""

    network: str = "distill"
    ngrams: str = "ngrams"
    examples: str = "examples"
    shares: tuple[float, float] = (0.42, 0.38)
    brevity: tuple[float, float] = (0.45, 0.45)
    severity: tuple[float, float] = (0.5, 0.0)


def run(step: Step, settings: Settings) -> None:
    net = CommentNet.load(step.input(settings.network))
    if not (ngrams := Ngrams.load(step.input(settings.ngrams))):
        raise NicofilterError(f"The step {settings.ngrams} makes no n-gram model. Name an ngrams step.")
    shares, brevity, severity = np.array([settings.shares, settings.brevity, settings.severity], np.float32)
    net.ngrams = ngrams._replace(shares=shares, brevity=brevity, severity=severity)
    net.save(step.folder)
    report_dev(step, step.input(settings.examples), net)
