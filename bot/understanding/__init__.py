"""From a message and the conversation so far to typed requests."""
