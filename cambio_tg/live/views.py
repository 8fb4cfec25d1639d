"""A seat's view as the page reads it, with every word and figure that the page shows.

Like a chat's screen, it is given only the seat's view of the match, so it cannot leak a card.
"""

from functools import partial
from typing import Any

from cambio_tg.chat.screens.keyboard import Where
from cambio_tg.chat.screens.status import proposed
from cambio_tg.chat.stored import Chat
from cambio_tg.game import Card, Place
from cambio_tg.match.ids import User
from cambio_tg.match.offers import ON_A_CARD, Act, lesson_asks, offers, targets
from cambio_tg.match.race_state import Verdict
from cambio_tg.match.result import result, standings, winners
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Seat
from cambio_tg.match.state import IN_HAND, Stage
from cambio_tg.match.waits import Wait, Why
from cambio_tg.words import Words, story
from cambio_tg.words.labels import LABELS, deal_title, why_closed
from cambio_tg.words.lessons import what_is_left
from cambio_tg.words.marks import Naming, plain_player
from cambio_tg.words.prompts import about_card, prompt, question
from cambio_tg.words.results import honours, small_print

Json = dict[str, Any]


def page_view(w: Words, view: SeatView, user: User, chat: Chat, where: Where) -> Json:
    dealt_in = [view.seat_with(badge) for badge in view.order]
    waiting = [seat for seat in view.present if seat.badge not in view.order]
    may, name, step = offers(view, user), partial(plain_player, w), lesson_asks(view)
    played = view.running or view.count is not None
    proposals = proposed(w, view, where, f"☰ {w(LABELS[Act.AGREE])}") if view.running else []
    return {
        "match": view.id,
        "stage": view.stage,
        "me": view.me and view.me.badge,
        "number": view.deal_number,
        "turn": view.turn_number,
        "heading": _heading(w, view) if played else chat.title,
        "prompt": prompt(w, view, user, may, name),
        "story": [*story.latest(w, view, chat.story, name), *proposals] if played else [],
        "notice": _notice(w, view, name),
        "seats": [_seat(view, seat) for seat in dealt_in + waiting],
        "may": may,
        "held": _held(view, may),
        "asks": {act: text for act in may if (text := question(w, view, act))},
        "tap": next((_tap(view, act) for act in may if act in ON_A_CARD), None),
        "wait": view.wait and _wait(view.wait),
        "paused": view.paused,
        "deal": _deal(w, view) if view.stage is Stage.DEAL else None,
        "looks": [
            {
                "place": (look.badge, look.slot),
                "card": look.card,
                "points": _points(view, look.card),
                "until": look.until,
            }
            for look in view.looks
            if look.slot != IN_HAND
        ],
        "verdict": view.verdict and _verdict(view.verdict),
        "count": _count(w, view, name, proposals) if view.count else None,
        "lesson": None if view.lesson_step is None else {"act": step and step[0]},
        # The link starts another game in another chat, so a table that friends can join does not offer it.
        "invite": where.links.friend if where.table.private else None,
    }


def place_of(view: SeatView, place: Place | None) -> tuple[int, int] | None:
    return None if place is None else (view.order[place.seat], place.slot)


def _badge(view: SeatView, position: int | None) -> int | None:
    return None if position is None else view.order[position]


def _points(view: SeatView, card: Card | None) -> int | None:
    return view.dealt.rules.points(card) if card else None


def _heading(w: Words, view: SeatView) -> str:
    last_lap = view.stage is Stage.DEAL and view.dealt.caller is not None and view.lesson_step is None
    return w("📣 Cambio! The last lap") if last_lap else deal_title(w, view)


def _held(view: SeatView, may: list[Act]) -> dict[Act, int | None]:
    """When each draw becomes possible. The page enables it by its own clock, and needs no new frame."""
    return {act: None if view.covered else view.draw_at or 0 for act in (Act.DRAW, Act.TAKE) if act in may}


def _tap(view: SeatView, act: Act) -> Json:
    return {"act": act, "targets": [place_of(view, place) for place in targets(view, act)]}


def _seat(view: SeatView, seat: Seat) -> Json:
    shown: Json = {"badge": seat.badge, "name": seat.name, "where": view.whereabouts(seat)}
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
    return {"race": verdict.race, "winner": verdict.winner, "times": verdict.times if verdict.timed else ()}


def _deal(w: Words, view: SeatView) -> Json:
    deal = view.dealt
    return {
        "phase": deal.phase,
        "turn": _badge(view, deal.turn),
        "stock": view.stock,
        "pile": view.pile,
        "top": deal.top,
        "top_points": _points(view, deal.top),
        "about_top": about_card(w, deal.rules, deal.top) if deal.top else "",
        "covered": view.covered,
        "race": view.race,
        "open": deal.slaps_open,
        "penalty_cards": deal.rules.penalty_cards,
        "giver": _badge(view, deal.giver),
        "gap": place_of(view, deal.gap),
        "caller": _badge(view, deal.caller),
        "locked": _badge(view, deal.caller) if deal.rules.caller_is_safe else None,
        "drawn": deal.drawn,
        "drawn_points": _points(view, deal.drawn),
        "picked": place_of(view, deal.picked),
    }


def _count(w: Words, view: SeatView, name: Naming, proposals: list[str]) -> Json:
    count, over = view.count, view.stage is Stage.OVER
    assert count is not None
    listed, won = standings(view), winners(view)
    if over:
        places = {each.seat.badge: each.place for each in result(view).placings}
    else:
        places = {seat.badge: 1 + sum(other.total < seat.total for other in listed) for seat in listed}
    return {
        "hands": [
            {
                "badge": badge,
                "cards": score.cards,
                "points": [_points(view, card) for card in score.cards],
                "added": score.added,
                "score": score.total,
            }
            for badge, score in zip(view.order, count.scores, strict=True)
        ],
        "caller": _badge(view, view.dealt.caller),
        "suspense": story.how_it_ended(w, view, name, all_up=False),
        "ending": story.how_it_ended(w, view, name),
        "winners": story.who_won(w, view, name) if over else "",
        "standings": [
            {
                "badge": seat.badge,
                "place": places.get(seat.badge),
                "total": seat.total,
                "won": seat in won,
                "rating": seat.rating,
                "provisional": seat.provisional,
                "change": None if seat.rating is None else seat.rating_change,
            }
            for seat in listed
        ],
        "notes": [*_notes(w, view, name), *proposals],
    }


def _notes(w: Words, view: SeatView, name: Naming) -> list[str]:
    notes = story.count_notes(w, view, name)
    if view.lesson_step is not None:
        return [*notes, *what_is_left(w, view)]
    return [*notes, *small_print(w, view), *honours(w, view, name)] if view.stage is Stage.OVER else notes


def _notice(w: Words, view: SeatView, name: Naming) -> str:
    if not (why := why_closed(w, view)):
        return ""
    return " ".join([why, *([story.who_won(w, view, name)] if winners(view) else []), *small_print(w, view)])
