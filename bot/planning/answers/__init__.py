"""Wording the answer to each kind of request, from what its lookups found."""
