"""The page's HTTP side: its files, and a WebSocket for each open tab."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from importlib import resources

from aiohttp import WSMsgType, web

from ..network import listen
from ..telegram import Telegram
from .room import Room, Tab

MAX_ACTION_BYTES = 64 * 1024

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'self'; frame-src http://127.0.0.1:* http://localhost:*; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@contextlib.asynccontextmanager
async def serve_playground(telegram: Telegram, port: int = 0, hint: str = "/start") -> AsyncIterator[str]:
    """Makes a group with one person and the bot in it, serves the page on loopback, and gives its address.

    `hint` is what the page suggests sending first.
    """
    files = {
        f"/{file.name}": (file.read_bytes(), _TYPES[suffix])
        for file in (resources.files(__package__) / "static").iterdir()
        if (suffix := file.name.rpartition(".")[2]) in _TYPES
    }
    files["/"] = files["/index.html"]
    room = Room(telegram, hint)

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        if not _is_local(request):
            return web.Response(status=403, text="The playground answers only its own page, on localhost.")
        if request.method != "GET":
            return web.Response(status=405, headers={"Allow": "GET"})
        if request.path == "/socket":
            return await _converse(request, room)
        if request.path not in files:
            return web.Response(status=404, text="Not found")
        body, content_type = files[request.path]
        return web.Response(body=body, content_type=content_type, charset="utf-8", headers=_HEADERS)

    with contextlib.closing(room):
        async with listen(handle, port) as url:
            yield url


def _is_local(request: web.BaseRequest) -> bool:
    """Another site can reach loopback by a name of its own, or open a WebSocket from its own page."""
    host = request.headers.get("Host", "")
    own_origin = f"http://{host}"
    return (
        host.partition(":")[0] in ("127.0.0.1", "localhost")
        and request.headers.get("Origin", own_origin) == own_origin
    )


async def _converse(request: web.BaseRequest, room: Room) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(heartbeat=30, max_msg_size=MAX_ACTION_BYTES, compress=False)
    await socket.prepare(request)
    tab = room.open(request.query.get("person", ""))
    writer = asyncio.create_task(_write(socket, tab))
    try:
        async for frame in socket:
            if frame.type is WSMsgType.TEXT:
                room.act(tab, frame.data)
    finally:
        writer.cancel()
        room.leave(tab)
    return socket


async def _write(socket: web.WebSocketResponse, tab: Tab) -> None:
    with contextlib.suppress(ConnectionError):
        while True:
            await socket.send_frame(await tab.outbox.get(), WSMsgType.TEXT)
