"""The yardstick: python-telegram-bot as it comes, with no game and no storage.

It answers every tap, and edits a 25-button board on every second one. The benchmark starts it.
"""

import itertools
import os

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Update
from telegram.ext import Application, CallbackQueryHandler, CommandHandler, ContextTypes

SEATS = {"🦊": "Anna", "🐼": "Ben", "🐸": "Cili", "🦉": "Dani", "🐙": "Eva"}

_taps = itertools.count(1)


def _text(version: int) -> str:
    seats = "\n".join(f"{seat} {name} · 5 cards · total 0" for seat, name in SEATS.items())
    return f"Board {version}\n\n{seats}\n\nTap any card."


def _keyboard(version: int) -> InlineKeyboardMarkup:
    return InlineKeyboardMarkup(
        [
            [
                InlineKeyboardButton(f"{seat}{slot}", callback_data=f"{version}:{row}:{slot}")
                for slot in "12345"
            ]
            for row, seat in enumerate(SEATS)
        ]
    )


async def _post_board(update: Update, _: ContextTypes.DEFAULT_TYPE) -> None:
    assert update.effective_chat is not None
    await update.effective_chat.send_message(_text(0), reply_markup=_keyboard(0))


async def _answer(update: Update, _: ContextTypes.DEFAULT_TYPE) -> None:
    assert update.callback_query is not None
    number = next(_taps)
    await update.callback_query.answer(f"That was tap {number}.")
    if number % 2 == 0:
        await update.callback_query.edit_message_text(_text(number), reply_markup=_keyboard(number))


def main() -> None:
    token, api_url, port = os.environ["BOT_TOKEN"], os.environ["BOT_API_URL"], int(os.environ["PORT"])
    application = Application.builder().token(token).base_url(f"{api_url}/bot").build()
    application.add_handlers([CommandHandler("board", _post_board), CallbackQueryHandler(_answer)])
    application.run_webhook("127.0.0.1", port, "telegram", webhook_url=f"http://127.0.0.1:{port}/telegram")


if __name__ == "__main__":
    main()
