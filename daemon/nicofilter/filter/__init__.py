"""Decides what to hide. It knows nothing of sockets, files or sites."""

from nicofilter.filter.combine import Filter
from nicofilter.filter.memory import PageMemory

__all__ = ["Filter", "PageMemory"]
