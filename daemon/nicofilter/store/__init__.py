"""The viewer's state, in SQLite."""

from nicofilter.store.store import Store

__all__ = ["Store"]
