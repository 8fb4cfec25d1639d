"""What to do now: the line at the foot of the live table, and the advice of the chat's Help."""

from collections.abc import Callable

from cambio_tg.game import POWER_FIELDS, Card, Phase, Reason, Rules, SlapMatch, Slaps, kind
from cambio_tg.match.answers import Code, next_pick
from cambio_tg.match.ids import User
from cambio_tg.match.offers import Act
from cambio_tg.match.seat_view import SeatView
from cambio_tg.match.seats import Seat
from cambio_tg.match.state import Public, Stage
from cambio_tg.match.waits import Why

from . import Words
from .answers import sentence
from .lessons import lesson
from .marks import card_mark
from .results import leave_question
from .rulebook import power, short_powers
from .settings import POWERS


def prompt(w: Words, view: SeatView, user: User, may: list[Act], name: Callable[[Seat], str]) -> str:
    """`may` is this person's offers. The prompt never asks for anything else."""
    if not view.active:
        return ""
    if view.me is None and Act.JOIN not in may:
        if view.all_asleep:
            return sentence(w, Code.ALL_ASLEEP)
        if user in view.removed:
            return sentence(w, Code.WAS_REMOVED)
        return w("The table is full, so you can only watch.")
    if view.stage is Stage.LOBBY:
        return lobby_prompt(w, view, seated=view.me is not None)
    if view.wait and view.wait.by is not None:
        told = w("☕ {who} called a break.", who=name(view.seat_with(view.wait.by)))
        return told + (" " + w("Any player can tap ☕ End break.") if Act.RESUME in may else "")
    if view.paused:
        return w("⏸ Paused, since everyone is away.")
    if Act.WAKE in may:
        return w("You were away, so your turns play themselves.")
    if view.lesson_step is not None:
        return lesson(w, view.lesson_step)
    to_move = view.mover is not None and view.mover == view.dealt.seat
    if Act.NEW_TABLE in may and not to_move:
        return w("Nothing has moved for a while. Play on, or tap 🃏 New game.")
    if view.me is None:
        if view.last_deal and view.seat_of(user) is None:
            return w("You are watching. Tap ➕ Join to play in the rematch.")
        return w("You are watching. Tap ➕ Join to get a seat.")
    if view.stage is Stage.COUNT:
        if Act.DEAL in may:
            return w("Tap ▶️ Deal when you are ready.")
        return w("The next deal starts when all are ready.")
    if view.dealt.seat is None:
        return sentence(
            w, Code.WAIT_FOR_NEXT_DEAL if view.plays_next_deal(view.me) else Code.WAIT_FOR_REMATCH
        )
    return _own_move(w, view, may, name) or _between_moves(w, view, may, name)


def lobby_prompt(w: Words, match: Public, *, seated: bool | None = None) -> str:
    """`seated` is None on a screen that everyone shares."""
    if not match.seats or seated is False:
        return w("Tap ➕ Join to play.")
    if len(match.seats) > 1:
        if seated or match.private:
            return w("Tap ▶️ Deal to start.")
        return w("Tap ➕ Join to play, and ▶️ Deal when everyone is in.")
    if match.private:
        return w("It takes two: tap 🤖 Add computer.")
    return w("It takes two: a friend taps ➕ Join, or you tap 🤖 Add computer.")


def primer(w: Words, rules: Rules) -> list[str]:
    """The game in a few lines, for a lobby. Each begins with a sign and a space."""
    if short_powers(w, rules):
        turn = w("On your turn, draw a card: swap it in, use its power or discard it.")
    else:
        turn = w("Tap 🃏 Draw. Then tap a card of yours to swap it in, or 🗑 Discard it.")
    return [
        "🎯 " + w("You get four hidden cards. The lowest total wins."),
        "🃏 " + turn,
        *([] if rules.slaps is Slaps.NONE else ["👋 " + slap_prompt(w, rules)]),
        "📣 " + w("Think that you are lowest? Call Cambio."),
    ]


