"""Holding a run's history against every promise."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import reading
from .account import filled_slots
from .event_referee import EventReferee
from .history import DealHistory, Press, Span, TableHistory
from .moves import Move
from .reading import Kind
from .referee import Breach, Promise, Referee

RECOVERY = 10
_STUCK_AFTER = 75
_SLAP_TIME, _AFTER_POWER = 5, 2


class Finding(NamedTuple):
    promise: Promise
    where: str
    evidence: str
    timeline: Sequence[tuple[float, str]] = ()

    def overlaps(self, span: Span) -> bool:
        return bool(self.timeline) and self.timeline[0][0] <= span[1] and span[0] <= self.timeline[-1][0]


class Wait(NamedTuple):
    """A time for which a table waited for the bot. `ours` leaves out Telegram's and Redis's share."""

    what: str
    began: float
    ended: float
    ours: float


@dataclass
class Audit:
    """`outages` is when Redis was down, or slow. `freezes` is when a worker stood still."""

    outages: list[Span] = field(default_factory=list)
    freezes: list[Span] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waits: list[Wait] = field(default_factory=list)
    seen: Counter[str] = field(default_factory=Counter)

    def judge(self, table: TableHistory, at_rest: Breach | None = None) -> None:
        """`at_rest` is what `unsettled` still finds wrong."""
        title = table.party.chat.title + (f", topic {table.party.topic}" if table.party.topic else "")
        for (match, number), deal in list(table.deals.items()):
            where = f"{title}, match {match}, deal {number}"
            for breach in self._breaches(table, match, number):
                self.findings.append(Finding(breach.promise, where, breach.evidence, deal.timeline()))
        if at_rest:
            # A card in a DM may date from any deal. A board has had the time to heal, whatever happened.
            deals = table.deals.values() if at_rest.promise is Promise.DMS else ()
            timeline = [event for deal in deals for event in deal.timeline()]
            self.findings.append(Finding(at_rest.promise, f"{title}, at the end", at_rest.evidence, timeline))

    def excuse(self, span: Span) -> list[Finding]:
        """Takes out what is amiss in the deals that ran at that time. A time-out stays a breach."""
        excused = [
            each for each in self.findings if each.overlaps(span) and each.promise is not Promise.CLOCKS
        ]
        self.findings = [finding for finding in self.findings if finding not in excused]
        return excused

    def _breaches(self, table: TableHistory, match: str, number: int) -> Iterator[Breach]:
        deal = table.deals[match, number]
        self.seen["taps"] += len(deal.presses)
        if deal.asleep:
            yield Breach(Promise.CLOCKS, "a player was put to sleep")
        spans = list(_waits_for_answers(deal, table.deals.get((match, number + 1))))
        self.seen["live moves"] += len(deal.live_moves)
        if table.witnessed and _missed_in_part(table, deal):
            self.seen["unjudged"] += 1
        elif deal.account if table.witnessed else deal.discards:
            referee = _referee(table, deal)
            try:
                referee.replay()
                _check_totals([table.deals.get((match, each)) for each in range(1, number + 1)])
                spans += _waits_of_witness(deal) if table.witnessed else _waits_for_boards(referee)
            except Breach as breach:
                yield breach
            self._tally(referee)
        spans += [("a live move", move.sent, move.answered or time.time()) for move in deal.live_moves]
        excuses = self.outages + table.held_up
        waits = [Wait(what, *span, _uncovered(span, excuses)) for what, *span in spans]
        waits += [self._wait_for_tap(press) for press in deal.presses if press.sent]
        self.waits += waits
        for wait in (wait for wait in waits if wait.ours > RECOVERY):
            yield Breach(Promise.RECOVERY, f"{wait.what} took {wait.ours:.1f} s")

    def _wait_for_tap(self, press: Press) -> Wait:
        """After a 503 that Redis caused, the time until Telegram tries again is not ours either.

        Nor can anyone take a tap that lies in a frozen worker, since Telegram waits a minute for its answer.
        """
        taken = press.taken or time.time()
        tries = (at for at, _, status in press.tries if status != 503 or not self._redis_was_down(at))
        span = min([*tries, taken]), taken
        frozen = [each for each in self.freezes if any(at < each[1] <= end for at, end, _ in press.tries)]
        self.seen["frozen taps"] += bool(frozen)
        return Wait("a tap", press.sent, taken, _uncovered(span, self.outages + frozen))

    def _redis_was_down(self, at: float) -> bool:
        return any(began - 1 <= at <= ended + 1 for began, ended in self.outages)

    def _tally(self, referee: Referee) -> None:
        deal, account = referee.deal, referee.deal.account
        counted = bool(account.counted if account else deal.count)
        self.seen["deals"] += counted
        self.seen["live deals"] += counted and any(move.ok for move in deal.live_moves)
        self.seen["departures"] += sum(event.kind == "left" for event in account.events) if account else 0
        self.seen["moves"] += len(referee.moves)
        self.seen["races"] += sum(len(claims) > 1 for claims in referee.races)
        self.seen["verdicts"] += sum(map(len, referee.races))
        self.seen["untold"] += sum(press.held_back and not press.answers for press in deal.presses)


def _referee(table: TableHistory, deal: DealHistory) -> Referee:
    return (EventReferee if table.witnessed else Referee)(deal, table.party.house)


def _missed_in_part(table: TableHistory, deal: DealHistory) -> bool:
    """The witness was away for long, or just as the next deal began, which clears the events."""
    if deal.account is None:
        return bool(deal.discards)
    if deal.account.has_gap:
        return True
    view = table.party.witness.view
    return not deal.account.counted and deal is not table.deals.get((view["match"], view["number"]))


def unsettled(table: TableHistory) -> Breach | None:
    """What is wrong with the chat as it stands, once the players have stopped and their looks have ended."""
    party, screen, holder = table.party, table.party.screen, None
    if screen is None or party.chat.message(screen.message.id) is not screen.message:
        return Breach(Promise.BOARDS, "the chat has no board")
    if table.last_active > table.last_progress + _STUCK_AFTER:
        return Breach(Promise.BOARDS, f"the players tapped on, and got nowhere for {_STUCK_AFTER} s")
    if table.witnessed and party.witness is None:
        return None  # They stopped before the table was laid.
    if table.witnessed:
        view = party.witness.view
        latest = view["match"], view["number"]
        if difference := _difference_of_views(screen, view, [phone.view for phone in party.phones]):
            return Breach(Promise.BOARDS, difference)
    else:
        latest = next((key for key, deal in reversed(table.deals.items()) if deal.discards), None)
    if screen.kind is not Kind.LOBBY and screen.stamp[:2] != latest:
        return Breach(Promise.BOARDS, "the board is an earlier deal's")
    if screen.kind is Kind.BOARD:
        referee = _referee(table, table.deals[latest])
        try:
            referee.replay()
        except Breach:
            return None  # The deal itself is reported, as at fault or as missed in part.
        if difference := _difference(screen, referee):
            return Breach(Promise.BOARDS, difference)
        holder = referee.holder
    for player in party.players:
        messages = party.tg.private_chat(player.user).messages
        seat = screen.seats.get(player.user.name)
        for message in (message for message in messages if message.protected):
            if any((seat, card) != holder for card in reading.CARD.findall(message.text)):
                return Breach(Promise.DMS, f"{player.user.name}'s DM reads {message.text!r}")
    return None


def stray_boards(table: TableHistory) -> int:
    """Boards of finished deals that still stand in the chat."""
    screens = filter(None, map(reading.read, table.party.chat.messages))
    return sum(screen.kind is Kind.BOARD and screen.stamp[:2] in table.counted for screen in screens)


def _difference_of_views(screen: reading.Screen, witnessed: dict, players: list[dict]) -> str | None:
    def public(view: dict) -> tuple:
        deal = view["deal"] or {}
        return view["match"], view["number"], view["stage"], deal.get("top"), filled_slots(view)

    if stale := [public(view) for view in players if public(view) != public(witnessed)]:
        return f"a live table shows {stale[0]}, and the witness's {public(witnessed)}"
    kind = Kind.BOARD if witnessed["deal"] else Kind.COUNT if witnessed["count"] else Kind.LOBBY
    if screen.kind is not kind:
        return f"the chat has a {screen.kind.name}, and the live table a {kind.name}"
    if witnessed["deal"] and (
        witnessed["deal"]["covered"] or screen.stamp.discard != witnessed["deal"]["race"]
    ):
        return "the board lacks the last discard"
    return None


def _difference(board: reading.Screen, referee: Referee) -> str | None:
    if not referee.deal.account and (referee.unshown or board.stamp.discard != [*referee.deal.discards][-1]):
        return "the board lacks the last discard"
    if (referee.out and not referee.house.international) or (
        board.caller and not (board.mover or referee.giver)
    ):
        return "the deal is over, and has no count"
    shown = board.pile, set(board.slots), board.caller
    # A call waits for a gift.
    caller = board.caller if referee.giver else referee.caller
    true = referee.pile.face or board.pile, set(referee.cards), caller
    return None if shown == true else f"pile, cards and caller are {shown}, and should be {true}"


def _check_totals(deals: list[DealHistory | None]) -> None:
    """The last of these deals must show each seat's sum over all of them. A missed one costs its highest."""
    scores = [deal and _scores(deal) for deal in deals]
    last = deals[-1]
    if not all(scores):
        return
    for seat in last.account.totals if last.account else last.count.lines:
        own = [each.get(seat, max(each.values())) for each in scores]
        shown = [[last.account.totals[seat]]] if last.account else []
        shown += [last.count.figures(seat)] if last.count else []
        if not all(sum(own) in figures for figures in shown):
            raise Breach(Promise.COUNTS, f"{seat} scored {own}, and no total among {shown} is their sum")


