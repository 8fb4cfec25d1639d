"""A seat's view as the page reads it. Like a chat's screen, this is given nothing else of the match."""

from typing import Any

from cambio_tg.game import Place, rank
from cambio_tg.match.ids import User
from cambio_tg.match.result import standings, winners
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import IN_HAND, Seat, Stage, Verdict
from cambio_tg.match.waits import Wait, Why
from cambio_tg.words import Words
from cambio_tg.words.lessons import lesson, what_is_left
from cambio_tg.words.marks import BADGES, plain_name
from cambio_tg.words.results import additions, honours, small_print
from cambio_tg.words.rulebook import differences

from .offers import LESSON_ACTS, lesson_move, offers

Json = dict[str, Any]


def page_view(w: Words, view: SeatView, user: User, title: str, invite: str | None) -> Json:
    rules, dealt_in = view.house.rules, [view.seat_with(badge) for badge in view.order]
    waiting = [seat for seat in view.present if seat.badge not in view.order]
    return {
        "match": view.id,
        "stage": view.stage,
        "title": title,
        "me": view.me and view.me.badge,
        "number": view.deal_number,
        "deals": view.house.deals,
        "rules": {
            "court_points": rules.jack_points,
            "call_price": rules.added_when_call_fails,
            "powers": {rank(card): rules.power(card) for card in rules.deck if rules.power(card)},
            "slap_match": rules.slap_match,
            "notes": differences(w, view.house),
        },
        "seats": [_seat(view, seat) for seat in dealt_in + waiting],
        "may": offers(view, user),
        "wait": view.wait and _wait(view.wait),
        "paused": view.paused,
        "deal": _deal(view) if view.stage is Stage.DEAL else None,
        "looks": [
            {"place": (look.badge, look.slot), "card": look.card, "until": look.until}
            for look in view.looks
            if look.slot != IN_HAND
        ],
        "verdict": view.verdict and _verdict(view.verdict),
        "count": _count(w, view) if view.count else None,
        "lesson": None if view.lesson_step is None else _lesson(w, view, view.lesson_step),
        "invite": invite,
    }


def place_of(view: SeatView, place: Place | None) -> tuple[int, int] | None:
    return None if place is None else (view.order[place.seat], place.slot)


def _badge(view: SeatView, position: int | None) -> int | None:
    return None if position is None else view.order[position]


def _seat(view: SeatView, seat: Seat) -> Json:
    shown: Json = {"badge": seat.badge, "name": seat.name}
    if view.deal and (position := view.position_of(seat)) is not None:
        shown["slots"], shown["behind"] = view.deal.rows[position], view.deal.behind[position]
    for name in ("total", "level", "ready", "asleep", "left"):
        if value := getattr(seat, name):
            shown[name] = value
    return shown


def _wait(wait: Wait) -> Json:
    why = Why.BOARD if wait.why is Why.PACE else wait.why  # either way, it is the chat that is waited for
    return {"why": why, "since": wait.since, "until": wait.until, "by": wait.by}


def _verdict(verdict: Verdict) -> Json:
    return {"race": verdict.race, "winner": verdict.winner, "times": verdict.times}


def _deal(view: SeatView) -> Json:
    deal = view.dealt
    return {
        "phase": deal.phase,
        "turn": _badge(view, deal.turn),
        "stock": view.stock,
        "pile": view.pile,
        "top": deal.top,
        "covered": view.covered,
        "race": view.race,
        "open": deal.slaps_open,
        "draw_at": view.draw_at,
        "giver": _badge(view, deal.giver),
        "gap": place_of(view, deal.gap),
        "caller": _badge(view, deal.caller),
        "must_swap": deal.must_swap,
        "drawn": deal.drawn,
        "steps": deal.steps,
        "picked": place_of(view, deal.picked),
    }


def _count(w: Words, view: SeatView) -> Json:
    count, over = view.count, view.stage is Stage.OVER
    assert count is not None
    won = winners(view) if over else []
    return {
        "hands": [
            {"badge": badge, "cards": score.cards, "added": score.added, "score": score.total}
            for badge, score in zip(view.order, count.scores, strict=True)
        ],
        "caller": _badge(view, view.dealt.caller),
        "held": count.call_held,
        "standings": [
            {
                "badge": seat.badge,
                "total": seat.total,
                "won": seat in won,
                "rating": seat.rating,
                "change": None if seat.rating is None else seat.rating_change,
            }
            for seat in standings(view)
        ],
        "notes": _notes(w, view) if over else additions(w, view),
    }


def _notes(w: Words, view: SeatView) -> list[str]:
    if view.lesson_step is not None:
        return what_is_left(w)
    return [
        *additions(w, view),
        *small_print(w, view),
        *honours(w, view, lambda seat: f"{BADGES[seat.badge]} {plain_name(w, seat.name)}"),
    ]


def _lesson(w: Words, view: SeatView, step: int) -> Json:
    move = lesson_move(view)
    if move is None:
        return {"text": lesson(w, step)}
    slot = getattr(move, "slot", None)
    place = getattr(move, "place", None) if slot is None else Place(move.seat, slot)
    return {"text": lesson(w, step), "act": LESSON_ACTS[type(move)], "place": place_of(view, place)}
