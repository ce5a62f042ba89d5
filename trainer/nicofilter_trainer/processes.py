"""The processes of a run: one, or those that torchrun started. Accelerate does the rest."""

from datetime import timedelta

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs

# The other processes wait while the first reads a corpus of billions of comments.
_PATIENCE = timedelta(days=7)


def new_accelerator() -> Accelerator:
    """Use the GPUs that there are, with mixed precision on CUDA."""
    cuda = torch.cuda.is_available()
    return Accelerator(
        cpu=not (cuda or torch.backends.mps.is_available()),
        mixed_precision=("bf16" if torch.cuda.is_bf16_supported(False) else "fp16") if cuda else "no",
        kwargs_handlers=[
            InitProcessGroupKwargs(timeout=_PATIENCE),
            DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False),
        ],
    )
