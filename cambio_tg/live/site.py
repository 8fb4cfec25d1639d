"""The page's files."""

import gzip
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from .socket import Message, Send

PATH = "/app"
FOLDER = Path(__file__).with_name("page")

_TYPES = {
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".css": b"text/css; charset=utf-8",
    ".svg": b"image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; connect-src 'self'{sockets}; frame-ancestors https://web.telegram.org{playground}"
)
_LOOPBACK = ("127.0.0.1", "localhost")
_HOST = re.compile(rb"[A-Za-z0-9.-]+(:\d+)?")
_ALWAYS = [
    # Telegram's apps keep anything else for ever, and would run an old page against a new worker.
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class _File(NamedTuple):
    type: bytes
    plain: bytes
    gzipped: bytes


class Site:
    def __init__(self, page_url: str) -> None:
        local = urlsplit(page_url).hostname in _LOOPBACK
        self._playground = "".join(f" http://{host}:*" for host in _LOOPBACK) if local else ""

    async def serve(self, scope: Message, send: Send) -> None:
        status, headers, body = self._respond(scope)
        headers += [*_ALWAYS, (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    def _respond(self, scope: Message) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
        asked = dict(scope["headers"])
        if scope["path"] == f"{PATH}/":
            # As it may be typed into BotFather. The page's relative addresses need it without the slash.
            query = scope["query_string"]
            return 307, [(b"location", b".." + PATH.encode() + (query and b"?" + query))], b""
        if (file := _files().get(scope["path"])) is None:
            return 404, [(b"content-type", b"text/plain")], b"not found\n"
        if scope["method"] not in ("GET", "HEAD"):
            return 405, [(b"allow", b"GET, HEAD")], b""
        headers = [
            (b"content-type", file.type),
            (b"content-security-policy", self._policy(asked.get(b"host"))),
        ]
        if b"gzip" in asked.get(b"accept-encoding", b""):
            return 200, [*headers, (b"content-encoding", b"gzip")], file.gzipped
        return 200, headers, file.plain

    def _policy(self, host: bytes | None) -> bytes:
        """To older Safaris, 'self' does not cover a socket."""
        sockets = f" ws://{host.decode()} wss://{host.decode()}" if host and _HOST.fullmatch(host) else ""
        return _POLICY.format(sockets=sockets, playground=self._playground).encode()


@cache
def _files() -> dict[str, _File]:
    """A request only ever chooses among these, so no path of its own reaches the disk."""
    files = {}
    for path in FOLDER.iterdir():
        if path.suffix in _TYPES:
            content = path.read_bytes()
            address = PATH if path.name == "index.html" else f"{PATH}/{path.name}"
            files[address] = _File(_TYPES[path.suffix], content, gzip.compress(content))
    return files
