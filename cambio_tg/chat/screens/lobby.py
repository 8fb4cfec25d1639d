"""The lobby, and what is left of a table that ended without a winner."""

from collections.abc import Sequence
from functools import partial

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.links import CARDS_BY_DM
from cambio_tg.computer import Level
from cambio_tg.match.ids import Badge
from cambio_tg.match.offers import Act
from cambio_tg.match.result import standings, winners
from cambio_tg.match.seat_view import SeatView
from cambio_tg.words import Words, signed
from cambio_tg.words.labels import why_closed
from cambio_tg.words.marks import BADGES, name_in_sentence, name_text, player
from cambio_tg.words.prompts import lobby_prompt, primer
from cambio_tg.words.results import small_print
from cambio_tg.words.rulebook import LEVELS, differences, rulebook
from cambio_tg.words.story import who_won

from .count import ratings_line
from .keyboard import Key, Keys, Screen, Where, expandable, link, live_keys, next_game_keys, paragraphs


def lobby(w: Words, view: SeatView, where: Where, last_totals: Sequence[tuple[Badge, int]] = ()) -> Screen:
    title = w("🃏 Cambio · you against computers") if view.private else w("🃏 Cambio · who is in?")
    rules = primer(w, view.house.rules)
    if not where.table.can_post:
        rules.append(expandable(rulebook(w, view.house)))
    house = ["⚙️ " + " · ".join(differences(w, view.house))]
    seats = [player(w, seat) + (f" 🤖 {w(LEVELS[seat.level])}" if seat.level else "") for seat in view.seats]
    if view.missing:
        names = ", ".join(name_text(w, person.name) for person in view.missing)
        seats.append(w("💤 Missing from the last match: {who}", who=names))
    if last_totals:
        totals = " · ".join(f"{BADGES[badge]} {signed(total)}" for badge, total in last_totals)
        seats.append(w("Last match: {totals}", totals=totals))
    blocks = [[f"<b>{title}</b>"], rules, house, seats, [f"<b>{lobby_prompt(w, view)}</b>"]]
    return Screen(paragraphs(blocks), _keyboard(w, view, where))


def closed(w: Words, view: SeatView, where: Where) -> Screen:
    won = winners(view)
    totals = [
        f"{player(w, seat)}{' 🏆' * (seat in won)} · " + w("total {total}", total=signed(seat.total))
        for seat in standings(view)
    ]
    ending = [why_closed(w, view)]
    if view.stopped_by and not view.private:
        ending.append(w("Stopped by: {who}", who=name_text(w, view.stopped_by.name)))
    outcome = [f"<b>{who_won(w, view, partial(name_in_sentence, w, view))}</b>"] if won else []
    blocks = [ending, totals, [*outcome, *small_print(w, view)], ratings_line(w, view)]
    again = Keys(where.table.topic).act(w, Act.NEW_TABLE)
    return Screen(paragraphs(blocks), [*next_game_keys(w, where), [again]])


def _keyboard(w: Words, view: SeatView, where: Where) -> list[list[Key]]:
    """A chat grows upwards, so what comes and goes is on top. A second tap on Rematch hits the last row."""
    key, links = Keys.of(where, view), where.links
    ways = live_keys(w("🎴 Live table"), where)
    leave = key.act(w, Act.LEAVE)
    first = key(w("📖 Rules"), Verb.RULES) if where.table.can_post else key(w("🛑 Stop"), Verb.STOP)
    about = [first, key(w("⚙️ Settings"), Verb.SETTINGS)]
    add, deal = key.act(w, Act.ADD_COMPUTER), key.act(w, Act.DEAL, "success")
    if view.private:
        return [*_computer_rows(w, view, key), [*ways, leave], [add], [deal], about]
    ways.append(link(w("💬 Cards by DM"), links.start(CARDS_BY_DM, w.language)))
    join = key.act(w, Act.JOIN, "primary")
    return [*_computer_rows(w, view, key), ways, about, [add], [leave, deal], [join]]


def _computer_rows(w: Words, view: SeatView, key: Keys) -> list[list[Key]]:
    """The newest is on top. A removed computer leaves a blank row, so a double tap removes no other."""
    seats, levels, rows = {int(seat.badge): seat for seat in view.seats}, list(Level), []
    computers = [badge for badge, seat in seats.items() if seat.level]
    for badge in range(max(computers, default=-1), min(computers, default=0) - 2, -1):
        if badge not in seats and computers and badge > 0:
            rows.append([key("·", Verb.HELP)])
        elif badge in seats and (level := seats[badge].level):
            following = levels[(levels.index(level) + 1) % len(levels)]
            label = w("{who} → {level}", who=BADGES[badge], level=w(LEVELS[following]))
            remove = key(w("{who} Remove", who=BADGES[badge]), Verb.REMOVE, f"{badge}-0")
            rows.append([key(label, Verb.SET_LEVEL, f"{badge}-{following}"), remove])
    return rows
