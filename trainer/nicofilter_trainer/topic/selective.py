"""Selective classification: how good the answers are when only the most confident share is given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_fscore_support

COVERAGES = (1.0, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7)


class Answers(NamedTuple):
    truth: NDArray[np.intp]
    predicted: NDArray[np.intp]
    confidence: NDArray[np.floating]

    def _ranked(self) -> NDArray[np.intp]:
        return np.argsort(-self.confidence, kind="stable")

    def scores(self, coverage: float) -> dict[str, float]:
        """Accuracy, and precision, recall and F averaged over the genres."""
        kept = self._ranked()[: max(round(coverage * len(self.truth)), 1)]
        truth, predicted = self.truth[kept], self.predicted[kept]
        precision, recall, f, _ = precision_recall_fscore_support(
            truth, predicted, average="macro", zero_division=0
        )
        return {
            "accuracy": float(np.mean(truth == predicted)),
            "precision": precision,
            "recall": recall,
            "F": f,
        }

    def risk_curve(self) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Each possible coverage, and the error rate at it."""
        answered = np.arange(1, len(self.truth) + 1)
        return answered / len(answered), (self.truth != self.predicted)[self._ranked()].cumsum() / answered


def table_rows(name: str, selectors: dict[str, Answers]) -> list[dict[str, object]]:
    """One encoder's rows of the paper's Table 2."""
    rows: list[dict[str, object]] = []
    for coverage in COVERAGES:
        scores = {selector: answers.scores(coverage) for selector, answers in selectors.items()}
        metrics = next(iter(scores.values()))
        cells = {
            f"{metric} {selector}": scores[selector][metric] for metric in metrics for selector in scores
        }
        rows.append({"network": name, "coverage": f"{coverage:.2f}", **cells})
    return rows
