"""Messages, chats and calls as the page is told of them."""

from ..chats import Chat, Message
from ..shapes import Json, User
from ..telegram import Call, Telegram

HISTORY = 200


def message(shown: Message) -> Json:
    return {
        "id": shown.id,
        "sender": {"id": shown.sender.id, "name": shown.sender.name, "bot": shown.sender.is_bot},
        "time": shown.time,
        "text": shown.text,
        "entities": shown.entities,
        "keyboard": shown.keyboard,
        "via": shown.extra["via_bot"].username if "via_bot" in shown.extra else None,
        "notice": _notice(shown),
    }


def _notice(shown: Message) -> str | None:
    for newcomer in shown.extra.get("new_chat_members", ()):
        joined = newcomer is shown.sender
        return f"{newcomer.name} joined the group" if joined else f"{shown.sender.name} added {newcomer.name}"
    return None


def history(chat: Chat) -> list[Json]:
    return [message(shown) for shown in chat.messages[-HISTORY:]]


def profile(telegram: Telegram, person: User, group: Chat) -> Json:
    return {
        "description": telegram.profile.description(person),
        "menus": {
            "group": telegram.profile.menu(person, group),
            "dm": telegram.profile.menu(person, telegram.private_chat(person)),
        },
    }


def call(telegram: Telegram, made: Call) -> Json:
    chat_id = telegram.chat_id_of(made.params)
    chat = (telegram.chats.get(chat_id) or telegram.pairs.get(chat_id)) if isinstance(chat_id, int) else None
    return {
        "time": made.time,
        "method": made.method,
        "chat": chat.title if chat else "",
        "status": made.status,
        "error": made.error,
        "rode": made.rode,
        "seconds": (made.ended or made.time) - made.time,
        "params": {name: value for name, value in made.params.items() if name != "secret_token"},
    }
