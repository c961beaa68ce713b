"""Picks the provider that the settings ask for."""

from urllib.parse import urlsplit

from bot.models.provider import Provider
from bot.settings import Settings


def choose_provider(settings: Settings, model: str, *, calls_tools: bool = False) -> Provider | None:
    if settings.base_url:
        from bot.models.compatible import CompatibleProvider

        key = _key_for(settings.base_url, settings)
        return CompatibleProvider(settings.base_url, key, model, settings)
    if settings.dashscope_key:
        from bot.models.qwen import QwenProvider

        qwen = QwenProvider(settings.dashscope_key, model, settings)
        return qwen.compatible_mode() if calls_tools else qwen
    return None


def _key_for(base_url: str, settings: Settings) -> str:
    """The DashScope key goes only to DashScope. Local servers take any key, but the client needs one."""
    host = urlsplit(base_url).netloc
    is_dashscope = host.endswith(".aliyuncs.com") or host == urlsplit(settings.dashscope_url or "").netloc
    return settings.api_key or (settings.dashscope_key if is_dashscope else None) or "none"
