"""The server's own settings. docs/deployment.md describes each."""

import ipaddress
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.errors import SettingsError
from bot.settings import positive_number, read_environment, web_address

MIN_PASSWORD_LENGTH = 8

_ORIGIN = re.compile(r"https?://(?:\*\.)?[A-Za-z0-9.-]+(?::\d+)?|\*")


@dataclass(frozen=True)
class ServerConfig:
    loopback: bool = True
    """Whether only this machine can connect."""
    public: bool = False
    max_body_kb: int = 256
    max_messages: int = 200
    max_turns: int = 320
    max_client_turns: int = 256
    visitor_rate: int = 60
    """Requests a minute from one address."""
    trusted_rate: int = 12_000
    """The same for this machine, and for the key: a bridge carries many customers."""
    trusted_proxies: tuple[str, ...] = ()
    embed_origins: tuple[str, ...] = ()
    staff_password: str | None = field(default=None, repr=False)
    staff_url: str | None = None
    """Where staff reach their page, for the link in an alert."""

    @property
    def serves_page(self) -> bool:
        return self.loopback or self.public


def load_config(*, loopback: bool = True, public: bool = False) -> ServerConfig:
    values = read_environment()

    def count(name: str, default: int) -> int:
        return math.ceil(positive_number(values, name, default))

    return ServerConfig(
        loopback=loopback,
        public=public,
        max_body_kb=count("BOT_MAX_BODY_KB", ServerConfig.max_body_kb),
        max_messages=count("BOT_MAX_MESSAGES", ServerConfig.max_messages),
        max_turns=count("BOT_MAX_TURNS", ServerConfig.max_turns),
        max_client_turns=count("BOT_MAX_CLIENT_TURNS", ServerConfig.max_client_turns),
        visitor_rate=count("BOT_VISITOR_RATE", ServerConfig.visitor_rate),
        trusted_rate=count("BOT_TRUSTED_RATE", ServerConfig.trusted_rate),
        trusted_proxies=tuple(map(_proxy, _listed(values, "BOT_TRUSTED_PROXIES"))),
        embed_origins=tuple(map(_origin, _listed(values, "BOT_EMBED_ORIGINS"))),
        staff_password=_staff_password(values),
        staff_url=web_address(values, "BOT_STAFF_URL"),
    )


def _staff_password(values: Mapping[str, str]) -> str | None:
    password = values.get("BOT_STAFF_PASSWORD")
    if password is not None and len(password) < MIN_PASSWORD_LENGTH:
        raise SettingsError(f"BOT_STAFF_PASSWORD is too short. Use {MIN_PASSWORD_LENGTH} characters or more.")
    if password is not None and password == values.get("BOT_SERVER_KEY"):
        raise SettingsError(
            "BOT_STAFF_PASSWORD is the same as BOT_SERVER_KEY. Give staff a password of their own."
        )
    return password


def _listed(values: Mapping[str, str], name: str) -> list[str]:
    return values.get(name, "").replace(",", " ").split()


def _proxy(text: str) -> str:
    try:
        return str(ipaddress.ip_network(text, strict=False))
    except ValueError:
        raise SettingsError(
            f"BOT_TRUSTED_PROXIES holds {text!r}. List addresses or networks, such as 127.0.0.1,10.0.0.0/8."
        ) from None


def _origin(text: str) -> str:
    if not _ORIGIN.fullmatch(text.removesuffix("/")):
        raise SettingsError(
            f"BOT_EMBED_ORIGINS holds {text!r}. List sites without a path, such as https://www.example.com."
        )
    return text.removesuffix("/")
