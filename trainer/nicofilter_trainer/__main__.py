"""The entry point for `torchrun -m nicofilter_trainer`."""

from nicofilter_trainer.cli import train

train()
