"""Several trained steps, read as one model."""

from collections.abc import Mapping

import torch

from nicofilter.errors import NicofilterError
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.nuisance.lessons import nuisance_logits
from nicofilter_trainer.nuisance.ngrams import HEADS, WEIGHTS, ngram_logits
from nicofilter_trainer.nuisance.targets import Targets
from nicofilter_trainer.processes import new_accelerator
from nicofilter_trainer.step import Step

_AT_ONCE = 100_000


def consensus(step: Step, teachers: Mapping[str, float], folded: list[str]) -> Targets:
    """The weighted mean of the teachers' logits. An `ngrams` step speaks for its own heads only."""
    folders = {step.input(name): weight for name, weight in teachers.items()}
    linear = {folder: weight for folder, weight in folders.items() if (folder / WEIGHTS).is_file()}
    device = new_accelerator().device
    nets = {CommentNet.load(folder).to(device): folders[folder] for folder in folders if folder not in linear}
    if len({(net.genres, net.kinds) for net in nets}) != 1:
        raise NicofilterError(f"The teachers of {step.name} must include networks, all with the same genres.")
    total = sum(nets.values())
    nuisance, genres = [], []
    for start in range(0, len(folded), _AT_ONCE):
        texts = folded[start : start + _AT_ONCE]
        said = [(net.logits(texts), weight / total) for net, weight in nets.items()]
        nuisance.append(torch.stack([nuisance_logits(logits) * share for logits, share in said]).sum(0))
        bets = torch.stack([logits.genres.softmax(-1) * share for logits, share in said]).sum(0)
        genres.append(bets[:, :-1] + bets[:, -1:] / (bets.shape[1] - 1))
    logits = torch.cat(nuisance)
    votes = [torch.from_numpy(ngram_logits(folder, folded)) * weight for folder, weight in linear.items()]
    logits[:, HEADS] = sum(votes, logits[:, HEADS] * total) / sum(folders.values())
    return Targets(folded, logits.sigmoid(), torch.cat(genres))
