"""Making one call to the Bot API, and sorting its outcome."""

import logging
import warnings
from datetime import timedelta
from typing import Any, NamedTuple

from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError

from cambio_tg.chat.delivery import Report, Result
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.store.meter import Meter
from cambio_tg.table_id import TableId

from .api import Api

log = logging.getLogger(__name__)
# `retry_after` is read in both of its forms.
warnings.filterwarnings("ignore", message=r".*`retry_after` will be of type")

_BAD_REQUESTS = {
    "message is not modified": Result.DONE,
    "query is too old": Result.DONE,
    "message to edit not found": Result.GONE,
    "message to delete not found": Result.GONE,
    "message can't be edited": Result.GONE,
    "message can't be deleted": Result.BARRED,  # after 48 hours
    "message_id_invalid": Result.GONE,
    "topic_closed": Result.BARRED,
    "topic_deleted": Result.BARRED,
    "thread not found": Result.BARRED,
    "chat not found": Result.BARRED,
    "not enough rights": Result.BARRED,
    "have no write access": Result.BARRED,
}


class Call(NamedTuple):
    method: str
    params: dict[str, Any]


def show(screen: Screen, where: TableId, message: int = 0, **options: bool) -> Call:
    """Edit the screen into `message`, or without one send it, with these options."""
    params: dict[str, Any] = {"chat_id": where.chat, "text": screen.text, "parse_mode": "HTML"}
    if screen.keyboard:
        params["reply_markup"] = {"inline_keyboard": screen.keyboard}
    if message:
        return Call("editMessageText", params | {"message_id": message})
    return Call("sendMessage", params | options | ({"message_thread_id": where.topic} if where.topic else {}))


def clear_away(chat: int, message: int, *, keep_text: bool = False) -> Call:
    return Call(
        "editMessageReplyMarkup" if keep_text else "deleteMessage", {"chat_id": chat, "message_id": message}
    )


def answer(query: str, popup: Popup) -> Call:
    return Call(
        "answerCallbackQuery", {"callback_query_id": query, "text": popup.text, "show_alert": popup.alert}
    )


async def attempt(api: Api, meter: Meter, call: Call) -> Report:
    """Raises only `ChatMigrated`."""
    meter.count("calls")
    try:
        result = await api.call(*call)
    except RetryAfter as error:
        meter.count("floods")
        wait = error.retry_after
        return Report(
            Result.FLOOD, wait=int(1_000 * (wait.total_seconds() if isinstance(wait, timedelta) else wait))
        )
    except Forbidden:
        return Report(Result.BARRED)
    except ChatMigrated:
        raise
    except TelegramError as error:
        text = error.message.lower()
        known = next((result for words, result in _BAD_REQUESTS.items() if words in text), None)
        if known is not None:
            return Report(known)
        meter.count("errors")
        # The part after a colon can quote the message, and so a card.
        log.warning("%s failed: %s", call.method, text.partition(":")[0][:80])
        unknown = isinstance(error, NetworkError) and not isinstance(error, BadRequest)
        return Report(Result.UNKNOWN if unknown else Result.FAILED)
    return Report(Result.DONE, result["message_id"] if call.method == "sendMessage" else 0)
