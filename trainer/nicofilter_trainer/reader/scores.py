"""The paper's measures of predicted ratings."""

from collections.abc import Sequence

import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from nicofilter_trainer.reader.ratings import DISLIKED


def precision_at(tested: pd.DataFrame, ks: Sequence[int]) -> list[float]:
    """Of each reader's `k` highest predictions, the share that they disliked, averaged over readers."""
    ranked = tested.sample(frac=1, random_state=0).sort_values("predicted", ascending=False, kind="stable")
    disliked = (ranked["rating"] >= DISLIKED).groupby(ranked["reader"])
    return [float(disliked.head(k).groupby(ranked["reader"]).mean().mean()) for k in ks]


def measures(tested: pd.DataFrame, ks: Sequence[int]) -> dict[str, float]:
    """`tested` has `reader`, `rating` and `predicted`."""
    found = {"MAE": float((tested["predicted"] - tested["rating"]).abs().mean())}
    disliked = tested["rating"] >= DISLIKED
    if disliked.nunique() == 2:
        found["AUC"] = float(roc_auc_score(disliked, tested["predicted"]))
        found["AP"] = float(average_precision_score(disliked, tested["predicted"]))
    return found | {f"P@{k}": value for k, value in zip(ks, precision_at(tested, ks), strict=True)}
