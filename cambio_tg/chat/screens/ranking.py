"""A chat's records, and the questions before an admin changes them."""

from html import escape
from math import ceil
from zlib import crc32

from cambio_tg.chat.buttons import Verb
from cambio_tg.match.ids import User
from cambio_tg.records.stats import leaders
from cambio_tg.words import Words
from cambio_tg.words.ranking import Records, names, notes, rows, title

from .keyboard import Keys, Screen, Where, next_game_keys

_SHOWN = 10
_NAMES_A_PAGE = 8


def stats(w: Words, records: Records, asker: User | None, where: Where) -> Screen:
    lines = _table(w, records)
    blocks = [f"<b>{title(w, records)}</b>", *list(lines.values())[:_SHOWN]]
    if asker in lines:
        shown_above = asker in list(lines)[:_SHOWN]
        blocks.append(w("You:") + " " + (lines[asker].partition("\n")[0] if shown_above else lines[asker]))
    return Screen("\n\n".join([*blocks, *notes(w, records, asker, _bold)]), next_game_keys(w, where))


def ask_season(w: Words, records: Records, topic: int) -> Screen:
    if not records.stats:
        return Screen(w("No match has been finished this season yet."))
    key = Keys(topic)
    text = w(
        "Close season {n}? The title goes to {who}, and everyone's results and ratings start afresh. "
        "This cannot be undone.",
        n=records.season,
        who=_leaders(w, records),
    )
    close = key(w("🏆 Close the season"), Verb.CLOSE_SEASON, season_asked(records), "danger")
    return Screen(text, [[close], [key(w("Not yet"), Verb.DISMISS)]])


def season_asked(records: Records) -> str:
    """The season and a hash of its leaders. With it the button is refused if the leaders have changed."""
    return f"{records.season}-{crc32(repr(leaders(records.stats)).encode()):x}"


def season_closed(w: Words, records: Records) -> Screen:
    """`records` are as the season left them."""
    heading = w("🏆 Season {n} is over. The title goes to {who}!", n=records.season, who=_leaders(w, records))
    return Screen("\n\n".join([heading, *list(_table(w, records).values())[:_SHOWN]]))


def list_names(w: Words, records: Records, page: int, topic: int) -> Screen:
    key, listed = Keys(topic), sorted(names(w, records).items(), key=lambda each: each[1].casefold())
    if not listed:
        return Screen(w("Nobody is on this chat's records."))
    pages = ceil(len(listed) / _NAMES_A_PAGE)
    first = page % pages * _NAMES_A_PAGE
    keys = [[key(name, Verb.PICK_NAME, str(user))] for user, name in listed[first : first + _NAMES_A_PAGE]]
    if pages > 1:
        keys.append([key(w("More names"), Verb.LIST_NAMES, str((page + 1) % pages))])
    return Screen(
        w("Whose name should come off this chat's records?"), [*keys, [key(w("Nobody"), Verb.DISMISS)]]
    )


def ask_strike(w: Words, records: Records, user: User, topic: int) -> Screen:
    key, name = Keys(topic), names(w, records).get(user)
    if name is None:
        return list_names(w, records, 0, topic)
    text = w(
        "Take {name} off this chat's records? Their results, rating and titles here go, and their name "
        "leaves the reviews. This cannot be undone.",
        name=_bold(name),
    )
    return Screen(
        text, [[key(w("Take it off"), Verb.STRIKE, str(user), "danger")], [key(w("Keep it"), Verb.DISMISS)]]
    )


def _table(w: Words, records: Records) -> dict[User, str]:
    return {
        user: "\n".join([f"{row.place}. {_bold(row.name)} · {row.rating}", *row.lines])
        for user, row in rows(w, records).items()
    }


def _leaders(w: Words, records: Records) -> str:
    known = names(w, records)
    return ", ".join(_bold(known[user]) for user in leaders(records.stats))


def _bold(name: str) -> str:
    return f"<b>{escape(name, quote=False)}</b>"
