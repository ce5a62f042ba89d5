"""Pretraining a transformer encoder, by masked LM or ELECTRA."""
