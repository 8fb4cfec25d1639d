"""Past matches as the page reads them. `page/review.js` describes the shapes."""

from functools import partial

from cambio_tg import game
from cambio_tg.chat.links import ReviewId
from cambio_tg.game import Place
from cambio_tg.match.ids import Badge, User
from cambio_tg.match.recording import CountedDeal, Recording
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.state import Stage
from cambio_tg.records.moments import moments
from cambio_tg.records.past import PastMatch
from cambio_tg.records.review import Step, replay
from cambio_tg.store.records import ChatRecord
from cambio_tg.words import Words, later, ranking
from cambio_tg.words.marks import plain_name, plain_player
from cambio_tg.words.review import HISTORY, KINDS, Narrator, deal_name, match_line, too_long

from .texts import page_texts
from .views import Json

_TEXTS = {
    "history": HISTORY,
    # Translators: Leaves the review.
    "back": later("Back"),
    "first": later("To the start"),
    "previous": later("One move back"),
    # Translators: Plays the review, like a video.
    "play": later("Play"),
    # Translators: Pauses the review.
    "pause": later("Pause"),
    "next": later("One move on"),
    "last": later("To the end"),
    # Translators: A noun. It labels the slider that picks a move of the deal.
    "move": later("Move"),
    # Translators: The heading over the moves that decided the deal.
    "moments": later("Moments"),
    # Translators: Labels a choice between players, and shows only the cards that this player had seen.
    "seen_by": later("Seen by"),
    "everyone": later("All cards"),
    "trace": later("Tap a card to see how it got there."),
}


def texts(w: Words, language: str) -> Json:
    """The review's texts, and the table's too, since a page whose socket was refused has none yet."""
    return {
        "language": language,
        "texts": page_texts(w),
        "words": {key: w(text) for key, text in _TEXTS.items()},
    }


def ways_back(view: SeatView, table: str) -> Json:
    """For a view of a table: what its page may ask about, and whether a player who is reading is needed."""
    review = ReviewId(*view.last_review) if view.last_review else None
    position = view.deal.seat if view.deal and view.stage is Stage.DEAL and view.in_play else None
    opening = position is not None and view.dealt.phase is game.Phase.OPENING and view.dealt.may_look
    return {
        "review": review and review.parameter,
        "sheet": review and review._replace(deal=0).parameter,
        "records": table,
        "needed": opening or (position is not None and position == view.mover),
    }


def records(w: Words, chat: ChatRecord, matches: dict[str, PastMatch], user: User) -> Json:
    kept = ranking.Records(chat.stats, chat.practice, chat.season, chat.champions)
    rows = [row._asdict() | {"own": each == user} for each, row in ranking.rows(w, kept).items()]
    return {
        "records": {"title": ranking.title(w, kept), "rows": rows, "notes": ranking.notes(w, kept, user)},
        "history": [
            {
                "review": ReviewId(id).parameter,
                "text": " · ".join(match_line(w, past, partial(plain_player, w))),
            }
            for id, past in matches.items()
        ],
    }


def review(w: Words, past: PastMatch, asked: ReviewId, user: User) -> Json:
    sheet = {
        "deals": [
            {
                "number": each.number,
                "name": deal_name(w, each),
                "review": asked._replace(deal=each.number).parameter,
            }
            for each in past.deals
        ],
        "rows": [
            {
                "badge": seat.badge,
                "name": plain_name(w, seat.name),
                "scores": scores,
                "total": total,
                "won": seat.badge in past.winners,
            }
            for seat, scores, total in past.sheet()
        ],
    }
    if (deal := past.deal(asked.deal)) is None:
        return {"sheet": sheet}
    return {"sheet": sheet} | (
        {"deal": _deal(w, past, deal, user)} if deal.recording else {"refusal": too_long(w)}
    )


def _deal(w: Words, past: PastMatch, deal: CountedDeal, user: User) -> Json:
    steps = replay(Recording.unpacked(deal.recording), past.house.rules)
    narrator = Narrator(w, past, deal.order, partial(plain_player, w))
    shown, before = [], dict[Badge, Json]()
    for number, step in enumerate(steps):
        hands = {badge: _hand(step, position, deal.order) for position, badge in enumerate(deal.order)}
        changed = {badge: hand for badge, hand in hands.items() if hand != before.get(badge)}
        shown.append({"line": narrator.line(number, step), "hands": changed, **_middle(step, deal.order)})
        before = hands
    return {
        "name": deal_name(w, deal),
        "me": next((seat.badge for seat in narrator.seats if seat.user == user), None),
        "seats": [{"badge": seat.badge, "name": seat.name, "level": seat.level} for seat in narrator.seats],
        "steps": shown,
        "moments": [
            {"step": each.step, "kind": w(KINDS[type(each)]), "text": narrator.moment(each, steps)}
            for each in moments(steps)
        ],
    }


def _hand(step: Step, position: int, order: list[Badge]) -> Json:
    hand, counted = step.after.hands[position], isinstance(step.action, game.Count)
    return {
        "cards": hand.slots,
        "seen": [
            sorted(order[each] for each in step.seen.get(Place(position, slot), ()))
            for slot in range(len(hand.slots))
        ],
        "behind": len(hand.behind),
        "points": game.scores(step.after)[position].total if counted else step.points(position),
    }


def _middle(step: Step, order: list[Badge]) -> Json:
    deal = step.after

    def places(some: list[Place]) -> list[tuple[Badge, int]]:
        return [(order[place.seat], place.slot) for place in some]

    return {
        "at": step.at,
        "actor": order[step.action.seat] if isinstance(step.action, game.Move) else None,
        "holder": order[deal.turn] if deal.drawn else None,
        "drawn": deal.drawn,
        "top": deal.pile[-1] if deal.pile else None,
        "pile": len(deal.pile),
        "stock": len(deal.stock),
        "caller": None if deal.caller is None else order[deal.caller],
        "looked": places(step.looked),
        "changed": places(step.changed),
    }
