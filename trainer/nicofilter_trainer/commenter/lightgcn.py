"""LightGCN (He et al., SIGIR 2020), with its authors' sampling, start values and penalty."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from nicofilter_trainer.commenter.graph import Factors, degrees
from nicofilter_trainer.loop import Training, fit
from nicofilter_trainer.pieces import Rows
from nicofilter_trainer.step import Step

_REDRAWS = 20


def _multiply(matrix: sparse.csr_matrix, dense: Tensor) -> Tensor:
    """A weighted embedding bag is a sparse product, and on a CPU it is thrice as fast as torch.sparse."""
    columns, starts, weights = (
        torch.from_numpy(part).to(dense.device) for part in (matrix.indices, matrix.indptr[:-1], matrix.data)
    )
    return functional.embedding_bag(columns, dense.detach(), starts, mode="sum", per_sample_weights=weights)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, matrix: sparse.csr_matrix, transposed: sparse.csr_matrix, dense: Tensor
    ) -> Tensor:
        context.transposed = transposed
        return _multiply(matrix, dense)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, None, Tensor]:
        return None, None, _multiply(context.transposed, gradient.contiguous())


class LightGCN(nn.Module):
    """Nodes are the accounts and then the targets. A node's vector is the mean of its layers."""

    def __init__(self, matrix: sparse.csr_matrix, width: int, layers: int) -> None:
        super().__init__()
        both_ways = sparse.bmat([[None, matrix], [matrix.T, None]], "csr")
        self.scales = degrees(both_ways) ** -0.5
        self.adjacency = both_ways.multiply(self.scales).multiply(self.scales.T).tocsr()
        self.layers = layers
        self.own = nn.Parameter(0.1 * torch.randn(both_ways.shape[0], width))

    def passed_on(self) -> Tensor:
        """The sum of every layer but the last, which is what a node gives to its neighbours."""
        total: Tensor = self.own
        for _ in range(self.layers - 1):
            total = _Product.apply(self.adjacency, self.adjacency, total).add_(self.own)
        return total

    def forward(self, nodes: Rows) -> tuple[Tensor, Tensor]:
        """The nodes' vectors, and their first layer. The last layer is worked out for these nodes only."""
        rows = self.adjacency[nodes]
        own = functional.embedding(torch.from_numpy(nodes).to(self.own.device), self.own)
        return (own + _Product.apply(rows, rows.T.tocsr(), self.passed_on())) / (self.layers + 1), own


def triples(matrix: sparse.csr_matrix, rng: np.random.Generator) -> Rows:
    """An epoch: for each edge, any account, one of its targets, and a target that it doesn't have."""
    accounts = rng.integers(matrix.shape[0], size=matrix.nnz)
    liked = matrix.indices[rng.integers(matrix.indptr[accounts], matrix.indptr[accounts + 1])]
    other, redraw = np.empty_like(liked), np.arange(matrix.nnz)
    for _ in range(_REDRAWS):
        other[redraw] = rng.integers(matrix.shape[1], size=len(redraw))
        if not len(redraw := redraw[matrix[accounts[redraw], other[redraw]].A1 > 0]):
            break
    return np.column_stack([accounts, liked + matrix.shape[0], other + matrix.shape[0]])


def learn_lightgcn(
    step: Step, matrix: sparse.csr_matrix, width: int, layers: int, penalty: float, training: Training
) -> Factors:
    model = LightGCN(matrix, width, layers)

    def batches(rng: np.random.Generator) -> list[Rows]:
        return np.split(triples(matrix, rng), range(0, matrix.nnz, training.local_batch_size)[1:])

    def loss(batch: Rows, progress: float) -> Tensor:
        vectors, own = model(batch.ravel())
        accounts, liked, other = vectors.view(len(batch), 3, width).unbind(1)
        ranking = functional.softplus((accounts * (other - liked)).sum(1)).mean()
        return ranking + penalty * own.square().sum() / (2 * len(batch))

    fit(step, model, batches, loss, training)
    with torch.no_grad():
        vectors = model(np.arange(len(model.own)))[0].cpu().numpy()
        shares = model.passed_on().cpu().numpy() * model.scales / (layers + 1)
    first_target = matrix.shape[0]
    return Factors(vectors[:first_target], vectors[first_target:], shares[first_target:], power=0.5)
