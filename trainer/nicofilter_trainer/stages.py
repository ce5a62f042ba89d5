"""The stages that a recipe can use. Each is also a subcommand of `nicofilter train`.

A stage is a module with a `Settings` struct and a function `run(step: Step, settings: Settings)`.
Modules load on first use, so `--help` needs no torch.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Stage(NamedTuple):
    module: str
    summary: str
    parallel: bool = False
    """Whether it calls `loop.fit`, and so runs in every process under torchrun."""

    def load(self) -> ModuleType:
        return import_module(f"nicofilter_trainer.{self.module}")


STAGES = {
    "corpus": Stage("corpus.stage", "Read, clean and fold raw corpora."),
    "vocabulary": Stage("vocabulary", "Train a SentencePiece vocabulary."),
    "pretrain": Stage("pretrain.stage", "Pretrain a transformer by masked LM or ELECTRA.", parallel=True),
    "topic": Stage("topic.stage", "Fine-tune the genre head, with an abstain output.", parallel=True),
    "coverage": Stage("topic.coverage", "Compare genre classifiers at each coverage, with plots."),
    "vectors": Stage("fast.vectors", "Train skip-gram vectors for the vocabulary."),
    "encoder": Stage("fast.stage", "Start a fast network from the skip-gram vectors."),
    "examples": Stage("nuisance.examples", "Join the labels to their texts."),
    "ngrams": Stage("nuisance.ngrams", "Train a linear model of character n-grams."),
    "nuisance": Stage("nuisance.stage", "Train every head on the labelled examples.", parallel=True),
    "distill": Stage("nuisance.distill", "Train a network on its teachers' scores.", parallel=True),
    "blend": Stage("nuisance.blend", "Join a network and an n-gram model."),
    "candidates": Stage("nuisance.candidates", "Write sheets of the comments most worth labelling."),
    "calibrate": Stage("nuisance.calibrate", "Set each strength's thresholds on ordinary comments."),
    "evaluate": Stage("nuisance.evaluate", "Measure the bundle on held-out comments, for its model card."),
    "commenter": Stage("commenter.stage", "Learn commenter vectors by BPR or LightGCN.", parallel=True),
    "fold-in": Stage("commenter.newcomers", "Give vectors to commenters who were not in the graph."),
    "ratings": Stage("reader.ratings", "Read, clean and split readers' ratings."),
    "pairs": Stage("reader.pairs", "Encode each pair of news and comment, with a frozen encoder."),
    "reader": Stage("reader.stage", "Train and compare models of one reader's rating.", parallel=True),
    "simulate": Stage("reader.simulate", "Train the bundle's reader on simulated readers.", parallel=True),
    "lexicon": Stage("similar.lexicon", "Build the word list by which paraphrases are known."),
    "space": Stage("similar.space", "Measure where ordinary comments lie, for hiding a kind."),
    "export": Stage("export", "Write the bundle, and check it against the torch network."),
}
