"""The bot against a real, very small language model. See docs/real-model.md."""
