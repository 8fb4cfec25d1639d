"""Keeping a chat's records. A match enters them in the commit that ends it."""

from cambio_tg.match.ids import User
from cambio_tg.match.inputs import NewRating
from cambio_tg.match.result import Result
from cambio_tg.records.stats import (
    KEPT_FOR,
    Champion,
    drop_old,
    enter_levels,
    enter_match,
    leaders,
    rate_match,
)
from cambio_tg.store.format import DAY
from cambio_tg.store.records import Bell
from cambio_tg.store.transaction import Transaction

from . import reviews

_SINGLE_BELL_LASTS = 30 * DAY
_MOST_CHAMPIONS = 12


def enter_results(records: Transaction, chat_id: int, result: Result) -> dict[User, NewRating]:
    """A match with no second person in its result is practice, and is not rated."""
    chat, practice = records.chat(chat_id), len(result.people) < 2
    enter_match(chat.practice if practice else chat.stats, result, records.now)
    ratings = {} if practice else rate_match(chat.stats, result)
    if practice:
        enter_levels(chat.practice, result)
    tidy_stats(records, chat_id)
    for placing in result.people:
        if placing.seat.user:
            note_chat(records, placing.seat.user, chat_id)
    return ratings


def note_chat(records: Transaction, user: User, chat_id: int) -> None:
    """Lists the chat in the player's record, so that /forget finds it. The latest chat is last."""
    player = records.player(user)
    player.active_day = records.now // DAY
    player.chats = [*(each for each in player.chats if each != chat_id), chat_id]


def close_season(records: Transaction, chat_id: int) -> None:
    chat = records.chat(chat_id)
    for user in leaders(chat.stats):
        chat.champions.append(Champion(chat.season, user, chat.stats[user].name, chat.stats[user].played_at))
    chat.champions, chat.stats, chat.season = chat.champions[-_MOST_CHAMPIONS:], {}, chat.season + 1
    tidy_stats(records, chat_id)


def strike(records: Transaction, chat_id: int, user: User) -> None:
    """Take a name off a chat's records."""
    chat = records.chat(chat_id)
    chat.stats.pop(user, None)
    chat.practice.pop(user, None)
    chat.champions = [each for each in chat.champions if each.user != user]
    reviews.forget(records, chat_id, user)
    tidy_stats(records, chat_id)


def forget_in_chat(records: Transaction, chat_id: int, user: User) -> None:
    records.chat(chat_id).bells.pop(user, None)
    strike(records, chat_id, user)


def tidy_stats(records: Transaction, chat_id: int) -> None:
    """Drops each player's expired stats and bells, and schedules the next such tidying."""
    chat, now = records.chat(chat_id), records.now
    drop_old(chat.stats, now)
    drop_old(chat.practice, now)
    chat.champions = [each for each in chat.champions if each.played_at + KEPT_FOR > now]
    chat.bells = {user: bell for user, bell in chat.bells.items() if _bell_ends(bell) > now}
    ends = [each.played_at + KEPT_FOR for each in (*chat.stats.values(), *chat.practice.values())]
    ends += [each.played_at + KEPT_FOR for each in chat.champions]
    ends += map(_bell_ends, chat.bells.values())
    records.tidy_chat_at(chat_id, min(ends, default=None))


def _bell_ends(bell: Bell) -> int:
    return max(bell.asked_at, bell.rang_at) + (_SINGLE_BELL_LASTS if bell.once else KEPT_FOR)
