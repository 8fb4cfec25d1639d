"""A chat's records in words, as plain text."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from cambio_tg.match.ids import User
from cambio_tg.records.stats import SETTLED_FROM, Champion, Stats, ranking

from . import Words, signed
from .marks import plain_name

_SEASONS_SHOWN = 3


class Records(NamedTuple):
    stats: dict[User, Stats]
    practice: dict[User, Stats]
    season: int = 1
    champions: Sequence[Champion] = ()
    reviewed: Mapping[User, str] = {}  # the names in the chat's past matches


class Row(NamedTuple):
    place: int
    name: str
    rating: str
    lines: list[str]


def title(w: Words, records: Records) -> str:
    season = " · " + w("season {n}", n=records.season) if records.season > 1 else ""
    return w("📊 Records of this chat") + season


def rows(w: Words, records: Records) -> dict[User, Row]:
    """The best first."""
    known, found = names(w, records), {}
    for user, place in ranking(records.stats).items():
        found[user] = Row(place, known[user], rating(w, records.stats[user]), figures(w, records.stats[user]))
    return found


def rating(w: Words, stats: Stats) -> str:
    return f"⭐ {signed(stats.rating.shown)}{'?' * stats.provisional}" if stats.rating else w("unrated")


def notes(w: Words, records: Records, asker: User | None, mark: Callable[[str], str] = str) -> list[str]:
    """The paragraphs below the ranking. `mark` formats a champion's name."""
    lines = []
    if not records.stats and records.season > 1:
        lines.append(w("No match has been finished this season yet."))
    elif not records.stats and asker not in records.practice:
        lines.append(w("No match between people has been finished here yet."))
    elif records.stats and asker is not None and asker not in records.stats:
        lines.append(w("You are not ranked here yet."))
    if asker in records.practice:
        lines.append(practice_figures(w, records.practice[asker]))
    lines += provisional_note(w, records.stats.values())
    known = names(w, records)
    seasons = [
        w("🏆 Season {n}: {who}", n=season, who=", ".join(mark(known[each.user]) for each in champions))
        for season, champions in groupby(reversed(records.champions), key=lambda each: each.season)
    ]
    return [*lines, "\n".join(seasons[:_SEASONS_SHOWN])] if seasons else lines


def provisional_note(w: Words, shown: Iterable[Stats]) -> list[str]:
    """A paragraph that explains the mark, if any of these ratings has it."""
    note = w.plural(
        "A rating with ? is provisional, and ranks below the others, until it rests on {n} match.",
        "A rating with ? is provisional, and ranks below the others, until it rests on {n} matches.",
        SETTLED_FROM,
    )
    return [note] if any(each.rating and each.provisional for each in shown) else []


def names(w: Words, records: Records) -> dict[User, str]:
    """The name of everyone on the records. People who share a name are numbered."""
    known = {**records.reviewed, **{each.user: each.name for each in records.champions}}
    known |= {user: each.name for user, each in (records.practice | records.stats).items()}
    seen: Counter[str] = Counter()
    found = {}
    for user in sorted(known, key=lambda user: (user not in records.stats, user)):
        name = plain_name(w, known[user])
        seen[name] += 1
        found[user] = name + (f" #{seen[name]}" if seen[name] > 1 else "")
    return found


def practice_figures(w: Words, stats: Stats) -> str:
    return w("🤖 You, against computers alone:") + " " + "\n".join(figures(w, stats))


def figures(w: Words, stats: Stats) -> list[str]:
    tally = stats.tally
    average = signed(stats.average, ".1f").replace(".", w.within("decimal point", "."))
    first = [
        w.plural("{n} match", "{n} matches", stats.matches),
        w.plural("{n} win", "{n} wins", stats.wins),
        w("{average} points a deal", average=average),
    ]
    second = [
        w("slaps: {won} won, {missed} missed", won=tally.slaps_won, missed=tally.slaps_missed),
        w("calls that held: {held} of {calls}", held=tally.calls_held, calls=tally.calls),
    ]
    return [" · ".join(first), " · ".join(second)]
