"""A referee who replays a deal from its history, with none of the game's code.

Every card starts face down, and gets its face when the bot first shows it to anyone. The referee moves
the cards as the bot acknowledged, so a move that was lost or made twice sets a later look, board or count
at odds with them.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from . import reading
from .history import DealHistory, Press
from .house_rules import HouseRules
from .moves import Move
from .reading import Screen

_PICKS = (Move.POWER_STEP, Move.FIRST_OF_TWO)
_ENDINGS = (Move.SWAP, Move.DISCARD, Move.POWER_END)
# The bot's second, and a little for the workers' clocks.
_BOUNCE = 1.1


class Promise(StrEnum):
    MOVES = "No acknowledged move is lost or made twice"
    RACES = "Every race has one winner, in the chat the lowest update_id"
    COUNTS = "Every count agrees with the cards"
    BOARDS = "Every board and live table ends up current"
    DMS = "No card stays in a DM"
    CLOCKS = "Nobody is timed out"
    RECOVERY = "Every table plays again within 10 s"
    LOGS = "No worker logs an error, but to say that Telegram or Redis fails"


class Breach(Exception):
    def __init__(self, promise: Promise, evidence: str) -> None:
        super().__init__(promise, evidence)
        self.promise, self.evidence = promise, evidence


@dataclass(slots=True)
class Card:
    face: str | None = None


@dataclass
class Turn:
    draw: Press
    moves: list[Press] = field(default_factory=list)

    @property
    def ending(self) -> Press | None:
        return self.moves[-1] if self.moves and self.moves[-1].move in _ENDINGS else None


def demand(holds: object, promise: Promise, evidence: str) -> None:
    if not holds:
        raise Breach(promise, evidence)


def acknowledged(presses: list[Press]) -> list[Press]:
    """The moves and the slaps that waited for a verdict, without the taps that were a thumb's bounce."""
    moves, latest = [], {}
    for press in presses:
        if len(press.answers) > 1 and any(map(press.meaning, press.answers)):
            raise Breach(Promise.MOVES, f"update {press.update} was answered both {press.answers}")
        if press.taken is None or not (press.move or press.held_back):
            continue
        twin = latest.get((press.seat, press.label, press.answer))
        if twin is None or press.sent > twin.taken + _BOUNCE:
            moves.append(press)
            latest[press.seat, press.label, press.answer] = press
    return moves


