"""Vectors for commenters, from whom they follow or where they comment."""
