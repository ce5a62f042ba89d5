"""The bundle format, and inference on a bundle."""
