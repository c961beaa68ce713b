"""The pieces of `bot.agents.parser`: noise around a reply, its labels, tool calls and their values."""


class MalformedStep(ValueError):
    """The reply holds no usable step. The message is written for the model."""
