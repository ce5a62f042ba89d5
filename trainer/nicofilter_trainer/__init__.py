"""Trains and evaluates nicofilter bundles."""
