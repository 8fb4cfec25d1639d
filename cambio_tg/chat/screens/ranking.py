"""A chat's records."""

from collections import Counter
from html import escape

from cambio_tg.match.ids import User
from cambio_tg.match.stats import Stats
from cambio_tg.words import Words
from cambio_tg.words.marks import plain_name

from .keyboard import Screen

_SHOWN = 10


def stats(w: Words, records: dict[User, Stats], practice: dict[User, Stats], asker: User | None) -> Screen:
    ranked = sorted(records, key=lambda user: (-records[user].wins, _average(records[user]), user))
    names = _distinct_names(w, records)
    lines = {
        user: f"{place}. <b>{names[user]}</b> · {_line(w, records[user])}"
        for place, user in enumerate(ranked, 1)
    }
    blocks = ["<b>" + w("📊 Records of this chat") + "</b>", *list(lines.values())[:_SHOWN]]
    if not records and asker not in practice:
        blocks.append(w("No match between people has been finished here yet."))
    if asker in lines:
        blocks.append(w("You:") + " " + lines[asker])
    elif asker is not None and records:
        blocks.append(w("You have not finished a match here yet."))
    if asker in practice:
        blocks.append(w("🤖 You, against computers alone:") + " " + _line(w, practice[asker]))
    return Screen("\n\n".join(blocks))


def _distinct_names(w: Words, records: dict[User, Stats]) -> dict[User, str]:
    seen: Counter[str] = Counter()
    names = {}
    for user in sorted(records):
        name = plain_name(w, records[user].name)
        seen[name] += 1
        names[user] = escape(name, quote=False) + (f" #{seen[name]}" if seen[name] > 1 else "")
    return names


def _average(record: Stats) -> float:
    return record.tally.points / max(1, record.tally.deals)


def _line(w: Words, record: Stats) -> str:
    tally = record.tally
    average = f"{_average(record):.1f}".replace("-", "−").replace(".", w.within("decimal point", "."))
    first = [
        w.plural("{n} match", "{n} matches", record.matches),
        w.plural("{n} win", "{n} wins", record.wins),
        w("{average} a deal", average=average),
    ]
    second = [
        w("slaps: {won} won, {missed} missed", won=tally.slaps_won, missed=tally.slaps_missed),
        w("calls that held: {held} of {calls}", held=tally.calls_held, calls=tally.calls),
    ]
    return " · ".join(first) + "\n" + " · ".join(second)
