"""The "hide similar" judge. `docs/similar.md` describes what it does."""

from nicofilter.filter.similar.judge import Similar

__all__ = ["Similar"]
