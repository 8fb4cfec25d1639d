"""What the library is handed, and what it hands back."""

import json
import logging

import pytest
from telegram.error import NetworkError, TelegramError

from cambio_tg.bot.api import Api, Transport

TOKEN = "123456:AAexample-token_0123456789"


def answering(status, reply):
    class Canned(Transport):
        async def exchange(self, url, body):
            return status, reply.replace("URL", url).encode()

    return Api(TOKEN, "http://telegram.test", Canned())


@pytest.mark.parametrize("status", [200, 400, 401, 403, 404, 502])
@pytest.mark.parametrize("reply", ["<p>Cannot reach URL", '{"description": "Cannot reach URL"}', "{URL"])
async def test_the_token_reaches_neither_an_error_nor_the_most_detailed_log(caplog, status, reply):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(TelegramError) as caught:
        await answering(status, reply).call("sendMessage", {"chat_id": 1, "text": "5♣️"})
    assert TOKEN.lower() not in (str(caught.value) + caplog.text).lower()
    assert "5♣️" not in caplog.text


async def test_another_servers_json_is_a_network_error():
    with pytest.raises(NetworkError, match="no result"):
        await answering(200, '{"status": "fine"}').get_me()


async def test_an_admin_is_known_to_a_server_that_lists_fewer_rights_than_the_library():
    admin = {"status": "administrator", "user": {"id": 1, "is_bot": False, "first_name": "Anna"}}
    api = answering(200, json.dumps({"ok": True, "result": admin}))
    assert await api.call("getChatMember", {"chat_id": -1, "user_id": 1}) == admin
    with pytest.raises(TypeError):  # once this passes, the typed method will do
        await api.get_chat_member(-1, 1)
