"""The figure check: plain code that holds an answer's figures against the evidence."""

from bot.grounding.check import Verdict, check_answer

__all__ = ["Verdict", "check_answer"]
