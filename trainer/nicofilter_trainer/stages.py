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
    "export": Stage("export", "Write the bundle, and check it against the torch network."),
}
