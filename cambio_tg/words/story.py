"""What happened in a deal, in whole sentences. A player's turn is one sentence."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from cambio_tg import game
from cambio_tg.game import Event, Phase, Place
from cambio_tg.match.ids import Badge
from cambio_tg.match.result import standings, winners
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import News, Seat, SeatNews
from cambio_tg.match.state import Stage

from . import Words, later, signed
from .marks import Naming, card_mark, slot_mark
from .results import additions

_NEWS = {
    News.JOINED: later("{who} joined"),
    News.LEFT: later("{who} left the table"),
    News.BACK: later("{who} is back"),
    News.ASLEEP: later("{who} is away, and sleeps until they tap"),
}
# The key is what the turn did before its discard. Only the first sentence names the discarded card.
_TURNS: dict[frozenset[type], tuple[str, str]] = {
    frozenset(): (later("{who} discarded {card}"), later("{who} discarded the drawn card")),
    frozenset({game.Swapped}): (
        later("{who} discarded {card} from {slot}"),
        later("{who} swapped a card into {slot}"),
    ),
    frozenset({game.Looked}): (
        later("{who} looked at {slot} and discarded {card}"),
        later("{who} looked at {slot}"),
    ),
    frozenset({game.Exchanged}): (
        later("{who} swapped {one} with {other} and discarded {card}"),
        # Translators: {one} and {other} are slots.
        later("{who} swapped {one} with {other}"),
    ),
    frozenset({game.Looked, game.Exchanged}): (
        later("{who} looked at {slot}, swapped {one} with {other} and discarded {card}"),
        later("{who} looked at {slot} and swapped {one} with {other}"),
    ),
}
_IN_A_TURN = game.Swapped | game.Looked | game.Exchanged | game.Discarded
_MOVES = _IN_A_TURN | game.Slapped | game.Missed | game.Gave
_LATEST_SENTENCES = 4
_NAMED_AT_MOST = 3


class Line(Protocol):
    """One thing that happened. `folded` says that it is old, and `rivals` lost the race to this slap."""

    what: Event | SeatNews
    folded: bool
    rivals: tuple[Badge, ...]


def story(w: Words, view: SeatView, lines: Sequence[Line], name: Naming, *, cards: bool) -> list[str]:
    """Without `cards` it names only slots, for a screen that shows the cards themselves."""
    told = []
    for run in _runs(lines):
        line = run[-1]
        if isinstance(line.what, SeatNews):
            told.append(_news(w, view, line.what, name))
        elif isinstance(line.what, _IN_A_TURN):
            told.append(_turn(w, view, line.what, [each.what for each in run], name, cards=cards))
        else:
            told.append(_other_event(w, view, line.what, line.rivals, name, cards=cards and not line.folded))
    return [text for text in told if text]


def latest(w: Words, view: SeatView, lines: Sequence[Line], name: Naming) -> list[str]:
    """The last turn, with the news just before it and all that has happened since. It names no card."""
    start = len(lines)
    while start and not isinstance(lines[start - 1].what, _IN_A_TURN):
        start -= 1
    while start > 1 and _same_turn(lines[start - 2].what, lines[start - 1].what):
        start -= 1
    start = max(0, start - 1)
    while start and not isinstance(lines[start - 1].what, _MOVES):
        start -= 1
    return [*story(w, view, lines[start:], name, cards=False), *notices(w, view, name)][-_LATEST_SENTENCES:]


def notices(w: Words, view: SeatView, name: Naming) -> list[str]:
    """Lasting facts that the players should know, and that no event reports."""
    told = []
    late = [seat for seat in map(view.seat_with, view.order) if not seat.tally.deals]
    if late and view.deal_number > 1 and view.dealt.phase is Phase.OPENING:
        who, total = ", ".join(map(name, late)), signed(late[0].total)
        # Translators: {who} is one name or several.
        text = w(
            "A missed deal costs its highest score, so {who} will start from {total}.", who=who, total=total
        )
        told.append(text)
    if view.stage is Stage.DEAL and view.last_deal and view.deal_number < view.house.deals:
        told.append(w("The match ends with this deal."))
    if view.break_asked is not None:
        who = name(view.seat_with(view.break_asked))
        told.append(w("☕ {who} called a break. It begins after the slaps.", who=who))
    if view.waiting_call is not None:
        who = name(view.seat_at(view.waiting_call))
        # Translators: The gift is the card that is given after a slap on another player's card.
        told.append(w("📣 {who} has called: it counts after this slap and its gift", who=who))
    return told


def how_it_ended(w: Words, view: SeatView, name: Naming, *, all_up: bool = True) -> list[str]:
    """Until every hand is turned up, this does not give away whether the call held."""
    assert view.count is not None
    out = [position for position, score in enumerate(view.count.scores) if not score.cards]
    # Translators: They got rid of all their cards.
    told = [w("{who} went out", who=name(view.seat_at(position))) for position in out]
    if (caller := view.dealt.caller) is not None and caller not in out:
        who = name(view.seat_at(caller))
        if not all_up:
            told.append(w("{who} called Cambio!", who=who))
        elif view.count.call_held:
            told.append(w("{who} called Cambio and was right", who=who))
        else:
            told.append(w("{who} called Cambio but was not lowest", who=who))
    cards_left = view.stock or view.pile > 1
    return told or [w("The players were away") if cards_left else w("The cards ran out")]


def count_notes(w: Words, view: SeatView, name: Naming) -> list[str]:
    """What explains the figures of a count, and who was taken out of it."""
    return [*additions(w, view), *(_removal(w, seat, name) for seat in standings(view) if seat.removed)]


def who_won(w: Words, view: SeatView, name: Naming) -> str:
    best = winners(view)
    if not best:
        return w("The match is over, with no winner.")
    who, total = ", ".join(map(name, best)), signed(best[0].total)
    if len(best) == 1 and any(seat.total < best[0].total or seat.left for seat in standings(view)):
        return w("🎉 {who} wins the match!", who=who)
    if len(best) == 1:
        return w("🎉 {who} wins the match with {total}!", who=who, total=total)
    # Translators: {who} is several names.
    return w("🎉 {who} share the win with {total}!", who=who, total=total)


def _removal(w: Words, seat: Seat, name: Naming) -> str:
    """It names only the first few, since nine long names on each of several lines would not fit a message."""
    if not seat.removed_by:
        return w("{who} was removed.", who=name(seat))
    names = [name(person) for person in seat.removed_by]
    others = ", ".join(names[:_NAMED_AT_MOST]) + ", …" * (len(names) > _NAMED_AT_MOST)
    return w("{who} was removed by {other}", who=name(seat), other=others)


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The lines of one turn together, and each other line alone."""
    run: list[Line] = []
    for line in lines:
        if run and not _same_turn(run[-1].what, line.what):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _same_turn(before: Event | SeatNews, after: Event | SeatNews) -> bool:
    """Old lines are dropped one by one, so a turn may have lost its discard."""
    if not isinstance(before, _IN_A_TURN) or not isinstance(after, _IN_A_TURN) or before.seat != after.seat:
        return False
    if isinstance(before, game.Looked):
        return not isinstance(after, game.Swapped)
    return isinstance(after, game.Discarded) and not isinstance(before, game.Discarded)


