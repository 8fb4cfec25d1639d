"""Updates from a user or a group that the operator has blocked."""

from contextlib import suppress

from telegram.error import TelegramError

from cambio_tg.bot.updates import CallbackQuery, Update
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.words import DEFAULT_LANGUAGE, words

from .handling import Bot


async def turn_away(bot: Bot, update: Update) -> bool:
    """Whether the update is to be ignored. A blocked group that still has the bot loses it."""
    blocked = (await bot.service.restrictions.current()).blocked
    if not blocked:
        return False
    query, joining = update.callback_query, update.my_chat_member
    if joining and not joining.new_chat_member.in_chat:
        return False
    place = (query.message if query else None) or update.message or joining
    if place and place.chat.id < 0 and place.chat.id in blocked:
        bot.replies.running.start(_leave(bot, place.chat.id))
        return True
    if query and query.inline_table and query.inline_table.chat in blocked:
        return True
    # A message without text passes: the others must learn that a blocked user left or upgraded the group.
    written = update.message if update.message and update.message.text else None
    asking = query or update.inline_query or written
    sender = asking.sender if asking else None
    return sender is not None and sender.id in blocked


def refusal(query: CallbackQuery) -> Popup:
    w = words(query.sender.person().language or DEFAULT_LANGUAGE)
    return Popup(w("🚫 Whoever runs this bot has blocked you or this chat."))


async def _leave(bot: Bot, chat: int) -> None:
    with suppress(TelegramError):  # the group's next update brings another try
        await bot.api.call("leaveChat", {"chat_id": chat})
