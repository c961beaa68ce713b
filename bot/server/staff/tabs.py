"""The tabs of the staff page, in their order."""

from fastapi import APIRouter

from bot.api import Bot
from bot.server.config import ServerConfig


def staff_tabs(bot: Bot, config: ServerConfig) -> dict[str, APIRouter]:
    return {}