def _slot(view: SeatView, place: Place) -> str:
    return slot_mark(view.order[place.seat], place.slot)


def _turn(
    w: Words, view: SeatView, last: Event, events: list[Event | SeatNews], name: Naming, *, cards: bool
) -> str:
    gaps, slots = {"who": name(view.seat_at(last.seat))}, []
    for event in events:
        match event:
            case game.Swapped():
                slots.append(_slot(view, Place(event.seat, event.slot)))
            case game.Looked():
                slots.append(_slot(view, event.place))
            case game.Exchanged():
                gaps |= {"one": _slot(view, event.one), "other": _slot(view, event.other)}
            case game.Discarded() if cards:
                gaps["card"] = card_mark(w, event.card)
    with_card, without = _TURNS[frozenset(map(type, events)) - {game.Discarded}]
    text = with_card if "card" in gaps else without
    return w(text, slot=" ".join(slots), **gaps)


def _other_event(
    w: Words, view: SeatView, event: Event, rivals: tuple[Badge, ...], name: Naming, *, cards: bool
) -> str:
    who = name(view.seat_at(event.seat))

    def face(card: game.Card) -> str:
        return f" ({card_mark(w, card)})" if cards else ""

    match event:
        case game.Slapped() if rivals:
            slot, beaten = _slot(view, event.place), ", ".join(name(view.seat_with(each)) for each in rivals)
            return w("{who} slapped {slot} just before {rivals}", who=who, slot=slot, rivals=beaten)
        case game.Slapped():
            return w("{who} slapped {slot}", who=who, slot=_slot(view, event.place))
        case game.Missed(penalised=True):
            slot, taken = _slot(view, event.place) + face(event.card), len(event.penalty_slots)
            return w.plural(
                "{who} missed with {slot}: +{n} card",
                "{who} missed with {slot}: +{n} cards",
                taken,
                who=who,
                slot=slot,
            )
        case game.Missed():
            # Translators: Their slap was wrong.
            return w("{who} missed with {slot}", who=who, slot=_slot(view, event.place) + face(event.card))
        case game.Gave():
            slot = _slot(view, Place(event.seat, event.slot))
            # Translators: {gap} is another player's empty slot, such as 🐼3.
            return w("{who} gave {slot} into {gap}", who=who, slot=slot, gap=_slot(view, event.to))
        case game.Took():
            return w("{who} took the top discard", who=who) + face(event.card)
        case game.Called():
            return w("{who} called Cambio!", who=who)
        case game.WentOut():
            return w("{who} went out", who=who)
        case game.MovedUp():
            return w("A waiting card moved up into {slot}", slot=_slot(view, Place(event.seat, event.slot)))
        case game.Reshuffled():
            return w("The pile was shuffled into a new stock")
    return ""


def _news(w: Words, view: SeatView, news: SeatNews, name: Naming) -> str:
    seat = next((seat for seat in view.seats if seat.badge == news.badge), None)
    if seat is None:
        return ""  # they came and went without being dealt in
    return _removal(w, seat, name) if news.news is News.REMOVED else w(_NEWS[news.news], who=name(seat))
