"""The part of a turn that concerns people: queueing for one, leaving a number, and keeping quiet."""

from bot.handover.desk import PAGE_PREFIX, PAGE_SESSION, HandoverDesk

__all__ = ["PAGE_PREFIX", "PAGE_SESSION", "HandoverDesk"]
