"""Sample data shaped like the paper's survey: simulated readers rate the model-written comments.

Each commenter belongs to one of three communities, and mostly follows its accounts.
Each reader minds toxic comments, and minds one community besides.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nicofilter_trainer.corpus.written import read_written

_NEWS = ("来年度の予算案が衆議院を通過", "新しい路線が春に開業", "決勝は延長戦の末に決着")
_COMMUNITIES, _COMMENTERS, _NEWCOMERS = 3, 90, 15
_FOLLOWS, _ACCOUNTS_A_COMMUNITY, _LOYALTY = 15, 25, 0.85
_READERS, _COMMENTS, _DAYS = 12, 400, 91


class Survey(NamedTuple):
    ratings: pd.DataFrame
    follows: pd.DataFrame
    newcomers: pd.DataFrame
    """The follows of the commenters who are not in `follows`."""


def simulated_survey() -> Survey:
    rng = np.random.default_rng(0)
    followers = np.arange(_COMMENTERS).repeat(_FOLLOWS)
    loyal = rng.random(len(followers)) < _LOYALTY
    communities = np.where(loyal, followers, rng.integers(_COMMUNITIES, size=len(followers))) % _COMMUNITIES
    followed = _COMMENTERS + communities + _COMMUNITIES * rng.integers(_ACCOUNTS_A_COMMUNITY, size=len(loyal))
    edges = pd.DataFrame({"account": followers, "target": followed}).astype("string")

    written = pd.DataFrame(read_written()).sample(_COMMENTS, random_state=rng)
    comments = written.assign(
        author=rng.integers(_COMMENTERS, size=_COMMENTS),
        news=rng.choice(_NEWS, _COMMENTS),
        time=pd.Timestamp("2022-04-01") + pd.to_timedelta(rng.integers(_DAYS, size=_COMMENTS), "D"),
    )
    rated = comments.merge(pd.DataFrame({"reader": range(_READERS)}), how="cross")
    minded = rated["author"] % _COMMUNITIES == rated["reader"] % _COMMUNITIES
    rated["rating"] = (
        (1.3 + rated["toxicity"] + 2.2 * minded + rng.normal(0, 0.4, len(rated))).round().clip(1, 5)
    )
    ratings = rated[["text", "rating", "reader", "author", "news", "time"]]
    return Survey(
        ratings.astype({"reader": "string", "author": "string"}),
        edges[followers >= _NEWCOMERS].drop_duplicates(),
        edges[followers < _NEWCOMERS].drop_duplicates(),
    )
