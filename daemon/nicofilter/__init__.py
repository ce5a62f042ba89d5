"""A personal, local filter for Japanese danmaku and replies."""

__version__ = "0.1.0"
