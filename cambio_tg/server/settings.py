"""What an operator can set, checked once at the start."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from unicodedata import category
from urllib.parse import quote, urlsplit

from cambio_tg.bot.api import TELEGRAM
from cambio_tg.problem import Problem
from cambio_tg.store.connect import Address, parse_address

from .platforms import Platform, find_platform

VARIABLES = (
    "BOT_TOKEN",
    "REDIS_URL",
    "PUBLIC_URL",
    "HOST",
    "PORT",
    "WEB_CONCURRENCY",
    "WEBHOOK_SECRET",
    "METRICS_TOKEN",
    "BOT_API_URL",
    "SENDS_PER_SECOND",
    "PRIVACY_CONTACT",
)
WEBHOOK_PATH = "/telegram"
LIVE_PATH = "/app"
LOOPBACK = "127.0.0.1"

_WEBHOOK_PORT = 8080
_MAX_WORKERS = 64
_LONGEST_CONTACT = 200


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Without `redis` the store is embedded, and without `public_url` the bot polls. Port 0 is any."""

    token: str = field(repr=False)
    redis: Address | None = None
    public_url: str | None = None
    host: str = LOOPBACK
    port: int = 0
    concurrency: int = 1
    webhook_secret: str | None = field(default=None, repr=False)
    metrics_token: str | None = field(default=None, repr=False)
    api_url: str = TELEGRAM
    privacy_contact: str = ""
    sends_per_second: float | None = None
    platform: Platform | None = None

    @property
    def bot_id(self) -> int:
        return int(self.token.partition(":")[0])

    @property
    def workers(self) -> int:
        """Telegram allows one poller, the embedded store lives in one process, and Windows cannot fork."""
        return self.concurrency if self.redis and self.public_url and sys.platform != "win32" else 1

    @property
    def live_url(self) -> str | None:
        """A Bot API server of one's own may deliver over plain HTTP, where no phone opens a page."""
        address = urlsplit(self.public_url or "")
        usable = address.scheme == "https" or address.hostname in ("localhost", LOOPBACK)
        return f"{self.public_url}{LIVE_PATH}" if usable else None

    @property
    def webhook_url(self) -> str:
        return self.public_url + WEBHOOK_PATH if self.public_url else ""

    @property
    def secret_token(self) -> str:
        """A digest, because Telegram takes only letters, digits, _ and -, and repeats it in every request."""
        return sha256(f"webhook:{self.webhook_secret or self.token}".encode(errors="replace")).hexdigest()

    @property
    def secrets(self) -> list[str]:
        """What no log may hold, also as a URL would spell it."""
        secrets = [self.token, self.token.partition(":")[2], *(self.redis.passwords if self.redis else [])]
        return secrets + [quote(secret, safe="", errors="replace") for secret in secrets]

    def refuse_fallbacks_on_a_platform(self) -> None:
        if self.platform and not self.redis:
            raise Problem(
                f"REDIS_URL is not set, and on {self.platform.name} the embedded store would lose every game "
                "at a restart. Attach a Redis, and set REDIS_URL to its address."
            )
        if self.platform and not self.public_url:
            raise Problem(
                f"PUBLIC_URL is not set, and {self.platform.name} does not tell this app its address. "
                "Set PUBLIC_URL to the app's https:// address."
            )


