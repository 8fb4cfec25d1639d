"""The Bot API's methods: what each does, and when it is refused."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from . import formatting
from . import parameters as p
from .chats import Chat, Message
from .errors import bad_request, conflict, forbidden
from .flood import Flood
from .groups import Groups
from .inline_queries import InlineResult
from .members import member
from .profile import Profile
from .shapes import Json, Keyboard, utf16_length
from .taps import MAX_ANSWER, Answer
from .webhook import Webhook

DELETE_WITHIN = 48 * 3600


class Method(NamedTuple):
    shape: type[p.Parameters]
    run: Callable[[Any], Awaitable[object]]
    writes: bool = False  # To a chat, and so under the flood limits.


class Methods:
    def __init__(self, world: Groups, flood: Flood, webhook: Webhook, profile: Profile) -> None:
        self._world, self._flood, self._webhook = world, flood, webhook
        self.by_name = {
            "getMe": Method(p.Parameters, self._get_me),
            "setWebhook": Method(p.SetWebhook, self._set_webhook),
            "deleteWebhook": Method(p.DeleteWebhook, self._delete_webhook),
            "getWebhookInfo": Method(p.Parameters, self._get_webhook_info),
            "getUpdates": Method(p.GetUpdates, self._get_updates),
            "sendMessage": Method(p.SendMessage, self._send, writes=True),
            "editMessageText": Method(p.EditText, self._edit_text, writes=True),
            "editMessageReplyMarkup": Method(p.EditMarkup, self._edit_markup, writes=True),
            "deleteMessage": Method(p.OnMessage, self._delete, writes=True),
            "answerCallbackQuery": Method(p.AnswerTap, self._answer),
            "answerInlineQuery": Method(p.AnswerInline, self._answer_inline),
            "leaveChat": Method(p.InChat, self._leave),
            "getChatMember": Method(p.GetChatMember, self._get_member),
            "getChatAdministrators": Method(p.InChat, self._get_administrators),
            "setMyCommands": Method(p.SetCommands, profile.set_commands),
            "setMyDescription": Method(p.SetDescription, profile.set_description),
            "setMyShortDescription": Method(p.SetShortDescription, profile.set_short_description),
        }

    async def _get_me(self, _: p.Parameters) -> Json:
        return {
            **msgspec.to_builtins(self._world.bot),
            "can_join_groups": True,
            "can_read_all_group_messages": not self._world.privacy,
            "supports_inline_queries": self._world.inline_mode,
            "has_main_web_app": self._world.main_app is not None,
        }

    async def _set_webhook(self, call: p.SetWebhook) -> bool:
        self._webhook.configure(call)
        return True

    async def _delete_webhook(self, call: p.DeleteWebhook) -> bool:
        return await self._set_webhook(p.SetWebhook(call.drop_pending_updates))

    async def _get_webhook_info(self, _: p.Parameters) -> Json:
        return self._webhook.info()

    async def _get_updates(self, call: p.GetUpdates) -> list[msgspec.Raw]:
        if self._webhook.url:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )
        if call.allowed_updates is not None:
            self._world.updates.allowed = call.allowed_updates
        return await self._world.updates.poll(call)

    async def _send(self, call: p.SendMessage) -> Json:
        text, entities = formatting.parse(call.text, call.parse_mode, self._world.users)
        keyboard = p.keyboard(call.reply_markup)
        chat = await self._admit(call.chat_id, sends=True)
        if chat.bot_status == "restricted":
            raise bad_request("not enough rights to send text messages to the chat")
        if chat.kind != "private":
            p.refuse_web_apps(keyboard)
        topic, reply_to = call.message_thread_id or None, None
        if reply := call.reply_parameters:
            reply_to = chat.message(reply.message_id)
            if reply_to:
                topic = reply_to.topic or topic
            elif not reply.allow_sending_without_reply:
                raise bad_request("message to be replied not found")
        _check_topic(chat, topic)
        return self._world.write(
            chat,
            self._world.bot,
            text=text,
            entities=entities,
            keyboard=keyboard,
            topic=topic,
            reply_to=reply_to,
            silent=call.disable_notification,
            protected=call.protect_content,
        ).wire()

    async def _edit_text(self, call: p.EditText) -> Json | bool:
        text = formatting.parse(call.text, call.parse_mode, self._world.users)
        keyboard = p.keyboard(call.reply_markup)
        return _edit(await self._editable(call), text, keyboard)

    async def _edit_markup(self, call: p.EditMarkup) -> Json | bool:
        keyboard = p.keyboard(call.reply_markup)
        message = await self._editable(call)
        return _edit(message, formatting.Text(message.text, message.entities), keyboard)

    async def _editable(self, call: p.EditMarkup) -> Message:
        if call.inline_message_id is not None:
            return await self._editable_inline(call.inline_message_id)
        if call.chat_id is None or call.message_id is None:
            raise bad_request("message identifier is not specified")
        chat = await self._admit(call.chat_id)
        if chat.bot_status == "restricted":
            raise bad_request("have no write access to the chat")
        if not (message := chat.message(call.message_id)):
            raise bad_request("message to edit not found")
        if message.sender is not self._world.bot:
            raise bad_request("message can't be edited")
        _check_topic(chat, message.topic)
        return message

    async def _editable_inline(self, inline_id: str) -> Message:
        """It needs no rights in the chat, and takes from the chat's budget all the same."""
        if (posted := self._world.inline_messages.get(inline_id)) and not posted.chat.deleted:
            await self._flood.admit(posted.chat, sends=False)
            if message := posted.chat.message(posted.id):
                return message
        raise bad_request("MESSAGE_ID_INVALID")

    async def _delete(self, call: p.OnMessage) -> bool:
        counts = self._flood.limits.deletes_count
        chat = await self._admit(call.chat_id) if counts else self._chat(call.chat_id)
        if not (message := chat.message(call.message_id)):
            raise bad_request("message to delete not found")
        may = (
            message.sender is self._world.bot or chat.kind == "private" or chat.bot_status == "administrator"
        )
        if not may or time.time() - message.time > DELETE_WITHIN:
            raise bad_request("message can't be deleted")
        chat.remove(message.id)
        return True

    async def _answer(self, call: p.AnswerTap) -> bool:
        tap = self._world.open_taps.get(call.callback_query_id)
        if not tap or tap.deadline < asyncio.get_running_loop().time():
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        if utf16_length(call.text) > MAX_ANSWER:
            raise bad_request("MESSAGE_TOO_LONG")
        start_link = rf"(https://)?t\.me/(?i:{self._world.bot.username})\?start={p.PAYLOAD.pattern}"
        if call.url and not re.fullmatch(start_link, call.url):
            raise bad_request("URL_INVALID")
        del self._world.open_taps[tap.id]
        tap.settle(Answer(call.text, call.show_alert, call.url or None))
        return True

    async def _answer_inline(self, call: p.AnswerInline) -> bool:
        if len(call.results) > p.MAX_RESULTS:
            raise bad_request("RESULTS_TOO_MUCH")
        if len({article.id for article in call.results}) < len(call.results):
            raise bad_request("RESULT_ID_DUPLICATE")
        self._world.inline_queries.answer(call, [self._result(article) for article in call.results])
        return True

    def _result(self, article: p.Article) -> InlineResult:
        if not 1 <= len(article.id.encode()) <= p.MAX_DATA_BYTES:
            raise bad_request("RESULT_ID_INVALID")
        if not article.title.strip():
            raise bad_request("ARTICLE_TITLE_EMPTY")
        content, keyboard = article.input_message_content, p.keyboard(article.reply_markup)
        p.refuse_web_apps(keyboard)
        text = formatting.parse(content.message_text, content.parse_mode, self._world.users)
        return InlineResult(article.id, article.title, article.description, *text, keyboard)

    async def _leave(self, call: p.InChat) -> bool:
        chat = self._chat(call.chat_id)
        if chat.kind == "private":
            raise bad_request("chat member status can't be changed in private chats")
        self._world.withdraw_bot(chat)
        return True

    async def _get_member(self, call: p.GetChatMember) -> Json:
        chat = self._chat(call.chat_id)
        promised = chat.kind == "private" or chat.bot_status == "administrator"
        if self._world.hide_members and not promised and call.user_id != self._world.bot.id:
            raise bad_request("CHAT_ADMIN_REQUIRED")
        if not (user := self._world.users.get(call.user_id)):
            raise bad_request("user not found")
        return member(user, chat.bot_status if user is self._world.bot else chat.members.get(user.id, "left"))

    async def _get_administrators(self, call: p.InChat) -> list[Json]:
        chat = self._chat(call.chat_id)
        if chat.kind == "private":
            raise bad_request("there are no administrators in the private chat")
        users = (self._world.users[id] for id in chat.members)
        admins = [member(user, chat.members[user.id]) for user in users if chat.is_admin(user)]
        if chat.bot_status == "administrator":
            admins.append(member(self._world.bot, "administrator"))
        return admins

    async def _admit(self, chat_id: int, *, sends: bool = False) -> Chat:
        """A call that gets this far costs budget, even if it then turns out to change nothing."""
        await self._flood.admit(self._chat(chat_id), sends=sends)
        return self._chat(chat_id)  # The bot may have been kicked during the wait.

    def _chat(self, chat_id: int) -> Chat:
        if not (chat := self._world.chats.get(chat_id)):
            raise bad_request("chat not found")
        private = chat.kind == "private"
        if chat.upgraded_to:
            reason = "group chat was upgraded to a supergroup chat"
            raise bad_request(reason, migrate_to_chat_id=chat.upgraded_to.id)
        if chat.deleted:
            raise forbidden("user is deactivated" if private else "the group chat was deleted")
        if chat.bot_status == "kicked":
            raise forbidden(
                "bot was blocked by the user" if private else f"bot was kicked from the {chat.kind} chat"
            )
        if chat.bot_status == "left":
            raise forbidden(
                "bot can't initiate conversation with a user"
                if private
                else f"bot is not a member of the {chat.kind} chat"
            )
        return chat


def _check_topic(chat: Chat, topic: int | None) -> None:
    if topic is None:
        return
    if topic not in chat.topics or chat.topics[topic].deleted:
        raise bad_request("message thread not found")
    if chat.topics[topic].closed:
        raise bad_request("TOPIC_CLOSED")


def _edit(message: Message, text: formatting.Text, keyboard: Keyboard) -> Json | bool:
    if message.inline_id or message.chat.kind != "private":
        p.refuse_web_apps(keyboard)
    if (message.text, message.entities, message.keyboard) == (*text, keyboard):
        raise bad_request(
            "message is not modified: specified new message content and reply markup are exactly the same "
            "as a current content and reply markup of the message"
        )
    edited = replace(message, text=text.plain, entities=text.entities, keyboard=keyboard, edited=time.time())
    message.chat.put(edited)
    return True if message.inline_id else edited.wire()
