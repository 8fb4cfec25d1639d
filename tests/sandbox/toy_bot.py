"""A bot just big enough to put every part of the page to work."""

import html
import json

from tests.sandbox.scene import article

LINKS = [
    {"text": "Write to me", "url": "https://t.me/CambioBot?start=hello"},
    {"text": "Add me", "url": "https://t.me/CambioBot?startgroup=new"},
]


def button(label, **extra):
    return {"text": label, "callback_data": label, **extra}


KEYS = [[button("Count", style="primary"), button("Peek")], [button("Move")], LINKS]


class ToyBot:
    def __init__(self, tg):
        self.tg = tg
        self.count = 0

    async def call(self, method, **params):
        path = f"/bot{self.tg.token}/{method}"
        status, body = await self.tg.request(path, "application/json", json.dumps(params).encode())
        assert status == 200, body

    async def start(self):
        self.tg.post = self.receive
        await self.call("setWebhook", url="http://127.0.0.1:1/toy", secret_token="hush-hush")
        await self.call("setMyDescription", description="I count taps.")
        for language, description in [("", "Start counting"), ("hu", "Számolás")]:
            commands = [
                {"command": "count", "description": description},
                {"command": "hello", "description": "Code hello"},
            ]
            await self.call("setMyCommands", commands=commands, language_code=language)

    async def show(self, chat_id, text, rows=(), message_id=None):
        method, place = ("editMessageText", {"message_id": message_id}) if message_id else ("sendMessage", {})
        markup = {"inline_keyboard": rows}
        await self.call(method, chat_id=chat_id, text=text, parse_mode="HTML", reply_markup=markup, **place)

    async def receive(self, url, headers, body):
        update = json.loads(body)
        if tap := update.get("callback_query"):
            answer = {"method": "answerCallbackQuery", "callback_query_id": tap["id"]}
            return 200, json.dumps(answer | await self.tapped(tap)).encode()
        if query := update.get("inline_query"):
            results = [
                article(
                    f"{title} {html.escape(query['query'])}",
                    id=title,
                    title=title,
                    description=f"For {query['from']['first_name']}: {query['query']}",
                    reply_markup={"inline_keyboard": [KEYS[0]]},
                )
                for title in ("Apples", "Pears")
            ]
            await self.call("answerInlineQuery", inline_query_id=query["id"], results=results)
        if "via_bot" in update.get("message", {}):
            return 200, b""
        if text := update.get("message", {}).get("text"):
            chat_id, name = update["message"]["chat"]["id"], update["message"]["from"]["first_name"]
            if text.startswith("/count"):
                await self.show(chat_id, "Nobody has tapped", KEYS)
            else:
                await self.show(chat_id, f"🦊 Hello, <b>{html.escape(name)}</b>. Try /count")
        return 200, b""

    async def tapped(self, tap):
        name = tap["from"]["first_name"]
        if inline_id := tap.get("inline_message_id"):
            await self.call("editMessageText", inline_message_id=inline_id, text=f"Counted by {name}")
            return {}
        chat_id, message_id = tap["message"]["chat"]["id"], tap["message"]["message_id"]
        if tap["data"].startswith("Begin"):
            await self.show(
                chat_id, "Begun", [[button("Other")], [button("Peek"), button("Main", style="primary")]]
            )
            if tap["data"] == "Begin and delete":
                await self.call("deleteMessage", chat_id=chat_id, message_id=message_id)
            return {"text": "Begun", "show_alert": tap["data"] == "Begin with a popup"}
        if tap["data"] == "Count":
            self.count += 1
            await self.show(chat_id, "\n".join(["A tap"] * self.count), KEYS, message_id)
        if tap["data"] == "Move":
            await self.show(chat_id, "Moved", [[button("New")], *KEYS])
            await self.call("deleteMessage", chat_id=chat_id, message_id=message_id)
        return {"text": f"{tap['data']} by {name}", "show_alert": tap["data"] == "Peek"}
