"""Calls to the Bot API as data: building one, making it, and classifying how it ended."""

import asyncio
import logging
import warnings
from datetime import timedelta
from typing import Any, NamedTuple

from telegram import InlineKeyboardMarkup, InlineQueryResultArticle, InputTextMessageContent
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError

from cambio_tg.chat.delivery import CallResult, Report
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.store.meter import Meter
from cambio_tg.table_id import TableId
from cambio_tg.words.direction import directed

from .api import Api

log = logging.getLogger(__name__)
# The library warns that `retry_after` will become a timedelta. `seconds_asked` reads both forms.
warnings.filterwarnings("ignore", message=r".*`retry_after` will be of type")

_BAD_REQUESTS = {
    "message is not modified": CallResult.DONE,
    "query is too old": CallResult.DONE,
    "message to edit not found": CallResult.GONE,
    "message to delete not found": CallResult.GONE,
    "message can't be edited": CallResult.GONE,
    "message can't be deleted": CallResult.BARRED,  # after 48 hours
    "message_id_invalid": CallResult.GONE,
    "topic_closed": CallResult.BARRED,
    "topic_deleted": CallResult.BARRED,
    "thread not found": CallResult.BARRED,
    "chat not found": CallResult.BARRED,
    "not enough rights": CallResult.BARRED,
    "have no write access": CallResult.BARRED,
    "can't access the chat": CallResult.BARRED,
    "was deactivated": CallResult.BARRED,
    # Some refusals come as the bare code that Telegram uses inside.
    "_forbidden": CallResult.BARRED,
    "_restricted": CallResult.BARRED,
    "channel_private": CallResult.BARRED,
    "chat_admin_required": CallResult.BARRED,
    "peer_id_invalid": CallResult.BARRED,
    "user_banned": CallResult.BARRED,
    "user_is_blocked": CallResult.BARRED,
}
_METRICS = {CallResult.FLOOD: ("floods",), CallResult.BARRED: ("failed_calls",)}


class Call(NamedTuple):
    method: str
    params: dict[str, Any]


def show(screen: Screen, where: TableId, message: int = 0, **options: bool) -> Call:
    """Edits `message` to show the screen. With no message it sends a new one, with these options."""
    params: dict[str, Any] = {"text": directed(screen.text), "parse_mode": "HTML"}
    if "<a href" in screen.text:
        params["link_preview_options"] = {"is_disabled": True}
    if screen.keyboard:
        params["reply_markup"] = _markup(screen)
    if where.inline:
        return Call("editMessageText", params | {"inline_message_id": where.inline})
    params = {"chat_id": where.chat} | params
    if message:
        return Call("editMessageText", params | {"message_id": message})
    return Call("sendMessage", params | options | ({"message_thread_id": where.topic} if where.topic else {}))


def _markup(screen: Screen) -> dict[str, Any]:
    rows = [[key | {"text": directed(str(key["text"]))} for key in row] for row in screen.keyboard or ()]
    return {"inline_keyboard": rows}


def clear_away(chat: int, message: int, *, keep_text: bool = False) -> Call:
    return Call(
        "editMessageReplyMarkup" if keep_text else "deleteMessage", {"chat_id": chat, "message_id": message}
    )


def answer(query: str, popup: Popup) -> Call:
    return Call(
        "answerCallbackQuery",
        {"callback_query_id": query, "text": directed(popup.text), "show_alert": popup.alert},
    )


def offer(query: str, title: str, description: str, screen: Screen) -> Call:
    """The one result of an inline query. It is in the asker's language, so nobody else may be given it."""
    article = InlineQueryResultArticle(
        "lobby",
        title,
        InputTextMessageContent(directed(screen.text), parse_mode="HTML"),
        InlineKeyboardMarkup.de_json(_markup(screen)),
        description=description,
    )
    return Call("answerInlineQuery", {"inline_query_id": query, "results": [article], "is_personal": True})


async def attempt(api: Api, meter: Meter, call: Call, table: TableId | None = None) -> Report:
    """Raises only `ChatMigrated`. The log names `table`, or else the call's chat."""
    meter.count("calls")
    clock = asyncio.get_running_loop().time
    began = clock()
    try:
        result = await api.call(*call)
        report = Report(CallResult.DONE, result.message_id if call.method == "sendMessage" else 0)
    except ChatMigrated:
        raise
    except TelegramError as error:
        report = _classify(error)
        if report.result not in (CallResult.DONE, CallResult.GONE):
            _log_failure(meter, call, table, report.result, error)
    in_a_chat = "chat_id" in call.params or "inline_message_id" in call.params
    if in_a_chat and report.result not in (CallResult.UNKNOWN, CallResult.DOWN):
        meter.call_ended(int(1_000 * (clock() - began)), report.result is CallResult.FLOOD)
    return report


def seconds_asked(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def _classify(error: TelegramError) -> Report:
    if isinstance(error, RetryAfter):
        return Report(CallResult.FLOOD, wait=int(1_000 * seconds_asked(error)))
    if isinstance(error, Forbidden):
        return Report(CallResult.BARRED)
    if isinstance(error, BadRequest):
        text = error.message.lower()
        return Report(
            next((each for words, each in _BAD_REQUESTS.items() if words in text), CallResult.FAILED)
        )
    return Report(CallResult.UNKNOWN if isinstance(error, NetworkError) else CallResult.DOWN)


def _log_failure(
    meter: Meter, call: Call, table: TableId | None, result: CallResult, error: TelegramError
) -> None:
    chat = call.params.get("chat_id", 0)
    if result is CallResult.BARRED and chat > 0:
        return  # many players never open their DMs
    for metric in _METRICS.get(result, ("failed_calls", "errors")):
        meter.count(metric)
    where = table or TableId(chat, call.params.get("message_thread_id", 0))
    # The part after a colon can quote the message, and so a card.
    reason = error.message.lower().removeprefix("forbidden: ").partition(":")[0][:80]
    log.warning("%s failed: %s", call.method, reason, extra={"table": str(where)})
