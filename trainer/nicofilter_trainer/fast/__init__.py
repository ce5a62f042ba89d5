"""The default architecture: skip-gram vectors, character n-grams and one convolution."""
