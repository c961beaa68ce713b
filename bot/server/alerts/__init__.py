"""Tells a staff group that customers are waiting."""
