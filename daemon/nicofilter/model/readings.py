"""What a model says about a batch of texts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Readings(NamedTuple):
    """One row a text. The field names are the output names of a bundle's network."""

    toxic: Floats
    """(n,) The probability of toxicity level 1 or 2."""
    severe: Floats
    """(n,) The probability of level 2, at most `toxic`."""
    off_topic: Floats
    """(n,) The probability of being off-topic on a page that is not about the text's subject."""
    abstain: Floats
    """(n,) The genre classifier's reservation."""
    genres: Floats
    """(n, genres) Sums to 1."""
    kinds: Floats
    """(n, kinds) An independent probability for each kind of nuisance."""
    vectors: Floats
    """(n, width) The sentence vectors that the heads read."""

    def take(self, rows: NDArray[np.intp] | slice) -> "Readings":
        return Readings(*(column[rows] for column in self))

    def ratings(self) -> Floats:
        """The 1-5 rating of an average reader: 1 is harmless, 3 is level 1 and 5 is level 2."""
        return 1 + 2 * (self.toxic + self.severe)
