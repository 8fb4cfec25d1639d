"""The lobby, and what is left of a table that ended without a winner."""

from cambio_tg.chat.buttons import Verb
from cambio_tg.computer import Level
from cambio_tg.game import MAX_PLAYERS
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.standings import standings
from cambio_tg.match.state import Seat, Stage
from cambio_tg.table_id import TableId
from cambio_tg.words import Words, later, signed
from cambio_tg.words.marks import BADGES, player
from cambio_tg.words.rulebook import LEVELS, differences

from .board import seating_keys
from .keyboard import Key, Keys, Screen, link

_ENDINGS = {
    Stage.IDLE: later("🌙 This lobby closed after 30 quiet minutes."),
    Stage.STOPPED: later("🛑 This table was stopped."),
    Stage.DESERTED: later("🌙 Everyone has left, so this table is closed."),
}


def lobby(w: Words, view: SeatView, table: TableId, bot: str) -> Screen:
    seats = [player(w, seat) + (f" 🤖 {w(LEVELS[seat.level])}" if seat.level else "") for seat in view.seats]
    rules = [
        "🎯 " + w("You get four hidden cards. The lowest total wins."),
        "🃏 " + w("On your turn, draw a card: swap it in, use its power or discard it."),
        "👋 "
        + w("Know a card that matches a discard? Tap it first! When you think you are lowest, call Cambio."),
    ]
    house = ["⚙️ " + " · ".join(changed)] if (changed := differences(w, view.house)) else []
    prompt = _prompt(w, view, table)
    blocks = [["<b>" + w("🃏 Cambio · who is in?") + "</b>"], seats, rules, house, [f"<b>{prompt}</b>"]]
    return Screen("\n\n".join("\n".join(block) for block in blocks if block), _keyboard(w, view, table, bot))


def closed(w: Words, view: SeatView, table: TableId) -> Screen:
    totals = [
        f"{player(w, seat)} · " + w("total {total}", total=signed(seat.total)) for seat in standings(view)
    ]
    text = "\n\n".join(filter(None, [w(_ENDINGS[view.stage]), "\n".join(totals)]))
    return Screen(text, [[Keys(table.topic)(w("🃏 New game"), Verb.NEW_TABLE)]])


def _prompt(w: Words, view: SeatView, table: TableId) -> str:
    if table.private:
        return w("Tap ▶️ Deal to start.") if len(view.seats) > 1 else w("It takes two: tap 🤖 Add computer.")
    if len(view.seats) > 1:
        return w("Tap ▶️ Deal when everyone is in.")
    if view.seats:
        return w("It takes two: a friend taps ➕ Join, or you tap 🤖 Add computer.")
    return w("Tap ➕ Join to play.")


def _keyboard(w: Words, view: SeatView, table: TableId, bot: str) -> list[list[Key]]:
    key = Keys.of(table.topic, view)
    start = [key(w("▶️ Deal"), Verb.DEAL, style="success")]
    if len(view.seats) < MAX_PLAYERS:
        start.insert(0, key(w("🤖 Add computer"), Verb.ADD_COMPUTER))
    # The computers' rows come last, so that adding one moves no button that is about to be tapped.
    rows = [
        seating_keys(w, table, key),
        start,
        [key(w("📖 Rules"), Verb.RULES), key(w("⚙️ Settings"), Verb.SETTINGS)],
    ]
    if not table.private:
        rows.append([link(w("💬 See my cards in a DM too"), f"https://t.me/{bot}?start=dm")])
    return rows + [_computer_keys(w, key, seat, seat.level) for seat in view.seats if seat.level]


def _computer_keys(w: Words, key: Keys, seat: Seat, level: Level) -> list[Key]:
    levels = list(Level)
    following = levels[(levels.index(level) + 1) % len(levels)]
    label = w("{who} Make {level}", who=BADGES[seat.badge], level=w(LEVELS[following]))
    return [
        key(label, Verb.SET_LEVEL, f"{seat.badge}-{following}"),
        key(w("{who} Remove", who=BADGES[seat.badge]), Verb.REMOVE, f"{seat.badge}-0"),
    ]
