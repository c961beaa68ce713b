"""`bot serve`: the chat page and an OpenAI-compatible API, as a thin layer over `Bot`."""
