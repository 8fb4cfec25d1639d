"""A referee who replays a deal from its history, with none of the game's code.

The order of play comes from the events that a witness was sent at the live table. Those are not trusted: each
event of a person's must answer to one move that was acknowledged to them, and the other way round.

Every card starts face down, and gets its face when the bot first shows it to anyone. So a move that was lost
or made twice also sets a later look, board or count at odds with the referee's cards.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from . import reading
from .account import Event
from .acks import Ack, acknowledged
from .history import DealHistory
from .house_rules import HouseRules
from .promises import Promise, demand

_IN_TURN = ("draw", "take", "swap", "discard", "use", "pick")
_CLAIMS = ("won", "beaten", "untold")


@dataclass(slots=True)
class Card:
    face: str | None = None


class Referee:
    """`replay` raises the deal's first `Breach`. After it, the attributes say how the deal stands.

    `dealt` has the cards by the slot that they were dealt to, and `cards` by where they lie now.
    """

    def __init__(self, deal: DealHistory, house: HouseRules) -> None:
        self.deal, self.account, self.house = deal, deal.account, house
        self.seats = self.account.seats
        self.dealt = {f"{seat}{slot}": Card() for seat in self.seats for slot in (1, 2, 3, 4)}
        self.cards, self.pile = dict(self.dealt), Card()
        self.moves: list[Ack] = []
        self.races: list[list[Ack]] = []
        self.caller: str | None = None
        self.giver: str | None = None
        self.holder: tuple[str, str | None] | None = None
        self.positions = [(self.pile, dict(self.cards))]  # the pile and the cards after each event
        self._away: set[str] = set()
        self._in_turn: defaultdict[str, deque[Ack]] = defaultdict(deque)
        self._out_of_turn: list[Ack] = []
        self._claims: defaultdict[str, list[Ack]] = defaultdict(list)
        self._have_drawn: set[str] = set()
        self._drawn, self._gap, self._chose = Card(), "", False
        self._to_move: str | None = None
        self._dealer = ""
        self._last_lap: list[str] | None = None

    def hand(self, seat: str) -> list[str]:
        return sorted((slot for slot in self.cards if slot[0] == seat), key=lambda slot: int(slot[1:]))

    @property
    def ended_by_going_out(self) -> bool:
        return self.house.rules.going_out_ends_deal and not self.giver and not all(map(self.hand, self.seats))

    def replay(self) -> None:
        self._sort_moves()
        for event in self.account.events:
            past_the_end = self.ended_by_going_out and event.kind in ("drew", "took")
            demand(not past_the_end, Promise.MOVES, "play went on past the end")
            if follow := getattr(self, f"_on_{event.kind}", None):
                follow(event)
                self.positions.append((self.pile, dict(self.cards)))
        if lost := list(self._lost()):
            demand(False, Promise.MOVES, f"no event came of {lost[0]}")
        self._check_boards()
        if self.account.counted:
            over = self._last_lap == [] or self.ended_by_going_out
            demand(over and not (self.giver or self.holder), Promise.COUNTS, "counted before the deal's end")
            self._check_hands(self.account.hands, self.account.scores)
            if count := self.deal.count:
                hands = {seat: count.counted(seat) for seat in self.seats}
                self._check_hands(hands, {seat: count.score(seat) for seat in self.seats})

    def _check_boards(self) -> None:
        """The board that first showed each discard in the chat must show a position that the deal had."""
        for board, _ in self.deal.discards.values():
            piles = {pile.face for pile, slots in self.positions if slots.keys() == set(board.slots)}
            true = piles and (board.pile is None or piles & {board.pile, None})
            demand(true, Promise.MOVES, f"the board showed {board.pile} and {board.slots}, which never were")

    def _check_hands(self, counted: dict[str, list[str]], scores: dict[str, int]) -> None:
        for seat in self.seats:
            faces, hand = counted[seat], self.hand(seat)
            demand(len(faces) == len(hand), Promise.COUNTS, f"{seat} holds {hand}, and was counted {faces}")
            for slot, face in zip(hand, faces, strict=True):
                self._see(self.cards[slot], face, slot, Promise.COUNTS)
        right = self.house.scores(counted, self.caller)
        demand(scores == right, Promise.COUNTS, f"the scores are {scores}, and should be {right}")

    def _sort_moves(self) -> None:
        self.moves = acknowledged(self.deal)
        for ack in self.moves:
            if ack.act in _IN_TURN:
                self._in_turn[ack.seat].append(ack)
            elif ack.act in ("won", "untold", "miss", "give", "call"):
                self._out_of_turn.append(ack)
            if ack.act in _CLAIMS:
                self._claims[ack.race].append(ack)
        tries = Counter((ack.seat, ack.race) for ack in self.moves if ack.act in (*_CLAIMS, "miss"))
        demand(max(tries.values(), default=1) == 1, Promise.MOVES, "someone had two tries at one discard")
        for claims in self._claims.values():
            winners = [claim for claim in claims if claim.act == "won"]
            first = min((claim.update for claim in claims if claim.update), default=None)
            fair = len(winners) < 2 and all(winner.update in (None, first) for winner in winners)
            won = winners or self.account.computers or any(claim.act == "untold" for claim in claims)
            demand(fair and won, Promise.RACES, f"the slaps were told {claims}")
        self.races = list(self._claims.values())

    def _lost(self) -> Iterator[Ack]:
        for seat, acks in self._in_turn.items():
            holds = self.holder and self.holder[0] == seat
            picks = [ack for ack in acks if ack.act != "use"] if holds else list(acks)
            # The first card of a power's swap makes no event, and a call can take it back.
            yield from (ack for n, ack in enumerate(picks) if not (holds and ack.act == "pick" and n < 2))
        # A call waits for a gift, and lapses if someone goes out first.
        call_may_wait = self.giver or not all(map(self.hand, self.seats))
        for ack in self._out_of_turn:
            if ack.act != "untold" and not (ack.act == "call" and call_may_wait):
                yield ack

    def _played_for(self, seat: str) -> bool:
        return seat in self.account.computers or seat in self._away

    def _next_is(self, seat: str, act: str) -> Ack | None:
        acks = self._in_turn[seat]
        while acks and acks[0].act == "use":
            acks.popleft()
            self._chose = True
        return acks.popleft() if acks and acks[0].act == act else None

    def _asked(self, event: Event, act: str) -> Ack | None:
        """The mover's next move, which must be this event's. None if the bot plays for that seat."""
        demand(self.holder and self.holder[0] == event.seat, Promise.MOVES, f"{event} played no drawn card")
        if self._played_for(event.seat):
            return None
        ack = self._next_is(event.seat, act)
        right = ack and (not event.slots or ack.slot in event.slots)
        demand(right, Promise.MOVES, f"{event} was never acknowledged. The next move was {ack}")
        return ack

    def _asked_out_of_turn(self, event: Event, *acts: str) -> None:
        if event.seat in self.account.computers:
            return
        own = (ack for act in acts for ack in self._out_of_turn if (ack.seat, ack.act) == (event.seat, act))
        ack = next((ack for ack in own if not event.slots or ack.slot == event.slots[0]), None)
        demand(ack, Promise.MOVES, f"{event} was never acknowledged")
        self._out_of_turn.remove(ack)

    def _on_shown(self, event: Event) -> None:
        self._see(self.pile, event.card, "the pile")
        odd = set(event.slots) ^ set(self.cards)
        demand(not odd, Promise.MOVES, f"the view and the moves disagree on whether {odd} hold a card")

    def _on_left(self, event: Event) -> None:
        self._away.add(event.seat)

    _on_asleep = _on_left

    def _on_back(self, event: Event) -> None:
        self._away.discard(event.seat)

    def _on_drew(self, event: Event) -> None:
        self._begin_turn(event, "draw", Card())

    def _on_took(self, event: Event) -> None:
        demand(self.house.rules.may_take_discard, Promise.MOVES, "the discard was taken")
        self._see(self.pile, event.card, "the pile")
        taken, self.pile = self.pile, Card()
        self._begin_turn(event, "take", taken)

    def _begin_turn(self, event: Event, act: str, card: Card) -> None:
        seat = event.seat
        self._start_with(seat)
        due = seat == self._to_move and not (self.giver or self.holder)
        demand(due, Promise.MOVES, f"{seat} drew in {self._to_move}'s turn, or too soon")
        self.holder, self._drawn, self._chose = (seat, None), card, False
        if ack := self._asked(event, act):
            self._see(card, ack.drawn, "the card in hand")
            self.holder = seat, card.face
            if seat not in self._have_drawn:
                self._have_drawn.add(seat)
                self._see_first_looks(ack)

    def _start_with(self, seat: str) -> None:
        if not self._dealer:
            self._dealer, self._to_move = self.seats[self.seats.index(seat) - 1], seat

    def _see_first_looks(self, draw: Ack) -> None:
        """A look makes no event, so it is held only against the cards that have not moved since the deal."""
        seen = [draw.looks]
        if draw.update:
            before = (each for each in self.deal.presses if each.update < draw.update)
            seen += [
                reading.looks(each.answer)
                for each in before
                if (each.seat, each.label) == (draw.seat, reading.LOOK)
            ]
        else:
            own = (each for each in self.deal.live_moves if each.seat == draw.seat)
            seen += [each.looks for each in own if each.act == "look"][:1]
        for slot, face in (look for looks in seen for look in looks.items()):
            if slot in self.dealt and self.cards.get(slot) is self.dealt[slot]:
                self._see(self.cards[slot], face, slot)

    def _on_swapped(self, event: Event) -> None:
        self._asked(event, "swap")
        (slot,) = event.slots
        self._drawn, self.cards[slot], self._chose = self._card(slot), self._drawn, True

    def _on_looked(self, event: Event) -> None:
        (slot,) = event.slots
        if ack := self._asked(event, "pick"):
            self._see(self._card(slot), ack.looks.get(slot), slot)

    def _on_exchanged(self, event: Event) -> None:
        one, other = event.slots
        acks = self._in_turn[event.seat]
        self._next_is(event.seat, "use")
        if acks and acks[0].slot[:1] == self.caller != event.seat and self.house.rules.caller_is_safe:
            acks.popleft()  # the call took that pick back
        picks = [self._asked(event, "pick"), self._asked(event, "pick")]
        demand(None in picks or picks[0].slot != picks[1].slot, Promise.MOVES, f"{one} was picked twice")
        self.cards[one], self.cards[other] = self._card(other), self._card(one)

    def _on_discarded(self, event: Event) -> None:
        seat = event.seat
        demand(self.holder and self.holder[0] == seat, Promise.MOVES, f"{event} played no drawn card")
        # A swap of two may be given up after its first card, once before a call and once after.
        for _ in range(2):
            self._next_is(seat, "pick")
        chose = self._next_is(seat, "discard") or self._chose or self._played_for(seat)
        demand(chose, Promise.MOVES, f"{seat}'s card was discarded for them")
        self._see(self._drawn, event.card, "the discard")
        self.pile, self.holder = self._drawn, None
        if self._last_lap is None:
            self._to_move = self._from(seat)[1]
        else:
            self._go_on_with(self._last_lap[1:])

    def _on_missed(self, event: Event) -> None:
        self._asked_out_of_turn(event, "miss")
        demand(self._fits(event) is not True, Promise.RACES, f"{event} matched, and was refused")
        for _ in range(self.house.rules.penalty_cards):
            gap = next(slot for n in range(1, 99) if (slot := f"{event.seat}{n}") not in self.cards)
            self.cards[gap] = Card()

    def _on_slapped(self, event: Event) -> None:
        self._asked_out_of_turn(event, "won", "untold")
        demand(self._fits(event) is not False, Promise.RACES, f"{event} is no match")
        (slot,) = event.slots
        demand(
            self.house.may_slap(event.seat, slot, self.caller), Promise.RACES, f"{event} is against the rules"
        )
        self.pile = self.cards.pop(slot)
        if slot[0] != event.seat:
            self.giver, self._gap = event.seat, slot

    def _fits(self, slap: Event) -> bool | None:
        """None if the witness was reconnecting, and so saw only the back of one of the two."""
        card = self._card(slap.slots[0])
        self._see(card, slap.card, slap.slots[0])
        return self.house.match(card.face, self.pile.face) if card.face and self.pile.face else None

    def _on_gave(self, event: Event) -> None:
        given, gap = event.slots
        demand((self.giver, self._gap) == (event.seat, gap), Promise.MOVES, f"{event} was not owed")
        if event.seat not in self._away:
            self._asked_out_of_turn(event, "give")
        self.cards[gap], self.giver = self._card(given), None
        del self.cards[given]

    def _on_called(self, event: Event) -> None:
        demand(self.caller is None, Promise.MOVES, "two calls were accepted")
        self._asked_out_of_turn(event, "call")
        self._start_with(self.account.starter)  # a call can come before the first draw
        self._begin_last_lap(event.seat)

    def _on_went_out(self, event: Event) -> None:
        demand(not self.hand(event.seat), Promise.MOVES, f"{event.seat} went out with cards")
        if self.house.rules.going_out_ends_deal:
            return
        if self._last_lap is None:
            self._begin_last_lap(event.seat)
        else:
            self._go_on_with([seat for seat in self._last_lap if seat != event.seat])

    def _begin_last_lap(self, caller: str) -> None:
        self.caller, lap = caller, self._from(self._to_move)
        if self.house.rules.last_lap == "dealer":
            lap = lap[: lap.index(self._dealer) + 1]
        self._go_on_with([seat for seat in lap if seat != caller or (self.holder and seat == lap[0])])

    def _go_on_with(self, last_lap: list[str]) -> None:
        self._last_lap, self._to_move = last_lap, last_lap[0] if last_lap else None

    def _from(self, seat: str) -> list[str]:
        first = self.seats.index(seat)
        return self.seats[first:] + self.seats[:first]

    def _card(self, slot: str) -> Card:
        demand(slot in self.cards, Promise.MOVES, f"a move was accepted on {slot!r}, where no card is")
        return self.cards[slot]

    def _see(self, card: Card, face: str | None, where: str, promise: Promise = Promise.MOVES) -> None:
        if face:
            demand(card.face in (None, face), promise, f"{where} showed {face}, and should be {card.face}")
            card.face = face
