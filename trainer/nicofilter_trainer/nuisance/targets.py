"""What the heads should say about each text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.examples import LEXICON, WRITTEN

TOXIC, SEVERE, OFF_TOPIC, FIRST_KIND = range(4)
_EDGE = 0.1
_ANIME_TALK = re.compile("作画|声優|あにめ|原作|[1-4一二三]期|神回|最終回|次回予告")


class Targets(NamedTuple):
    """One row a text. NaN is unknown, and teaches nothing."""

    folded: list[str]
    nuisance: Tensor
    """(n, 3 + kinds) In the order of the nuisance head."""
    genres: Tensor
    """(n, genres) Probabilities. A text with no subject has an even share of each."""


def stacked(*parts: Targets) -> Targets:
    folded, nuisance, genres = zip(*parts, strict=True)
    return Targets([text for texts in folded for text in texts], torch.cat(nuisance), torch.cat(genres))


def _tagged(examples: pd.DataFrame, tags: Sequence[str]) -> np.ndarray:
    codes, distinct = pd.factorize(examples["tags"].fillna(""))
    return np.array([[tag in listed.split() for tag in tags] for listed in distinct], float)[codes]


def nuisance_targets(examples: pd.DataFrame, kinds: Sequence[str]) -> np.ndarray:
    level = examples["toxicity"].to_numpy(float, na_value=np.nan)
    edge, politics = _tagged(examples, ["edge", "politics"]).T
    written = (examples["source"] == WRITTEN).to_numpy()
    on_a_video = examples["series"].notna().to_numpy()
    # Text that had no video is off-topic on most pages if it is politics. Otherwise nobody knows.
    off_topic = examples["off_topic"].to_numpy(float, na_value=np.nan)
    off_topic = np.where(on_a_video | (written & ((level == 0) | (off_topic == 1))), off_topic, np.nan)
    off_topic[~on_a_video & (politics == 1) & ~np.isnan(level)] = 1
    has_kinds = examples["tags"].notna().to_numpy() & ~np.isnan(level)
    return np.column_stack(
        [
            np.where(level == 0, edge * _EDGE, np.sign(level)),
            np.where(level > 0, level - 1, np.nan),
            off_topic,
            np.where(has_kinds[:, None], _tagged(examples, kinds), np.nan),
        ]
    )


def _genre_targets(examples: pd.DataFrame, genres: Sequence[str]) -> np.ndarray:
    """The paper's pseudo-labels give a reaction every genre in turn. The even share does the same at once."""
    shares = _tagged(examples, genres)
    if "anime" in genres:
        talk = [bool(_ANIME_TALK.search(text)) for text in examples["folded"].tolist()]
        shares[~shares.any(1) & examples["series"].notna().to_numpy() & talk, genres.index("anime")] = 1
    none = ~shares.any(1)
    shares[none] = 1
    shares[examples["tags"].isna().to_numpy() | (none & (examples["source"] == LEXICON).to_numpy())] = np.nan
    return shares / shares.sum(1, keepdims=True)


def labelled(examples: pd.DataFrame, net: CommentNet) -> Targets:
    nuisance, genres = nuisance_targets(examples, net.kinds), _genre_targets(examples, net.genres)
    return Targets(examples["folded"].tolist(), torch.tensor(nuisance).float(), torch.tensor(genres).float())


def presumed_harmless(folded: list[str], net: CommentNet) -> Targets:
    """Labelling picks suspects, so without these a network would never meet an ordinary comment."""
    nuisance = torch.full((len(folded), FIRST_KIND + len(net.kinds)), torch.nan)
    nuisance[:, [TOXIC, OFF_TOPIC]] = 0
    return Targets(folded, nuisance, torch.full((len(folded), len(net.genres)), torch.nan))


def paragraphs(targets: Targets, count: int, rng: np.random.Generator) -> Targets:
    """Long replies, made of short texts. Without them, length alone would raise the scores."""
    toxic = targets.nuisance[:, TOXIC].numpy()
    harmless, abusive = np.flatnonzero(toxic == 0), np.flatnonzero(toxic == 1)
    keys = np.where(rng.random(count) < 0.2, rng.choice(abusive, count), rng.choice(harmless, count))
    folded = []
    for key in keys:
        rows = rng.permutation([key, *rng.choice(harmless, rng.integers(1, 10))])
        folded.append("。".join(targets.folded[row] for row in rows))
    nuisance = torch.full((count, targets.nuisance.shape[1]), torch.nan)
    nuisance[:, :OFF_TOPIC] = targets.nuisance[keys, :OFF_TOPIC]
    return Targets(folded, nuisance, torch.full((count, targets.genres.shape[1]), torch.nan))
