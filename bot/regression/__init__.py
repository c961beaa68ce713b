"""Scripted questions with checks on their answers: what `bot eval` runs. See docs/regression.md."""
