"""`/history`, and reviews as text. A review is read by DM, which costs its group no calls."""

from html import escape

from cambio_tg.bot.replies import Reply
from cambio_tg.chat.codes import ChatCode
from cambio_tg.chat.links import ReviewId
from cambio_tg.chat.screens import review as screens
from cambio_tg.chat.screens.keyboard import Screen
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.chat.signals import Tap
from cambio_tg.service import looking_back, reviews
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.words import Words
from cambio_tg.words.review import not_available

from .handling import Bot


async def history_command(bot: Bot, origin: Origin, payload: str) -> None:
    def render(tables: Tables, w: Words) -> Screen:
        return screens.history(w, bot.links, reviews.history(tables.records, tables.chat_id(origin.chat)))

    await bot.replies.post(Reply(origin, render, by_dm=True))


async def show(bot: Bot, origin: Origin, review: ReviewId, page: int = 0, message: int = 0) -> None:
    assert origin.person is not None
    past = await looking_back.find_for(bot.service, origin.person, review.match, bot.is_member)

    def render(_: Tables, w: Words) -> Screen:
        if past is None or not past.has(review.deal):
            return Screen(escape(not_available(w), quote=False))
        return screens.looking_back(w, bot.links, review, past, page)

    await bot.replies.post(Reply(origin, render, message))


async def turn_button(bot: Bot, origin: Origin, tap: Tap) -> Popup:
    match tap.button.arg.split("-"):
        case [id, deal, page] if origin.private and deal.isdecimal() and page.isdecimal():
            await show(bot, origin, ReviewId(id, int(deal)), int(page), tap.message)
            return await bot.popup(origin, ChatCode.DISMISSED)
    return await bot.popup(origin, ChatCode.UNKNOWN_BUTTON)
