"""Picks the provider that the settings ask for."""

from bot.models.provider import Provider
from bot.settings import Settings


def choose_provider(settings: Settings, model: str, *, calls_tools: bool = False) -> Provider | None:
    if settings.base_url:
        from bot.models.compatible import CompatibleProvider

        key = settings.endpoint_key or "none"  # Local servers take any key, but the client needs one.
        return CompatibleProvider(settings.base_url, key, model, settings)
    if settings.dashscope_key:
        from bot.models.qwen import QwenProvider

        qwen = QwenProvider(settings.dashscope_key, model, settings)
        return qwen.compatible_mode() if calls_tools else qwen
    return None
