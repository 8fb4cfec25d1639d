"""Holding a run's history against every promise."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import reading
from .account import filled_slots
from .history import DealHistory, Press, Span, TableHistory
from .house_rules import HouseRules
from .moves import Move
from .promises import Breach, Promise, demand
from .reading import Kind
from .referee import Referee

RECOVERY = 10
_STUCK_AFTER = 75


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
    """`outages` is when Redis was down, or slow. `freezes` is when a worker stood still.

    `referees` has the referee of each counted deal that was found sound, by match and number.
    """

    outages: list[Span] = field(default_factory=list)
    freezes: list[Span] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    waits: list[Wait] = field(default_factory=list)
    referees: dict[tuple[str, int], Referee] = field(default_factory=dict)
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
        if _missed_in_part(table, deal):
            self.seen["unjudged"] += 1
        elif deal.account:
            referee = Referee(deal, table.party.house)
            try:
                referee.replay()
                _check_totals(
                    [table.deals.get((match, each)) for each in range(1, number + 1)], referee.house
                )
                _check_winners(deal)
                spans += _waits_of_witness(deal)
                if deal.account.counted:
                    self.referees[match, number] = referee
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
        counted = bool(account.counted)
        self.seen["deals"] += counted
        self.seen["matches"] += bool(account.winners)
        self.seen["live deals"] += counted and any(move.ok for move in deal.live_moves)
        self.seen["departures"] += sum(event.kind == "left" for event in account.events)
        self.seen["moves"] += len(referee.moves)
        self.seen["races"] += sum(len(claims) > 1 for claims in referee.races)
        self.seen["verdicts"] += sum(map(len, referee.races))
        self.seen["untold"] += sum(press.held_back and not press.answers for press in deal.presses)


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
    if party.witness is None:
        return None  # They stopped before the table was laid.
    view = party.witness.view
    latest = view["match"], view["number"]
    if difference := _difference_of_views(screen, view, [phone.view for phone in party.phones]):
        return Breach(Promise.BOARDS, difference)
    if screen.kind is not Kind.LOBBY and screen.stamp[:2] != latest:
        return Breach(Promise.BOARDS, "the board is an earlier deal's")
    if screen.kind is Kind.BOARD:
        referee = Referee(table.deals[latest], party.house)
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
    if referee.ended_by_going_out or (board.caller and not (board.mover or referee.giver)):
        return "the deal is over, and has no count"
    shown = board.pile, set(board.slots), board.caller
    # A call waits for a gift.
    caller = board.caller if referee.giver else referee.caller
    true = referee.pile.face or board.pile, set(referee.cards), caller
    return None if shown == true else f"pile, cards and caller are {shown}, and should be {true}"


def _check_totals(deals: list[DealHistory | None], house: HouseRules) -> None:
    """The last of these deals must show each seat's total over all of them."""
    scores, last = [deal and deal.account and deal.account.scores for deal in deals], deals[-1]
    for seat, total in last.account.totals.items() if all(scores) else ():
        right = house.total(seat, scores)
        agreed = total == right and (last.count is None or right in last.count.figures(seat))
        demand(agreed, Promise.COUNTS, f"{seat} should have a total of {right} in both front ends")


def _check_winners(deal: DealHistory) -> None:
    """Of those who are still there and played the last deal, the lowest totals win. Nobody is 💤 here."""
    account = deal.account
    finished = {seat: account.totals[seat] for seat in account.scores if seat not in account.gone}
    if account.winners is not None and finished:
        best = {seat for seat, total in finished.items() if total == min(finished.values())}
        demand(account.winners == best, Promise.COUNTS, f"{account.winners} won, with totals of {finished}")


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


def _uncovered(span: Sequence[float], others: list[Span]) -> float:
    """How much of the span lies within none of the others."""
    total, reached = 0.0, span[0]
    for began, ended in sorted(others):
        began, ended = max(began, reached), min(ended, span[1])
        if ended > began:
            total, reached = total + ended - began, ended
    return span[1] - span[0] - total
