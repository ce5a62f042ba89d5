"""A bundle's reader network: how this viewer's clicks, and who wrote a comment, move its toxicity."""

from typing import NamedTuple

import numpy as np
import onnxruntime

from nicofilter.model.manifest import Manifest
from nicofilter.model.readings import Floats, Readings

READER = "reader.onnx"
READER_WEIGHTS = "reader.safetensors"
"""The same network for torch, which `nicofilter train personal` starts from."""
# Whatever its weights, the network moves a comment's log-odds by no more than these.
MOST_RAISE = 1.0
MOST_LOWER = 1.5
MOST_TIP = 0.5


class ReaderInputs(NamedTuple):
    """The field names are the network's input names."""

    comments: Floats
    """(comments, features)"""
    clicks: Floats
    """(clicks, features)"""
    signs: Floats
    """(clicks,) 1 for "hide similar", -1 for "keep", and 0 for a click that doesn't count here."""
    authors: Floats
    """(authors, commenter width)"""
    disliked: Floats
    """(disliked, commenter width) The authors of the comments that the viewer hid."""
    same: Floats
    """(authors, disliked) 1 where the two are one person, 0 where not, and -1 for padding."""


class Leanings(NamedTuple):
    """Shifts in log-odds. The field names are the network's output names."""

    content: Floats
    """(comments,) Up for being like a hidden comment, and down for being like a kept one."""
    habit: Floats
    """(authors,) Up for their past comments."""
    company: Floats
    """(authors,) Up for being one of the disliked authors, or like one."""


def pair_features(comments: Readings, titles: Readings) -> Floats:
    """Each comment with its page's title or post. `titles` has a row for each comment, or one for all."""
    subjects = comments.genres * (1 - comments.abstain[:, None])
    scores = comments.toxic, comments.severe, comments.off_topic, comments.kinds, subjects
    return np.column_stack(
        [comments.vectors, *scores, subjects * titles.genres * (1 - titles.abstain[:, None])]
    )


def fingerprint(manifest: Manifest) -> str:
    """A personal network fits only the bundle that it was tuned on."""
    return " ".join(digest for name, digest in manifest.files.items() if name.endswith(".onnx"))


class Reader:
    def __init__(self, network: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])

    def __call__(self, inputs: ReaderInputs) -> Leanings:
        return Leanings(*self._session.run(Leanings._fields, inputs._asdict()))
