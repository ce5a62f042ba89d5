"""The `encoder` stage: a new fast network, which starts from the skip-gram vectors."""

import math

import msgspec
import numpy as np
import torch

from nicofilter.model.tokenizer import SENTENCEPIECE, SentencePieceTokenizer
from nicofilter_trainer.fast.encoder import FastEncoder, Shape
from nicofilter_trainer.fast.vectors import VECTORS
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.recipe import StageSettings
from nicofilter_trainer.step import Step

_SPREAD = 0.5


class Settings(StageSettings):
    vocabulary: str = "vocabulary"
    vectors: str = "vectors"
    shape: Shape = msgspec.field(default_factory=Shape)


def run(step: Step, settings: Settings) -> None:
    tokenizer = SentencePieceTokenizer((step.input(settings.vocabulary) / SENTENCEPIECE).read_bytes())
    vectors = torch.from_numpy(np.load(step.input(settings.vectors) / VECTORS))
    encoder = FastEncoder(tokenizer, vectors.shape[1], settings.shape)
    encoder.get_buffer("embedding.pretrained").copy_(vectors * _SPREAD * math.sqrt(vectors.shape[1]))
    CommentNet(encoder).save(step.folder)