def _scores(deal: DealHistory) -> dict[str, int]:
    if deal.account:
        return deal.account.scores
    return {seat: deal.count.score(seat) for seat in deal.count.lines} if deal.count else {}


def _waits_of_witness(deal: DealHistory) -> Iterator[tuple[str, float, float]]:
    account = deal.account
    yield from (("a discard", *span) for span in account.covered)
    if account.counted:
        # Where all are live, nobody waits for the chat's count.
        shown = max(account.counted, deal.counted or 0) if deal.presses else account.counted
        yield "a count", min(account.count_due or math.inf, account.counted), shown


def _waits_for_answers(
    deal: DealHistory, following: DealHistory | None
) -> Iterator[tuple[str, float, float]]:
    for press in deal.presses:
        if press.held_back and press.answered:
            yield "a verdict", min(press.taken, press.answered), press.answered
    if dealing := [press.taken for press in deal.presses if press.move is Move.DEAL and press.taken]:
        boards = following.discards.values() if following else ()
        yield "a new deal", dealing[0], min((shown for _, shown in boards), default=time.time())


def _waits_for_boards(referee: Referee) -> Iterator[tuple[str, float, float]]:
    deal = referee.deal
    shown = [at for discard, (_, at) in deal.discards.items() if discard]
    for turn, at in zip(referee.turns, [*shown, time.time()], strict=False):
        if turn.ending:
            yield "a discard", min(turn.ending.taken, at), at
    if deal.counted and shown:
        slaps_end = shown[-1] + _SLAP_TIME + _AFTER_POWER * (len(referee.turns[-1].moves) > 1)
        last_move = max(press.taken for press in referee.moves if press.move is not Move.DEAL)
        yield (
            "a count",
            min(deal.counted, max(last_move, -math.inf if referee.out else slaps_end)),
            deal.counted,
        )


def _uncovered(span: Sequence[float], others: list[Span]) -> float:
    """How much of the span lies within none of the others."""
    total, reached = 0.0, span[0]
    for began, ended in sorted(others):
        began, ended = max(began, reached), min(ended, span[1])
        if ended > began:
            total, reached = total + ended - began, ended
    return span[1] - span[0] - total
