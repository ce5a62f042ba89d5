"""The genre classifier with an abstain output, and its evaluation."""
