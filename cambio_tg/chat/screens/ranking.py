"""A chat's records, and the questions before an admin changes them."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from cambio_tg.chat.buttons import Verb
from cambio_tg.match.ids import User
from cambio_tg.match.stats import SETTLED_FROM, Champion, Stats, leaders, ranking
from cambio_tg.words import Words, signed
from cambio_tg.words.marks import plain_name

from .keyboard import Keys, Screen, Where, next_game_keys

_SHOWN = 10
_SEASONS_SHOWN = 3
_NAMES_A_PAGE = 8


class Records(NamedTuple):
    stats: dict[User, Stats]
    practice: dict[User, Stats]
    season: int = 1
    champions: Sequence[Champion] = ()


def stats(w: Words, records: Records, asker: User | None, where: Where) -> Screen:
    lines, practice = _table(w, records), records.practice
    title = w("📊 Records of this chat")
    if records.season > 1:
        title += " · " + w("season {n}", n=records.season)
    blocks = [f"<b>{title}</b>", *list(lines.values())[:_SHOWN]]
    if not lines and records.season > 1:
        blocks.append(w("No match has been finished this season yet."))
    elif not lines and asker not in practice:
        blocks.append(w("No match between people has been finished here yet."))
    if asker in lines:
        shown_above = asker in list(lines)[:_SHOWN]
        blocks.append(w("You:") + " " + (lines[asker].partition("\n")[0] if shown_above else lines[asker]))
    elif asker is not None and lines:
        blocks.append(w("You are not ranked here yet."))
    if asker in practice:
        blocks.append(w("🤖 You, against computers alone:") + " " + _line(w, practice[asker]))
    if any(each.rating and each.provisional for each in records.stats.values()):
        note = w.plural(
            "A rating with ? is provisional, and ranks below the others, until it rests on {n} match.",
            "A rating with ? is provisional, and ranks below the others, until it rests on {n} matches.",
            SETTLED_FROM,
        )
        blocks.append(f"<i>{note}</i>")
    if records.champions:
        blocks.append(_champions(w, records))
    return Screen("\n\n".join(blocks), next_game_keys(w, where))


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
    """The season and its leaders, for a button that must crown only those whom its question named."""
    return f"{records.season}-{crc32(repr(leaders(records.stats)).encode()):x}"


def season_closed(w: Words, records: Records) -> Screen:
    """`records` are as the season left them."""
    title = w("🏆 Season {n} is over. The title goes to {who}!", n=records.season, who=_leaders(w, records))
    return Screen("\n\n".join([title, *list(_table(w, records).values())[:_SHOWN]]))


def list_names(w: Words, records: Records, page: int, topic: int) -> Screen:
    key, names = Keys(topic), sorted(_names(w, records).items(), key=lambda each: each[1].casefold())
    if not names:
        return Screen(w("Nobody is on this chat's records."))
    pages = -(-len(names) // _NAMES_A_PAGE)
    first = page % pages * _NAMES_A_PAGE
    rows = [[key(name, Verb.PICK_NAME, str(user))] for user, name in names[first : first + _NAMES_A_PAGE]]
    if pages > 1:
        rows.append([key(w("More names"), Verb.LIST_NAMES, str((page + 1) % pages))])
    return Screen(
        w("Whose name should come off this chat's records?"), [*rows, [key(w("Nobody"), Verb.DISMISS)]]
    )


def ask_strike(w: Words, records: Records, user: User, topic: int) -> Screen:
    key, name = Keys(topic), _names(w, records).get(user)
    if name is None:
        return list_names(w, records, 0, topic)
    text = w(
        "Take {name} off this chat's records? Their results, rating and titles here go. "
        "This cannot be undone.",
        name=_bold(name),
    )
    return Screen(
        text, [[key(w("Take it off"), Verb.STRIKE, str(user), "danger")], [key(w("Keep it"), Verb.DISMISS)]]
    )


def _table(w: Words, records: Records) -> dict[User, str]:
    names, lines = _names(w, records), {}
    for user, place in ranking(records.stats).items():
        each = records.stats[user]
        rating = f"⭐ {signed(each.rating.shown)}{'?' * each.provisional}" if each.rating else w("unrated")
        lines[user] = f"{place}. {_bold(names[user])} · {rating}\n{_line(w, each)}"
    return lines


def _leaders(w: Words, records: Records) -> str:
    names = _names(w, records)
    return ", ".join(_bold(names[user]) for user in leaders(records.stats))


def _champions(w: Words, records: Records) -> str:
    names = _names(w, records)
    lines = [
        w("🏆 Season {n}: {who}", n=season, who=", ".join(_bold(names[each.user]) for each in champions))
        for season, champions in groupby(reversed(records.champions), key=lambda each: each.season)
    ]
    return "\n".join(lines[:_SEASONS_SHOWN])


def _names(w: Words, records: Records) -> dict[User, str]:
    """Everyone on the records, as plain text. Namesakes are numbered."""
    known = {each.user: each.name for each in records.champions}
    known |= {user: each.name for user, each in (records.practice | records.stats).items()}
    seen: Counter[str] = Counter()
    names = {}
    for user in sorted(known, key=lambda user: (user not in records.stats, user)):
        name = plain_name(w, known[user])
        seen[name] += 1
        names[user] = name + (f" #{seen[name]}" if seen[name] > 1 else "")
    return names


def _bold(name: str) -> str:
    return f"<b>{escape(name, quote=False)}</b>"


def _line(w: Words, record: Stats) -> str:
    tally = record.tally
    average = f"{record.average:.1f}".replace("-", "−").replace(".", w.within("decimal point", "."))
    first = [
        w.plural("{n} match", "{n} matches", record.matches),
        w.plural("{n} win", "{n} wins", record.wins),
        w("{average} points a deal", average=average),
    ]
    second = [
        w("slaps: {won} won, {missed} missed", won=tally.slaps_won, missed=tally.slaps_missed),
        w("calls that held: {held} of {calls}", held=tally.calls_held, calls=tally.calls),
    ]
    return " · ".join(first) + "\n" + " · ".join(second)
