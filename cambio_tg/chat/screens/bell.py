"""The messages of `🔔 Tell me of the next game`. They are all in the group's language."""

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.links import message_url
from cambio_tg.chat.stored import Chat
from cambio_tg.match.inputs import Seen
from cambio_tg.table_id import TableId
from cambio_tg.words import Words
from cambio_tg.words.marks import group_title

from .keyboard import Key, Keys, Screen, link
from .popups import Popup


def turned_on(w: Words, hours: int) -> Popup:
    return Popup(_promise(w, hours), alert=True)


def turned_off(w: Words) -> Popup:
    return Popup(w("🔕 I will no longer tell you of that group's games."), alert=True)


def greeting(w: Words, chat: int, hours: int) -> Screen:
    """For someone who had to start the bot first."""
    return Screen(_promise(w, hours), [[_off_key(w, chat)]])


def invitation(w: Words, table: TableId, chat: Chat, match: str, *, once: bool = False) -> Screen:
    title = group_title(w, chat.title)
    text = w("🔔 A game is opening in {group}.", group=f"<b>{title}</b>")
    url = message_url(table, chat.board.message or chat.board.kept)
    rows = [[link(w("🃏 Go to the game"), url)]] if url else []
    place = f"{-table.chat}-{table.topic}" if table.topic else str(-table.chat)
    rows.append([Keys(seen=Seen(match))(w("➕ Join"), Verb.ACCEPT, place)])
    return Screen(text, rows if once else [*rows, [_off_key(w, table.chat)]])


def signpost(w: Words, topic: int) -> Screen:
    """It takes the place of a board that invitations link to, when the game moves to a new message."""
    text = w("🃏 The game that opened here moved further down the chat.")
    return Screen(text, [[Keys(topic)(w("🃏 Play"), Verb.NEW_TABLE)]])


def _promise(w: Words, hours: int) -> str:
    return w.plural(
        "🔔 I will tell you in private whenever a game opens in the group, at most once in {n} hour. "
        "One tap there turns this off.",
        "🔔 I will tell you in private whenever a game opens in the group, at most once in {n} hours. "
        "One tap there turns this off.",
        hours,
    )


def _off_key(w: Words, chat: int) -> Key:
    return Keys()(w("🔕 Stop telling me"), Verb.BELL_OFF, str(-chat))
