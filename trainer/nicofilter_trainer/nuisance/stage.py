"""The `nuisance` stage: trains every head of any network on the labelled examples."""

import numpy as np

from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.examples import read_examples
from nicofilter_trainer.nuisance.lessons import Lessons, teach, unlabelled
from nicofilter_trainer.nuisance.metrics import report_dev
from nicofilter_trainer.nuisance.targets import labelled, paragraphs, presumed_harmless, stacked
from nicofilter_trainer.step import Step


class Settings(Lessons):
    pass


def run(step: Step, settings: Settings) -> None:
    net = CommentNet.load(step.input(settings.network))
    folder = step.input(settings.examples)
    examples = read_examples(folder, "train")
    known = labelled(examples, net)
    known = stacked(known, paragraphs(known, settings.paragraphs, np.random.default_rng(step.seed)))
    others = unlabelled(step.input(settings.corpus), settings.unlabelled, examples, step.seed)
    teach(step, net, stacked(known, presumed_harmless(others, net)), len(known.folded), settings)
    report_dev(step, folder, net)
