"""Keeping a chat's stats, in the same commit as the match that they come from."""

from cambio_tg.match.stats import KEPT_FOR, against_computers_alone, drop_old, enter_match, people
from cambio_tg.store.format import DAY
from cambio_tg.store.transaction import Transaction
from cambio_tg.table import Table


def enter_results(records: Transaction, table: Table) -> None:
    match, chat_id = table.match, table.id.chat
    if match.lesson_step is not None:
        return
    chat = records.chat(chat_id)
    enter_match(chat.practice if against_computers_alone(match) else chat.stats, match, records.now)
    tidy_stats(records, chat_id)
    for seat in people(match):
        player = records.player(seat.user)
        player.active_day = records.now // DAY
        if chat_id not in player.chats:
            player.chats.append(chat_id)


def tidy_stats(records: Transaction, chat_id: int) -> None:
    """Drop a player's stats a year after their last match, even in a chat that plays on."""
    chat = records.chat(chat_id)
    drop_old(chat.stats, records.now)
    drop_old(chat.practice, records.now)
    played = [stats.played_at for stats in (*chat.stats.values(), *chat.practice.values())]
    records.tidy_chat_at(chat_id, min(played) + KEPT_FOR if played else None)
