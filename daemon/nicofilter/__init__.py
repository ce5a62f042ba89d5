"""A personal, local filter for Japanese danmaku and replies."""
