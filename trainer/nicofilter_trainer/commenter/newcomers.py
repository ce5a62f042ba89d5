"""The `fold-in` stage: gives vectors to accounts that were not in the training graph, without retraining."""

from nicofilter_trainer.commenter.edges import Edges, read_edges
from nicofilter_trainer.commenter.graph import Commenters
from nicofilter_trainer.reader.survey import simulated_survey
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step


class Settings(StageSettings):
    commenters: str = "commenter"
    """The step that learnt the vectors."""
    edges: Edges | None = None
    """The newcomers' edges. Without it, the built-in sample's."""


def run(step: Step, settings: Settings) -> None:
    learnt = Commenters.load(step.input(settings.commenters))
    edges = read_edges(step, settings.edges) if settings.edges else simulated_survey().newcomers
    grown = learnt.folded_in(edges)
    grown.save(step.folder)
    added = grown.factors.accounts[len(learnt.accounts) :]
    step.report.table(
        "Newcomers", [{"folded in": len(added), "with no known target": int((~added.any(1)).sum())}]
    )
