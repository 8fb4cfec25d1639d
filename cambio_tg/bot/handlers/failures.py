"""An update whose handler failed outside a table's step, for example while it worded an answer."""

import logging

from cambio_tg.bot.updates import Update
from cambio_tg.chat.buttons import read_button
from cambio_tg.chat.screens.pause import FAILED, PAUSED
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.service.submit import Tables
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import DEFAULT_LANGUAGE, words

from .handling import Bot

log = logging.getLogger(__name__)


async def update_failed(bot: Bot, update: Update, error: Exception) -> Popup:
    """Pause the table if the error keeps its players from playing. Gives the answer for a tap."""
    id = update.table

    def judge(tables: Tables, id: TableId) -> tuple[Table, bool]:
        table = tables.get(id)
        return table, table.exists and (_is_a_move(update, table) or not tables.can_draw(table))

    language = DEFAULT_LANGUAGE
    if id is not None:
        table, stops_play = await bot.service.transact(id.chat, lambda tables: judge(tables, id))
        language = table.chat.language
        if stops_play:
            await bot.service.pause(table.id, error)
            return Popup(words(language)(PAUSED), alert=True)
    bot.service.store.meter.count("errors")
    log.error("an update failed", exc_info=error, extra={"update": update.update_id, "table": id and str(id)})
    return Popup(words(language)(FAILED), alert=True)


def _is_a_move(update: Update, table: Table) -> bool:
    """Whether a player tapped a button of the running match."""
    query, match = update.callback_query, table.match
    if query is None or (button := read_button(query.data)) is None:
        return False
    return match.running and button.seen.match == match.id and bool(match.present_seat_of(query.sender.user))
