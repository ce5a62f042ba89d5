"""Learns and measures toxicity, off-topic and kinds of nuisance from labelled comments."""