class Referee:
    """`replay` raises the deal's first `Breach`. After it, the attributes say how the deal stands."""

    def __init__(self, deal: DealHistory, house: HouseRules) -> None:
        self.deal, self.house = deal, house
        self.seats, upcard = self._opening()
        self.cards = {f"{seat}{slot}": Card() for seat in self.seats for slot in (1, 2, 3, 4)}
        self.pile = Card(upcard)
        self.moves: list[Press] = []
        self.turns: list[Turn] = []
        self.races: list[list[Press]] = []
        self.caller: str | None = None
        self.giver: str | None = None
        self.holder: tuple[str, str | None] | None = None
        self.unshown = False  # the last discard has been on no board
        self._gifts: defaultdict[str, deque[Press]] = defaultdict(deque)

    def _opening(self) -> tuple[list[str], str | None]:
        board, _ = next(iter(self.deal.discards.values()))
        return list(dict.fromkeys(slot[0] for slot in board.slots)), board.pile

    def hand(self, seat: str) -> list[str]:
        return sorted((slot for slot in self.cards if slot[0] == seat), key=lambda slot: int(slot[1:]))

    @property
    def out(self) -> str | None:
        return None if self.giver else next((seat for seat in self.seats if not self.hand(seat)), None)

    def replay(self) -> None:
        self.moves = acknowledged(self.deal.presses)
        self._sort_moves()
        self._see_opening_looks()
        boards = [board for discard, (board, _) in self.deal.discards.items() if discard]
        demand(len(boards) <= len(self.turns), Promise.MOVES, "the board showed a discard that nobody made")
        for number, turn in enumerate(self.turns):
            demand(not (self.giver or self.out), Promise.MOVES, f"draw {turn.draw.update} was not due")
            board = boards[number] if number < len(boards) else None
            demand(board or turn is self.turns[-1], Promise.MOVES, "more cards were drawn than discarded")
            self._follow_turn(turn, self.turns[number - 1] if number else None, board)
            if board:
                self._compare(board.pile, board.slots)
                self._follow_slaps(board.stamp.discard)
        demand(not any(self._gifts.values()), Promise.MOVES, "a card was given that was not owed")
        if self.deal.count:
            self._check_count(self.deal.count)

    def _sort_moves(self) -> None:
        """A player's taps reach the bot in order. So do the draws, since each waits for a turn to end."""
        turn_of: dict[str, Turn] = {}
        for press in self.moves:
            if press.move is Move.DRAW:
                turn_of[press.seat] = Turn(press)
                self.turns.append(turn_of[press.seat])
            elif press.move in _PICKS + _ENDINGS:
                turn = turn_of.get(press.seat)
                demand(turn and not turn.ending, Promise.MOVES, f"update {press.update} played no drawn card")
                turn_of[press.seat].moves.append(press)
            elif press.move is Move.GIFT:
                self._gifts[press.seat].append(press)
            elif press.move in (Move.CALL, Move.WAITING_CALL):
                demand(self.caller is None, Promise.MOVES, "two calls were accepted")
                self.caller = press.seat
        self.turns.sort(key=lambda turn: turn.draw.taken)

    def _see_opening_looks(self) -> None:
        """Until the first draw no card has moved, so every look shows what was dealt."""
        first_draw = self.turns[0].draw.sent if self.turns else math.inf
        for press in self.deal.presses:
            if press.label == reading.LOOK and press.answers and press.answered < first_draw:
                self._see_looks(press)

    def _follow_turn(self, turn: Turn, before: Turn | None, board: Screen | None) -> None:
        seat, drawn, picked = turn.draw.seat, Card(reading.held(turn.draw.answer)), ""
        if before:
            after = self.seats.index(before.draw.seat) + 1
            first, second, *_ = self.seats[after:] + self.seats
            in_turn = seat == first or (seat == second and first == self.caller)
            demand(in_turn, Promise.MOVES, f"{seat} drew after {before.draw.seat}")
        self._see_looks(turn.draw)  # an opening look that was missed comes with the first draw
        for press in turn.moves:
            if press.move is Move.SWAP:
                drawn, self.cards[press.label] = self._card(press.label), drawn
            elif press.move is Move.FIRST_OF_TWO:
                picked = press.label if press.label != reading.USE else picked
            elif reading.looks(press.answer):
                self._see_looks(press)
            elif press.move is Move.POWER_END:
                self.cards[picked], self.cards[press.label] = self._card(press.label), self._card(picked)
        # A call can lock a power's last targets, which ends the turn without a tap.
        if turn.ending or (board and turn.moves and self.caller):
            self.pile, self.unshown = drawn, board is None
        else:
            demand(board is None, Promise.MOVES, f"{seat}'s card was discarded for them")
            self.holder = seat, drawn.face

    def _compare(self, pile: str | None, slots: Iterable[str]) -> None:
        self._see(self.pile, pile, "the pile")
        odd = set(slots) ^ set(self.cards)
        demand(not odd, Promise.MOVES, f"the board and the moves disagree on whether {odd} hold a card")

    def _follow_slaps(self, discard: str) -> None:
        slaps = [press for press in self.moves if press.discard == discard]
        misses = [press for press in slaps if press.move is Move.MISS]
        claims = [press for press in slaps if press.held_back or press.move is Move.WON_SLAP]
        tries = [press.seat for press in misses + claims]
        demand(len(tries) == len(set(tries)), Promise.MOVES, f"someone had two tries among {tries}")
        for miss in misses:
            self._penalise(miss.seat)
        for miss in misses:
            face = reading.CARD.findall(miss.answer)[0]
            self._see(self._card(miss.label), face, miss.label)
            demand(
                not self.house.match(face, self.pile.face), Promise.RACES, f"{face} matched, and was refused"
            )
        if claims:
            self._follow_race(claims)

    def _penalise(self, seat: str) -> None:
        self.cards[next(slot for n in range(1, 99) if (slot := f"{seat}{n}") not in self.cards)] = Card()

    def _follow_race(self, claims: list[Press]) -> None:
        self.races.append(claims)
        winner = min(claims, key=lambda press: press.update)
        for claim in claims:
            due = Move.WON_SLAP if claim is winner else Move.BEATEN_SLAP
            told = {press.update: press.answer for press in claims}
            demand(not claim.answers or claim.move is due, Promise.RACES, f"the slaps were told {told}")
            face = self._card(claim.label).face
            demand(not face or self.house.match(face, self.pile.face), Promise.RACES, f"{face} is no match")
        self.pile = self.cards.pop(winner.label)
        if winner.label[0] == winner.seat:
            return
        if self._gifts[winner.seat]:
            given = self._gifts[winner.seat].popleft().label
            self.cards[winner.label] = self._card(given)
            del self.cards[given]
        else:
            self.giver = winner.seat

    def _check_count(self, count: Screen) -> None:
        ended = (self.out or self.caller) and not (self.giver or self.holder or self.unshown)
        demand(ended, Promise.COUNTS, "the deal was counted before its end")
        # A call that waits for a slap lapses if that slap ends the deal.
        may_lapse = self.out and any(press.move is Move.WAITING_CALL for press in self.moves)
        self._check_hands(*self._read_count(count), [self.caller, None] if may_lapse else [self.caller])

    def _read_count(self, count: Screen) -> tuple[dict[str, list[str]], dict[str, int]]:
        return {seat: count.counted(seat) for seat in self.seats}, {s: count.score(s) for s in self.seats}

    def _check_hands(
        self, counted: dict[str, list[str]], scores: dict[str, int], callers: list[str | None]
    ) -> None:
        held = {}
        for seat in self.seats:
            faces, hand = counted[seat], self.hand(seat)
            demand(len(faces) == len(hand), Promise.COUNTS, f"{seat} holds {hand}, and was counted {faces}")
            for slot, face in zip(hand, faces, strict=True):
                self._see(self.cards[slot], face, slot, Promise.COUNTS)
            held[seat] = sum(map(self.house.points, faces))
        right = [self.house.scores(held, caller, self.out) for caller in callers]
        demand(scores in right, Promise.COUNTS, f"the scores are {scores}, and should be {right[0]}")

    def _card(self, slot: str) -> Card:
        demand(slot in self.cards, Promise.MOVES, f"a move was accepted on {slot!r}, where no card is")
        return self.cards[slot]

    def _see_looks(self, press: Press) -> None:
        for slot, face in reading.looks(press.answer).items():
            self._see(self._card(slot), face, slot)

    def _see(self, card: Card, face: str | None, where: str, promise: Promise = Promise.MOVES) -> None:
        if face:
            demand(card.face in (None, face), promise, f"{where} showed {face}, and should be {card.face}")
            card.face = face
