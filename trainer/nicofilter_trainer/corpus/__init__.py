"""Streaming readers for raw corpora, and the one table that they all become."""
