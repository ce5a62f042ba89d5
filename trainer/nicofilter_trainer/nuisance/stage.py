"""The `nuisance` stage: trains every head of any network on the labelled examples."""

from nicofilter_trainer.nuisance.lessons import Lessons, materials, teach
from nicofilter_trainer.nuisance.targets import presumed_harmless, stacked
from nicofilter_trainer.step import Step


class Settings(Lessons):
    pass


def run(step: Step, settings: Settings) -> None:
    net, known, others = materials(step, settings)
    teach(step, net, stacked(known, presumed_harmless(others, net)), len(known.folded), settings)
