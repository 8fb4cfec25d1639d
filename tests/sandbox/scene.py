"""A group with the bot in it, and the bot's side of the wire, for testing the simulated Telegram itself."""

import asyncio
import json

from cambio_tg.sandbox import Limits, Telegram

HOOK = "http://127.0.0.1:1/hook"


def keys(*rows):
    return {"inline_keyboard": [[{"text": label, "callback_data": label} for label in row] for row in rows]}


def article(text="Hello", **fields):
    content = {"message_text": text, "parse_mode": "HTML"}
    return {"type": "article", "id": "1", "title": "Greet", "input_message_content": content} | fields


def now():
    return asyncio.get_running_loop().time()


class Scene:
    def __init__(self, limits=None, seed=0, **group):
        self.tg = Telegram(seed=seed, limits=limits or Limits.lifted())
        self.anna, self.ben = self.tg.add_user("Anna"), self.tg.add_user("Ben", "hu")
        self.group = self.add_group(**group)
        self.tg.updates.clear()
        self.posts = []

    def add_group(self, **options):
        group = self.tg.add_group("Friends", [self.anna, self.ben], admins=[self.anna], **options)
        self.tg.add_bot(group, self.anna)
        return group

    async def call(self, method, /, **params):
        path = f"/bot{self.tg.token}/{method}"
        status, body = await self.tg.request(path, "application/json", json.dumps(params).encode())
        reply = json.loads(body)
        assert status == reply.get("error_code", 200)
        return reply

    async def ok(self, method, /, **params):
        reply = await self.call(method, **params)
        assert reply["ok"], reply
        return reply["result"]

    async def error(self, method, /, **params):
        reply = await self.call(method, **params)
        assert not reply["ok"], reply
        return f"{reply['error_code']} {reply['description']}"

    async def send(self, text="Hello", chat=None, **params):
        chat = chat or self.group
        sent = await self.ok("sendMessage", chat_id=chat.id, text=text, **params)
        return chat.message(sent["message_id"])

    async def send_error(self, text="Hello", chat=None, **params):
        return await self.error("sendMessage", chat_id=(chat or self.group).id, text=text, **params)

    async def edit(self, message, text, **params):
        where = {"chat_id": message.chat.id, "message_id": message.id}
        return await self.call("editMessageText", text=text, **where, **params)

    async def delete(self, message):
        return await self.call("deleteMessage", chat_id=message.chat.id, message_id=message.id)

    def heard(self):
        """Takes the updates that wait for the bot."""
        updates = [update.decoded() for update in self.tg.updates.pending.values()]
        self.tg.updates.clear()
        return updates

    async def hook(self, respond=None, **settings):
        """Sets a webhook that notes each post as (time, update, headers), and lets `respond` answer."""

        async def post(url, headers, body):
            update = json.loads(body)
            self.posts.append((now(), update, headers))
            return await respond(update) if respond else (200, b"")

        self.tg.post = post
        await self.ok("setWebhook", url=HOOK, **settings)

    @property
    def posted(self):
        return [update["update_id"] for _, update, _ in self.posts]


async def answer_in_response(update):
    tap = update["callback_query"]
    answer = {"method": "answerCallbackQuery", "callback_query_id": tap["id"], "text": tap["data"]}
    return 200, json.dumps(answer).encode()
