"""python-telegram-bot's `Bot`, with aiohttp as its HTTP client.

The library's own client slows down sharply beyond some 32 concurrent calls.
"""

import asyncio
import logging
import ssl
import warnings
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
import msgspec
import telegram
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

TELEGRAM = "https://api.telegram.org"
# Telegram silently waits out up to 8 s of flood limit before it answers.
TIMEOUT = 15.0
JSON = {"Content-Type": "application/json"}

# The library's typed methods refuse a whole result that lacks one field. A single odd update would then
# block all others, and a Bot API server that is one version behind would hide who is an admin.
# Nobody reads the result of an edit, which is the commonest call, so it is not turned into objects either.
_READ_AS_JSON = ("getUpdates", "getChatMember", "getChatAdministrators", "editMessageText")
warnings.filterwarnings("ignore", message=r"Please use 'Bot\.(get|edit)")
# The library's debug lines quote the token and every message, and so hidden cards.
logging.getLogger("telegram").setLevel(logging.INFO)

_CONNECTIONS = 256


def proxy_for(url: str) -> str | None:
    """The proxy that HTTPS_PROXY or HTTP_PROXY names. aiohttp's `trust_env` would use a thread per call."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    return proxy if proxy.lower().startswith("http") else None  # aiohttp speaks no SOCKS


def open_session(url: str) -> aiohttp.ClientSession:
    """A session for this address. It also trusts certifi's certificates, since some systems have none."""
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
            async with asyncio.timeout(TIMEOUT if read_timeout is self.DEFAULT_NONE else read_timeout):
                status, reply = await self.exchange(url, body)
        except TimeoutError:
            raise TimedOut from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise NetworkError(type(error).__name__) from None
        if status >= 300:
            # A proxy's refusal can quote the URL too.
            token = url.rpartition("/")[0].rpartition("/bot")[2]
            return status, reply.replace(token.encode(), b"<token>") if reply.startswith(b"{") else b"{}"
        if b'"result"' not in reply:
            raise NetworkError("the reply has no result")
        return status, reply

    async def exchange(self, url: str, body: bytes) -> tuple[int, bytes]:
        if self._session is None:
            self._session = open_session(url)
        async with self._session.post(url, data=body, headers=JSON, allow_redirects=False) as response:
            return response.status, await response.read()

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        try:
            reply = msgspec.json.decode(payload, type=dict[str, Any])
        except msgspec.DecodeError:
            raise NetworkError("the reply is not JSON") from None
        match reply.get("result"):
            case {"message_id": id, "date": date, "chat": chat}:
                # Telegram echoes each message that we send. Turning a board's text and buttons back into
                # the library's objects would take 0.5 ms, which is a seventh of the CPU for a tap.
                reply["result"] = {"message_id": id, "date": date, "chat": chat}
        return reply


class Api(telegram.Bot):
    """Whoever makes the transport also shuts it down."""

    def __init__(self, token: str, base_url: str, transport: Transport) -> None:
        super().__init__(token, f"{base_url}/bot", request=transport, get_updates_request=transport)

    async def call(self, method: str, params: dict[str, Any], timeout: float = TIMEOUT) -> Any:  # noqa: ASYNC109
        """Makes a call that was put together as data, through the library's method of the same name."""
        if method in _READ_AS_JSON:
            return await self.do_api_request(method, params, read_timeout=timeout)
        # The screens build their keyboards as JSON, which the library takes in `api_kwargs`.
        as_json = {name: value for name, value in params.items() if isinstance(value, dict)}
        plain = {name: value for name, value in params.items() if name not in as_json}
        return await getattr(self, method)(**plain, api_kwargs=as_json, read_timeout=timeout)
