"""The Bot API through python-telegram-bot's requests and errors, over aiohttp and with plain dicts.

The library's own HTTP client collapses at some 32 concurrent calls, and its objects cost more CPU than
the rest of a tap. Even with plain dicts its `Bot` would inspect every parameter, and log it at debug level.
"""

import asyncio
import ssl
from typing import Any, NamedTuple, cast
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
import msgspec
from telegram.error import NetworkError, TelegramError, TimedOut
from telegram.request import BaseRequest, RequestData

TELEGRAM = "https://api.telegram.org"
# Telegram silently waits out up to 8 s of flood limit before it answers.
TIMEOUT = 15.0
JSON = {"Content-Type": "application/json"}

_CONNECTIONS = 256


def proxy_for(url: str) -> str | None:
    """From the usual variables. aiohttp's `trust_env` would read them in a thread at every call."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    return proxy if proxy.lower().startswith("http") else None  # aiohttp speaks no SOCKS


def open_session(url: str) -> aiohttp.ClientSession:
    """For requests to this address. It trusts the system's certificates, and certifi's: some have none."""
    trust = ssl.create_default_context() if url.startswith("https:") else None
    if trust:
        trust.load_verify_locations(certifi.where())
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=_CONNECTIONS, ssl=trust or True),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        proxy=proxy_for(url),
    )


class Transport(BaseRequest):
    """Posts JSON. Tests replace `exchange` to reach a simulated Telegram without a socket."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return TIMEOUT

    async def initialize(self) -> None:
        """The session is made by the first call, on the loop that makes it."""

    async def shutdown(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        body = msgspec.json.encode(request_data.parameters if request_data else {})
        # Only an error's kind is passed on, since its text can hold the URL, and the URL holds the token.
        try:
            async with asyncio.timeout(read_timeout):
                return await self.exchange(url, body)
        except TimeoutError:
            raise TimedOut from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise NetworkError(type(error).__name__) from None

    async def exchange(self, url: str, body: bytes) -> tuple[int, bytes]:
        if self._session is None:
            self._session = open_session(url)
        async with self._session.post(url, data=body, headers=JSON, allow_redirects=False) as response:
            payload = await response.read()
        # A proxy's error page can quote the URL, and the library would log it.
        return response.status, payload if payload.startswith(b"{") else b"{}"

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        try:
            return msgspec.json.decode(payload, type=dict[str, Any])
        except msgspec.DecodeError:
            raise NetworkError("the reply is not JSON") from None


class _Request(NamedTuple):
    """The library hands this to `do_request` unread, so it is all of a `RequestData` that is needed."""

    parameters: dict[str, Any]


class Api:
    def __init__(self, token: str, base_url: str = TELEGRAM, transport: Transport | None = None) -> None:
        self._token = token
        self._transport = transport or Transport()
        self._url = f"{base_url}/bot{token}/"

    async def call(self, method: str, params: dict[str, Any] | None = None, timeout: float = TIMEOUT) -> Any:  # noqa: ASYNC109
        """The method's result as plain JSON. Raises the library's errors."""
        request = _Request({name: value for name, value in (params or {}).items() if value is not None})
        try:
            return await self._transport.post(self._url + method, cast(RequestData, request), timeout)
        except KeyError:
            raise NetworkError("the reply has no result") from None
        except TelegramError as error:
            error.message = error.message.replace(self._token, "<token>")
            raise

    async def close(self) -> None:
        await self._transport.shutdown()
