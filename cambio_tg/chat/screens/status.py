"""The board's last lines: whose move it is, and what the table waits for.

The board is not edited when a wait ends or a card is drawn, so each line is worded to be true after that too.
"""

from collections.abc import Callable
from functools import partial
from math import ceil

from cambio_tg.chat.pacing import countdown
from cambio_tg.game import Phase
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Seat
from cambio_tg.match.waits import Why
from cambio_tg.words import Words
from cambio_tg.words.marks import name_in_sentence, player
from cambio_tg.words.results import proposals
from cambio_tg.words.rulebook import short_powers
from cambio_tg.words.story import notices

from .keyboard import Where

_IN_SECONDS_UP_TO = 100
_NAMED_AT_MOST = 4
_CROWDED_FROM = 7
# Telegram takes about this long to accept a board, and some waits run from then.
_ON_ITS_WAY = 200


def status(w: Words, view: SeatView) -> list[str]:
    if halted := halt(w, view):
        return halted
    seen, name = view.dealt, partial(name_in_sentence, w, view)
    lines = notices(w, view, name)
    if seen.caller is not None and seen.last_turns:
        lines.append(w.plural("📣 Cambio! {n} turn left", "📣 Cambio! {n} turns left", len(seen.last_turns)))
    if seen.phase is Phase.OPENING:
        lines.append("<b>" + w("Tap 👀 Look, and remember your two cards.") + "</b>")
        # Translators: {when} reads "in 5 seconds", and later "5 seconds ago". Suit both.
        start = " · ".join([*awaiting(w, view, name), w("start: {when}", when=when(w, view))])
        return lines if view.alone else [*lines, start]
    if view.mover is None:
        return [*lines, "<b>" + w("Last slaps · the count: {when}", when=when(w, view)) + "</b>"]
    mover = view.seat_at(view.mover)
    return [*lines, *_turn(w, view, mover), *_reminder(w, view, mover), *standstill(w, view)]


def proposed(w: Words, view: SeatView, where: Where, to_stop: str = "") -> list[str]:
    def how(command: str) -> str:
        return f"/{command}@{where.links.username}" if where.table.can_post else w("🛑 Stop")

    return proposals(w, view, to_stop or how("stop"), how("remove"))


def crowded(view: SeatView) -> bool:
    """Whether the keyboard fills most of a phone, so that each status line hides a line of the story."""
    return len(view.order) >= _CROWDED_FROM


def halt(w: Words, view: SeatView) -> list[str]:
    if view.wait and view.wait.by is not None:
        who = name_in_sentence(w, view, view.seat_with(view.wait.by))
        return [
            "<b>" + w("☕ {who} called a break · it ends {when}", who=who, when=when(w, view)) + "</b>",
            w("Any player can tap ☕ End break."),
        ]
    if view.all_asleep:
        return [
            "<b>" + w("⏸ Paused, since everyone is away.") + "</b>",
            w("A player's tap on any button below wakes it. Or anyone may tap 🃏 New game."),
        ]
    return []


def standstill(w: Words, view: SeatView) -> list[str]:
    return (
        [w("Nothing has moved for a while. Play on, or tap 🃏 New game.")] if view.clock.at_standstill else []
    )


def awaiting(w: Words, view: SeatView, name: Callable[[Seat], str]) -> list[str]:
    seats = view.unready
    if len(seats) > _NAMED_AT_MOST:
        return [w.plural("Waiting for {n} player", "Waiting for {n} players", len(seats))]
    return [w("Waiting for {who}", who=", ".join(map(name, seats)))] if seats else []


def when(w: Words, view: SeatView) -> str:
    """An app counts this down by itself, and then counts the time since."""
    at = countdown(view.wait, view.clock) or view.now
    seconds = max(0, round((at - view.now) / 1_000))
    in_minutes = (
        w("in {n} min", n=round(seconds / 60)) if seconds < 7_200 else w("in {n} h", n=round(seconds / 3_600))
    )
    fallback = w("in {n} s", n=seconds) if seconds <= _IN_SECONDS_UP_TO else in_minutes
    return f'<tg-time unix="{ceil((at + _ON_ITS_WAY) / 1_000)}" format="r">{fallback}</tg-time>'


def _turn(w: Words, view: SeatView, mover: Seat) -> list[str]:
    who, gap, why = name_in_sentence(w, view, mover), view.dealt.gap, view.wait and view.wait.why
    if gap is not None:
        owner = name_in_sentence(w, view, view.seat_at(gap.seat))
        if not mover.attentive:
            return ["🎁 " + w("{who} must give a card first.", who=who)]
        return [
            "<b>" + w("🎁 {who}, tap a card of yours to give it to {other}", who=who, other=owner) + "</b>"
        ]
    heading = (
        w("⏳ Your turn") if view.alone and mover.attentive else w("⏳ {who}'s turn", who=player(w, mover))
    )
    if mover.left or mover.asleep:
        heading = w("⏳ {who} is away: the turn plays itself", who=player(w, mover))
    if why is Why.PACE:
        return [f"<b>{heading}</b>", w("Telegram's limit · earliest draw: {when}", when=when(w, view))]
    if view.alone and not mover.attentive:
        return [f"<b>{heading}</b>", w("⏭ Skip: on to the next discard"), w("🃏 Draw: on to your own turn")]
    if why is Why.SLAPS and crowded(view):
        # The pile's line, just above, says why.
        return [f"<b>{heading}</b> · {when(w, view)}"]
    if why is Why.SLAPS:
        return [f"<b>{heading}</b>", w("Slaps · earliest draw: {when}", when=when(w, view))]
    if not mover.attentive or (crowded(view) and view.dealt.top) or not short_powers(w, view.house.rules):
        return [f"<b>{heading}</b>"]
    return [f"<b>{heading}</b>", w("A turn: draw, then swap, use or discard")]


def _reminder(w: Words, view: SeatView, mover: Seat) -> list[str]:
    if not view.clock.reminded or view.alone:
        return []
    mention = (
        f'<a href="tg://user?id={mover.user}">{player(w, mover)}</a>' if mover.user else player(w, mover)
    )
    line = w("⏰ {who}, the table is waiting for you", who=mention)
    if view.clock.overdue:
        return [line, w("The others may tap ⏭ Skip to go on without them.")]
    if view.wait and view.wait.why is Why.TURN and view.wait.until:
        return [line, w("Time's up: {when}", when=when(w, view))]
    return [line]
