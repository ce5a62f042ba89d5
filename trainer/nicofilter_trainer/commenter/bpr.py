"""Bayesian Personalized Ranking, by the `implicit` library as in the paper."""

import numpy as np
from implicit.cpu.bpr import BayesianPersonalizedRanking
from scipy import sparse
from sklearn.linear_model import Ridge

from nicofilter_trainer.commenter.graph import Factors, degrees


def learn_bpr(
    matrix: sparse.csr_matrix, width: int, epochs: int, learning_rate: float, penalty: float, seed: int
) -> Factors:
    # Threads would race on the factors, and the seed would no longer fix the result.
    model = BayesianPersonalizedRanking(
        width, learning_rate, penalty, iterations=epochs, num_threads=1, random_state=seed
    )
    model.fit(matrix)
    accounts, targets = model.user_factors, model.item_factors
    # BPR has no formula for a newcomer, so learn how a vector follows from the mean of its targets'.
    # The last column is the bias: 1 for every account, and each target's popularity.
    known = np.column_stack([targets, np.ones(len(targets), np.float32)])
    counts = degrees(matrix)
    ridge = Ridge(fit_intercept=False).fit(matrix @ known / counts, accounts, np.sqrt(counts[:, 0]))
    return Factors(accounts, targets, ridge.predict(known), power=1)
