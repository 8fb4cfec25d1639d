"""The playground's server, without a browser."""

import aiohttp
import pytest

from cambio_tg.sandbox import Telegram
from cambio_tg.sandbox.playground import serve_playground


@pytest.fixture
async def client():
    async with Telegram() as tg, serve_playground(tg) as url, aiohttp.ClientSession(url) as client:
        yield client


async def next_news(socket, kind):
    while (news := await socket.receive_json(timeout=20))["type"] != kind:
        pass
    return news


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {}, 200),
        ("/app.js", {"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ("/", {"Host": "elsewhere.example"}, 403),
        ("/socket", {"Origin": "http://elsewhere.example"}, 403),
        ("/socket", {"Origin": "null"}, 403),
        ("/socket", {}, 400),
        ("/room.py", {}, 404),
    ],
)
async def test_only_the_pages_own_files_are_served_and_only_to_itself(client, path, headers, status):
    async with client.get(path, headers=headers) as response:
        assert response.status == status


async def test_a_bad_action_is_told_why_and_the_tab_goes_on(client):
    async with client.ws_connect("/socket") as socket:
        for action, reason in [
            ({"type": "dance"}, "dance"),
            ({"type": "become", "person": 1}, "no such person"),
            ({"type": "rename", "name": " "}, "1 to 64 characters"),
            ({"type": "speak", "language": "xx"}, "en, hu, it, es, ru"),
            ({"type": "say", "pane": "dm", "text": "a" * 4097}, "4,096 characters"),
            ({"type": "follow", "url": "https://t.me/OtherBot"}, "not a link to the bot"),
            ({"type": "follow", "url": "https://t.me/CambioBot?startapp=a"}, "no main Mini App"),
            ({"type": "launch", "pane": "dm", "message": 1, "label": "Open"}, "button is gone"),
            ({"type": "ask", "pane": "pair", "query": ""}, "inline mode is off"),
            ({"type": "choose", "pane": "pair", "result": "1"}, "no longer offered"),
        ]:
            await socket.send_json(action)
            assert reason in (await next_news(socket, "refused"))["text"]
        for _ in range(12):
            await socket.send_json({"type": "add"})
        assert "room for 12 people" in (await next_news(socket, "refused"))["text"]
        await socket.send_json({"type": "say", "pane": "group", "text": "Still here"})
        assert (await next_news(socket, "sent"))["message"]["text"] == "Still here"
