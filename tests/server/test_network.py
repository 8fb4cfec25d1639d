"""Reaching Telegram through a proxy, and on a machine that has no certificates."""

import asyncio
import ssl

import certifi
import pytest
from aiohttp import web
from telegram.error import NetworkError

from cambio_tg.bot.api import Transport
from cambio_tg.sandbox.network import listen
from cambio_tg.server.registration import explain
from cambio_tg.server.settings import Settings


async def get_me(url):
    async with Transport() as transport:
        return await transport.post(f"{url}/bot1:a/getMe")


async def test_calls_go_through_the_proxy_that_the_environment_names(monkeypatch):
    async def proxy(request):
        return web.json_response(
            {"ok": True, "result": [request.host, request.headers["Proxy-Authorization"]]}
        )

    async with listen(proxy, 0) as url:
        monkeypatch.setenv("http_proxy", url.replace("//", "//a:b@"))
        monkeypatch.setenv("no_proxy", "")
        assert await get_me(url.replace("127.0.0.1", "bots.localhost")) == ["bots.localhost", "Basic YTpi"]


async def test_a_machine_with_no_certificates_trusts_the_librarys_and_a_stranger_is_named(scene, monkeypatch):
    async def answer(reader, writer):
        await reader.readuntil(b"{}")
        writer.write(b'HTTP/1.1 200 OK\r\nContent-Length: 22\r\n\r\n{"ok":true,"result":7}')
        writer.close()

    key, certificate = scene.certificate()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(scene.folder / "none"))
    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        with pytest.raises(NetworkError) as caught:
            await get_me(url)
        assert "SSL_CERT_FILE" in str(explain(caught.value, Settings(token="1:a", api_url=url)))

        monkeypatch.setattr(certifi, "where", lambda: str(certificate))
        assert await get_me(url) == 7