def slap_prompt(w: Words, rules: Rules) -> str:
    by_points = rules.slap_match is SlapMatch.POINTS
    if rules.slaps is Slaps.OWN:
        if by_points:
            return w("Have a card worth the same as a discard? Tap it first, to slap it!")
        return w("Have a card of a discard's rank? Tap it first, to slap it!")
    if by_points:
        return w("Know a card worth the same as a discard? Tap it first, to slap it!")
    return w("Know a card of a discard's rank? Tap it first, to slap it!")


def question(w: Words, view: SeatView, act: Act) -> str:
    """What to ask before an act that cannot be undone. Empty for any other."""
    if act is Act.LEAVE and view.running and view.me and view.dealt_in(view.me):
        return leave_question(w, view)
    if act is not Act.CALL:
        return ""
    rules = view.house.rules
    if rules.caller_is_safe:
        told = [w("Call Cambio? Your cards lock, and the last lap begins.")]
    else:
        told = [w("Call Cambio? The last lap begins.")]
    if (price := rules.added_when_call_fails) and rules.caller_wins_tie:
        told.append(w("If anyone is lower, you add {price}.", price=price))
    elif price:
        told.append(w("If anyone is as low, you add {price}.", price=price))
    return " ".join(told)


def about_card(w: Words, rules: Rules, card: Card) -> str:
    mark, points = card_mark(w, card), rules.points(card)
    worth = w.plural("{card} is worth {n} point.", "{card} is worth {n} points.", points, card=mark)
    if steps := rules.power(card):
        return worth + "\n" + w("Its power, only when just drawn: {power}", power=power(w, steps))
    return worth + "\n" + w("It has no power.")


def _own_move(w: Words, view: SeatView, may: list[Act], name: Callable[[Seat], str]) -> str:
    deal = view.dealt
    if Act.GIVE in may and deal.gap:
        return w("Tap a card of yours to give it to {who}.", who=name(view.seat_at(deal.gap.seat)))
    if Act.PICK in may:
        return sentence(w, next_pick(deal))
    if Act.USE in may and deal.drawn:
        # The short name of a power keeps the prompt to two lines. Each step has a prompt of its own.
        short = w(POWERS[getattr(deal.rules, POWER_FIELDS[kind(deal.drawn)])])
        return w("Tap a card of yours to swap it in, or ✨ Use it: {power}.", power=short)
    if Act.SWAP in may:
        return sentence(w, Code.HOLDING if Act.DISCARD in may else Code.TAKEN)
    if Act.LOOK in may:
        return w("Tap 👀 Look, and remember your two cards.")
    if Act.DRAW not in may or (view.wait and view.wait.why is not Why.TURN):
        return ""
    if deal.caller is not None:
        if Act.TAKE in may:
            return w("Your last turn: tap 🃏 Draw, or the pile to take its card.")
        return w("Your last turn: tap 🃏 Draw.")
    if Act.TAKE in may:
        return w("Your turn: tap 🃏 Draw, or the pile to take its card.")
    return w("Your turn: tap 🃏 Draw.")


def _between_moves(w: Words, view: SeatView, may: list[Act], name: Callable[[Seat], str]) -> str:
    deal, why = view.dealt, view.wait and view.wait.why
    if deal.giver is not None:
        return w("{who} must give a card first.", who=name(view.seat_at(deal.giver)))
    if deal.phase is Phase.OPENING:
        return sentence(w, Code.LOOK if view.looks else Reason.NOT_STARTED)
    if view.covered or why in (Why.BOARD, Why.PACE):
        return w("The next draw waits for the chat, which Telegram slows down.")
    if Act.SLAP in may and (why is Why.SLAPS or deal.turn in (deal.seat, None)):
        return slap_prompt(w, deal.rules)
    if deal.turn is None:
        return sentence(w, Reason.NO_TURNS_LEFT)
    if view.break_asked is not None:
        return w(
            "☕ {who} called a break. It begins after the slaps.", who=name(view.seat_with(view.break_asked))
        )
    if deal.turn == deal.seat:
        return w("You draw once the others have had time to slap.")
    who = name(view.seat_at(deal.turn))
    if Act.SLAP in may:
        return w("You can slap until {who} draws.", who=who)
    return w("It is {who}'s turn.", who=who)
