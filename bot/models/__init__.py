"""Reaching a language model. Each provider is imported only when it is chosen."""
