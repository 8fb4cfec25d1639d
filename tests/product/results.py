"""The rules of results (docs/rules.md, 20 to 27), reckoned apart from the bot's own code for them.

It takes from the bot only who is seated, 💤 or gone after each commit, and the scores of a counted deal.
From those, and from what people tapped, it works out what the stats must say.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cambio_tg.chat.buttons import Verb
from cambio_tg.game import Phase, scores
from cambio_tg.match.changes import Ended
from cambio_tg.match.state import Stage
from cambio_tg.store.format import CHAT

_FAIR_WAIT = 600


@dataclass
class Player:
    """Someone who has been dealt in. `user` is 0 for a computer."""

    user: int
    total: int
    deals: int = 0
    left: bool = False
    removed: bool = False
    forgotten: bool = False
    awake_in: int = (
        0  # the latest deal in which they were seen awake, or after which they were ready for another
    )
    awake_at_count: int = 0  # the latest deal at whose count they were


@dataclass
class Sheet:
    """One match."""

    clock: int
    players: dict[int, Player] = field(default_factory=dict)  # by badge
    counted: int = 0
    missed: int = 0  # what the counted deals cost someone who missed them all
    counts: bool = False
    breaks: set = field(default_factory=set)

    @property
    def people(self):
        return [each for each in self.players.values() if each.user]


class Scorekeeper:
    """Where the rules leave a choice, it allows both: `_least` and `_most` bound each person's figures."""

    def __init__(self, world):
        self.world, self.seen = world, Counter()
        self._sheets, self._at, self._tapped = {}, {}, defaultdict(set)
        self._least, self._most = Counter(), Counter()
        self._erased, self._admin_chose, self._ratings, self._rated = set(), False, {}, set()
        world.committed.subscribe(lambda commit: self._follow(*commit))
        world.tapping.subscribe(self._note_tap)

    def _note_tap(self, tap):
        self._tapped[tap.verb, tap.match, tap.argument if tap.verb == Verb.REMOVE else ""].add(tap.user.id)
        admin = tap.user is self.world.admin
        self._admin_chose |= admin and tap.verb == Verb.CHOOSE
        if tap.verb == Verb.FORGET:
            self._erased.add(tap.user.id)
        elif admin and tap.verb in (Verb.CLOSE_SEASON, Verb.STRIKE):
            self._erased |= {user.id for user in self.world.people}

    def _follow(self, table, changes):
        match, place = table.match, (table.id.within, table.id.private and table.id.chat)
        before, self._at[place] = self._at.get(place), match.id
        # A match that an error has paused keeps its sheet, for when it plays on.
        if before != match.id and table.chat.notice is None and (sheet := self._sheets.pop(before, None)):
            stage = next((each.stage for each in changes if isinstance(each, Ended)), Stage.STOPPED)
            self._close(before, sheet, stage, private=table.id.private)
        if match.running and match.lesson_step is None:
            self._sheets.setdefault(match.id, Sheet(match.house.turn_seconds))
        if sheet := self._sheets.get(match.id):
            self._update(match, sheet)
            if not match.running:
                self._close(match.id, self._sheets.pop(match.id), match.stage, private=table.id.private)

    def _update(self, match, sheet):
        for seat in match.seats:
            if seat.badge in match.order:
                sheet.players.setdefault(seat.badge, Player(seat.user, sheet.missed))
            if player := sheet.players.get(seat.badge):
                if seat.removed and not player.removed and player.user:
                    self._check_removal(match.id, sheet, seat.badge)
                player.left, player.removed, player.forgotten = (
                    seat.left,
                    seat.removed,
                    seat.user != player.user,
                )
                in_time = seat.badge in match.order or match.stage is Stage.COUNT
                if in_time and not (seat.asleep or seat.left):
                    player.awake_in = match.deal_number
        assert sheet.players.keys() <= {seat.badge for seat in match.seats}, "a player's seat has vanished"
        if deal := match.deal:
            sheet.counts |= deal.turns_played >= len(deal.hands) or deal.phase is Phase.COUNTED
            if deal.phase is Phase.COUNTED and sheet.counted < match.deal_number:
                self._count(match, sheet)
        if match.running:
            self._check_time(match, sheet)

    def _count(self, match, sheet):
        scored = dict(zip(match.order, (score.total for score in scores(match.deal)), strict=True))
        house, sheet.counted = match.house, match.deal_number
        sheet.missed += max(scored.values())
        for badge, player in sheet.players.items():
            seat = match.seat_with(badge)
            player.total += scored.get(badge, max(scored.values()))
            if badge in scored:
                player.deals += 1
                player.total //= 2 if house.halves and player.total == house.target else 1
                player.awake_at_count = player.awake_at_count if seat.asleep or seat.left else sheet.counted
            assert seat.total == player.total, f"{seat.name} has {seat.total}, not {player.total}"
        reached = house.target and any(sheet.players[badge].total >= house.target for badge in scored)
        if reached or sheet.counted >= house.deals:
            assert match.stage is Stage.OVER, "the match goes on after its last deal"
        elif (
            sum(not each.left and each.total < (house.target or 10**9) for each in sheet.players.values()) > 1
        ):
            assert match.stage is Stage.COUNT, "the match ended before its last deal"
        self.seen["counts"] += 1
        self.seen["empty hands"] += any(not hand.cards for hand in match.deal.hands)
        self.seen["only empty hands"] += not any(hand.cards for hand in match.deal.hands)
        self.seen["ties"] += len(set(scored.values())) < len(scored)

    def _check_removal(self, id, sheet, badge):
        world, target = self.world, sheet.players[badge]
        voters = self._tapped[Verb.REMOVE, id, f"{badge}-{target.user}"]
        others = {each.user for each in sheet.people if each is not target and not each.left}
        by_admin = world.admin.id in voters or target.user in world.thrown_out
        assert by_admin or (len(others) > 1 and others <= voters), "a player was removed without the right"
        self.seen["removals"] += 1

    def _check_time(self, match, sheet):
        began, now = (seconds or _FAIR_WAIT for seconds in (sheet.clock, match.house.turn_seconds))
        if self._admin_chose or sum(not each.left for each in sheet.people) < 2:
            sheet.clock = match.house.turn_seconds
        else:
            assert min(began, _FAIR_WAIT) <= now <= max(began, _FAIR_WAIT), (
                f"a clock of {began} s is now {now} s"
            )
        if pause := match.on_break:
            assert pause.by in sheet.players, "a bystander has called a break"
            # A break at a count may be put down to the deal before it or the one after.
            sheet.breaks.add((pause.by, pause.since))
            assert sum(by == pause.by for by, _ in sheet.breaks) <= match.deal_number, "one break too many"
            self.seen["breaks"] += 1

    def _close(self, id, sheet, stage, *, private):
        self.seen[stage.value] += 1
        staying = [each for each in sheet.people if not each.left]
        if stage is Stage.STOPPED or not sheet.counts:
            nothing_to_record = not sheet.counted and len(staying) > 1 and not self._tapped[Verb.STOP, id, ""]
            excused = not sheet.counts or private or nothing_to_record or self._may_be_erased(id, sheet)
            assert excused or len(self._placed(sheet)) < 2, "a match that counted has left no record"
            # A call counts as a turn, and this reckoning does not see calls.
            for each in sheet.people if stage is not Stage.STOPPED else ():
                self._most[each.user, "matches"] += 1
                self._most[each.user, "wins"] += 1
                self._rated.add(each.user)
            return
        placed = self._placed(sheet)
        if len(placed) < 2:
            return
        surely = [each for each in placed if not each.left and each.awake_at_count == sheet.counted > 0]
        perhaps = [each for each in placed if not each.left and each.awake_in >= sheet.counted]
        self.seen["results"] += 1
        for each in (each for each in placed if each.user and not each.forgotten):
            self._least[each.user, "matches"] += 1
            self._most[each.user, "matches"] += 1
            self._rated.add(each.user)
            best = each in surely and all(each.total <= other.total for other in perhaps)
            beaten = any(other.total < each.total or each.left for other in surely)
            self._least[each.user, "wins"] += best
            self._most[each.user, "wins"] += not beaten and (each in perhaps or (each.left and not surely))

    def _placed(self, sheet):
        """With one person left, even a deal that was never counted is a result."""
        walkover = sum(not each.left for each in sheet.people) < 2
        kept = (each for each in sheet.players.values() if not each.removed)
        return [each for each in kept if each.deals or (walkover and each.user)]

    def _may_be_erased(self, id, sheet):
        stoppers, admin = self._tapped[Verb.STOP, id, ""], self.world.admin.id
        if admin in stoppers and all(each.user != admin for each in sheet.people):
            return True
        if self.world.anonymous_stops and not sheet.counted:
            return True  # it is recorded on its counted deals, and has none
        return all(each.left or each.user in stoppers for each in sheet.people)

    async def check_the_stats(self):
        """Summed over every chat, each person has the matches and wins that are theirs, and no others."""
        redis, stored, ratings = self.world.club.redis, Counter(), defaultdict(list)
        for key in sorted(await redis.keys("*:chat:*")):
            chat = CHAT.decode(await redis.get(key))
            for user, stats in (*chat.stats.items(), *chat.practice.items()):
                stored.update({(user, "matches"): stats.matches, (user, "wins"): stats.wins})
                ratings[user] += [stats.rating] * bool(stats.rating)
        for user in self.world.people:
            for key in ((user.id, "matches"), (user.id, "wins")):
                least = 0 if user.id in self._erased else self._least[key]
                assert least <= stored[key] <= self._most[key], (
                    f"{user.name} has {stored[key]} {key[1]}, and should have {least} to {self._most[key]}"
                )
                self._least[key] = self._most[key] = stored[key]
            if user.id not in self._rated | self._erased:
                assert ratings[user.id] == self._ratings.get(user.id, []), f"{user.name}'s rating has moved"
        self._erased, self._rated, self._ratings = set(), set(), ratings
