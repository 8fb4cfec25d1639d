"""`/stats` in a private chat: one person's results, from every chat in which they play."""

from html import escape
from typing import NamedTuple

from cambio_tg.match.ids import User
from cambio_tg.records.stats import Stats, Wins, ranking
from cambio_tg.words import Words
from cambio_tg.words.marks import name_text, plain_name
from cambio_tg.words.ranking import figures, practice_figures, provisional_note, rating
from cambio_tg.words.rulebook import LEVELS

from .keyboard import Screen

# More might not fit in one message.
_CHATS_SHOWN = 10
_NAMES_SHOWN = 3
_LONGEST_TITLE = 64


class ChatResults(NamedTuple):
    """`title` is empty where the bot does not know it."""

    title: str
    stats: dict[User, Stats]
    practice: dict[User, Stats]


def own_results(w: Words, user: User, chats: list[ChatResults]) -> Screen:
    ranked = sorted(
        (each for each in chats if user in each.stats), key=lambda each: -each.stats[user].played_at
    )
    ranked = ranked[:_CHATS_SHOWN]
    blocks = [_in_chat(w, user, each) for each in ranked]
    if practice := [each.practice[user] for each in chats if user in each.practice]:
        blocks.append(_against_computers(w, practice))
    blocks += provisional_note(w, [each.stats[user] for each in ranked])
    heading = f"<b>{w('📊 Your results')}</b>"
    return Screen("\n\n".join([heading, *(blocks or [w("You have no results to show.")])]))


def _in_chat(w: Words, user: User, chat: ChatResults) -> str:
    own, places = chat.stats[user], ranking(chat.stats)
    others = [plain_name(w, chat.stats[each].name) for each in places if each != user][:_NAMES_SHOWN]
    untitled = w("With {who}", who=", ".join(others)) if others else w("Your group")
    title = name_text(w, chat.title[:_LONGEST_TITLE]) if chat.title else escape(untitled, quote=False)
    place = w("place {place} of {players}", place=places[user], players=len(places))
    return "\n".join([f"<b>{title}</b> · {rating(w, own)} · {place}", *figures(w, own)])


def _against_computers(w: Words, practice: list[Stats]) -> str:
    """The total can be more than the levels show, since older matches were not kept by level."""
    total = Stats()
    for each in practice:
        total.add(each.matches, each.wins, each.tally)
    lines = [practice_figures(w, total)]
    for level, name in LEVELS.items():
        scores = [each.against.get(level, Wins()) for each in practice]
        if matches := sum(each.matches for each in scores):
            wins = sum(each.wins for each in scores)
            lines.append(w("🤖 {level}: won {wins} of {matches}", level=w(name), wins=wins, matches=matches))
    return "\n".join(lines)
