"""The WebSocket server. `docs/protocol.md` describes what it speaks."""