def read_settings(variables: Mapping[str, str]) -> Settings:
    token, platform = _token(variables), find_platform(variables)
    api_url = _url("BOT_API_URL", variables.get("BOT_API_URL", TELEGRAM)).removesuffix("/bot")
    public_url = variables.get("PUBLIC_URL") or (platform.public_url(variables) if platform else None)
    if public_url:
        public_url = _url("PUBLIC_URL", public_url)
        if urlsplit(public_url).path.endswith(WEBHOOK_PATH):
            public_url = public_url.removesuffix(WEBHOOK_PATH)
        if public_url.startswith("http:") and api_url == TELEGRAM:
            raise Problem(
                f"Telegram delivers only to a public https:// address, and PUBLIC_URL is {public_url}. "
                "Set such an address, or leave PUBLIC_URL out to use long polling."
            )
    redis_url, self_signed = variables.get("REDIS_URL"), bool(platform and platform.self_signed_redis)
    return Settings(
        token=token,
        redis=parse_address(redis_url, self_signed=self_signed) if redis_url else None,
        public_url=public_url,
        host=variables.get("HOST", "0.0.0.0" if public_url else LOOPBACK).strip("[]"),
        port=read_port(variables, _WEBHOOK_PORT if public_url else 0),
        concurrency=_whole_number(variables, "WEB_CONCURRENCY", 1, 1, _MAX_WORKERS),
        webhook_secret=variables.get("WEBHOOK_SECRET"),
        metrics_token=variables.get("METRICS_TOKEN"),
        api_url=api_url,
        sends_per_second=_sends_per_second(variables),
        privacy_contact=_privacy_contact(variables),
        platform=platform,
    )


def read_port(variables: Mapping[str, str], default: int = 0) -> int:
    return _whole_number(variables, "PORT", default, 0, 65_535)


def _token(variables: Mapping[str, str]) -> str:
    if "BOT_TOKEN" not in variables:
        if Path(".env.txt").is_file():
            raise Problem(
                "BOT_TOKEN is not set, and the settings file is called .env.txt. Rename it to .env."
            )
        raise Problem(
            "BOT_TOKEN is not set. Send /newbot to https://t.me/BotFather, "
            "and put BOT_TOKEN=<its token> in the environment or in a .env file."
        )
    if match := re.fullmatch(r"(?i:bot ?)?([0-9]{1,18}:[A-Za-z0-9_-]+)", variables["BOT_TOKEN"]):
        return match[1]
    raise Problem(
        "BOT_TOKEN is not a bot's token, which is digits, a colon and some 35 letters and digits. "
        "Copy the whole token from https://t.me/BotFather."
    )


def _url(name: str, text: str) -> str:
    """Gives the URL with its scheme, and without a slash at the end."""
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        local = parts.hostname in ("localhost", LOOPBACK, "::1")
        scheme = parts.scheme or ("http" if local else "https")
        if scheme not in ("http", "https") or parts.port == 0 or re.search(r"[\s?#@]", text):
            raise ValueError
        if not re.fullmatch(r"[\w.:-]+", parts.hostname or "") or parts.netloc.endswith(":"):
            raise ValueError
    except ValueError:
        raise Problem(f"{name} is not a plain web address. Write it as https://example.org.") from None
    return f"{scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def _whole_number(variables: Mapping[str, str], name: str, default: int, least: int, most: int) -> int:
    text = variables.get(name, str(default))
    if re.fullmatch(r"[0-9]{1,9}", text) and least <= int(text) <= most:
        return int(text)
    raise Problem(f"{name} is {text[:10]!r}. Set it to a whole number from {least} to {most}.")


def _sends_per_second(variables: Mapping[str, str]) -> float | None:
    if (text := variables.get("SENDS_PER_SECOND")) is None:
        return None
    # Three digits after a point are refused, since 1.000 may mean a thousand.
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,2})?", text) and float(text) >= 1:
        return float(text)
    raise Problem(f"SENDS_PER_SECOND is {text[:10]!r}. Set it to a plain number of 1 or more, such as 30.")


def _privacy_contact(variables: Mapping[str, str]) -> str:
    text = " ".join(variables.get("PRIVACY_CONTACT", "").split())
    # Control characters are refused, and bytes that were not text. Joiners and marks of direction are part of
    # emoji and of Persian or Arabic spelling, and a new emoji may be unknown to this Python.
    if len(text) <= _LONGEST_CONTACT and not any(category(letter) in ("Cc", "Cs") for letter in text):
        return text
    raise Problem(
        f"PRIVACY_CONTACT is not a plain line of at most {_LONGEST_CONTACT} characters. "
        "Set it to an e-mail address, a @username or a link."
    )
