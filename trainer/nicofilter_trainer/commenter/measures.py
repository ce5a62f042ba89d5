"""How good commenter vectors are: at ranking unseen edges, and at telling communities apart."""

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import normalize

from nicofilter.errors import NicofilterError
from nicofilter.model.readings import Floats
from nicofilter_trainer.commenter.graph import Factors, degrees
from nicofilter_trainer.report import Report

_TOP = 20
_FOLDS = 5
_SCORES_AT_ONCE = 2**23


def ranking(factors: Factors, train: sparse.csr_matrix, test: sparse.csr_matrix) -> dict[str, float]:
    """Rank every target that an account doesn't have yet, for the accounts with test edges."""
    tested = np.flatnonzero(test.getnnz(1))
    top = min(_TOP, train.shape[1])
    found = []
    for rows in np.array_split(tested, len(tested) * train.shape[1] // _SCORES_AT_ONCE + 1):
        scores = factors.accounts[rows] @ factors.targets.T
        scores[train[rows].nonzero()] = -np.inf
        best = torch.from_numpy(scores).topk(top).indices.numpy().copy()
        found.append(test[rows[:, None], best].toarray())
    hits, wanted = np.concatenate(found), degrees(test)[tested, 0]
    gains = 1 / np.log2(np.arange(top) + 2)
    ideal = gains.cumsum()[wanted.clip(max=top).astype(int) - 1]
    return {
        f"Recall@{_TOP}": float((hits.sum(1) / wanted).mean()),
        f"NDCG@{_TOP}": float((hits @ gains / ideal).mean()),
    }


def separation(vectors: Floats, communities: np.ndarray, folded: np.ndarray) -> list[dict[str, object]]:
    """A linear classifier's accuracy. It learns from accounts in the graph, never from folded-in ones."""
    if (~folded).sum() < 2 * _FOLDS or len(set(communities[~folded])) < 2:
        raise NicofilterError("Too few accounts of the graph have a community. Check that the ids are alike.")
    vectors = normalize(vectors)
    classifier = LogisticRegression(C=10, max_iter=1000)
    inside = vectors[~folded], communities[~folded]
    accuracy = cross_val_score(classifier, *inside, cv=KFold(_FOLDS, shuffle=True, random_state=0)).mean()
    rows: list[dict[str, object]] = [
        {"accounts": "in the graph", "count": int((~folded).sum()), "accuracy": float(accuracy)}
    ]
    if folded.any():
        accuracy = classifier.fit(*inside).score(vectors[folded], communities[folded])
        rows.append({"accounts": "folded in", "count": int(folded.sum()), "accuracy": float(accuracy)})
    return rows


def plot_commenters(report: Report, title: str, vectors: Floats, groups: np.ndarray) -> None:
    """The paper's figure 7: commenters on their first two principal components."""
    points = PCA(2, random_state=0).fit_transform(vectors)
    with report.plot(title) as axes:
        for group in pd.unique(np.sort(groups)):
            x, y = points[groups == group].T
            axes.scatter(x, y, s=12, alpha=0.6, label=str(group).replace("$", r"\$"))
        axes.set(xlabel="first component", ylabel="second component")
        axes.legend(fontsize="small")
