"""The whole product, and all that people can do to it: in a group, on an inline message, alone and live.

Everything goes through the simulated Telegram or a live socket. People here know every card, so that they
can slap at will, and they find a button by its verb, so that they can play in any language.
"""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from cambio_tg.chat.buttons import Verb
from cambio_tg.game import Phase, rank
from cambio_tg.match.state import Stage
from cambio_tg.sandbox.chats import Signal
from cambio_tg.table_id import TableId
from cambio_tg.words.marks import BADGES
from tests.harness.live_club import live_club
from tests.harness.phones import Phone
from tests.harness.virtual_time import leap

VENUES = ("supergroup", "group", "forum", "inline")
NAMES = ("Anna", "Benedek", "Cili", "Dario", "Edit")  # the last is the group's admin
# A little over the second within which the same button counts as a bounce.
BEAT = 1.1
DAY = 86_400
_LIVE_ACTS = {
    Verb.JOIN: "join",
    Verb.LEAVE: "leave",
    Verb.DEAL: "deal",
    Verb.LOOK: "look",
    Verb.DRAW: "draw",
    Verb.USE: "use",
    Verb.DISCARD: "discard",
    Verb.CALL: "call",
    Verb.BREAK: "break",
    Verb.END_BREAK: "resume",
    Verb.REMATCH: "rematch",
    Verb.NEW_TABLE: "new_table",
    Verb.SKIP: "skip",
}


class TwinDeck(Random):
    """Deals everyone the same four ranks, with their twins next in the stock, so hands empty and tie."""

    twins = True
    players = 2

    def shuffle(self, deck):
        super().shuffle(deck)
        if not self.twins or len(deck) < 52 or not isinstance(deck[0], str):
            return
        ranks = self.sample(sorted({rank(card) for card in deck} - {"Joker"}), 4)
        top = []
        for wanted in [*ranks * self.players, None, *sorted(ranks * 2)]:
            fitting = [card for card in deck if (rank(card) == wanted if wanted else rank(card) not in ranks)]
            top.append(deck.pop(deck.index(fitting[0])) if fitting else deck.pop())
        deck += reversed(top)


@dataclass(eq=False)
class Place:
    """Where a table can be: a chat, a topic, or the inline `message`."""

    chat: object
    topic: int | None = None
    message: object = None
    slapped: str = ""  # the last race in which its people slapped

    @property
    def id(self):
        if self.message:
            return TableId.of_inline(self.message.inline_id, self.chat.instance)
        return TableId(self.chat.id, self.topic or 0)

    @property
    def posts(self):
        """The bot's messages that have buttons, the latest first."""
        if self.message:
            return [self.chat.message(self.message.id)]
        return [each for each in reversed(self.chat.messages) if each.keyboard and each.topic == self.topic]


class Tapped(NamedTuple):
    user: object
    verb: str
    match: str
    argument: str


class World:
    """`tables` has each table as it was last committed. The signals are for whoever checks the play."""

    def __init__(self, seed):
        self.rng, self.deck, self.seed = Random(seed), TwinDeck(seed), seed
        self.deck.twins = self.rng.random() < 0.8
        self.tables, self.phones, self.old_buttons, self.thrown_out = {}, {}, [], set()
        self.committed, self.tapping, self.answered, self.acted = Signal(), Signal(), Signal(), Signal()
        self.anonymous_stops, self.paused = 0, {}
        self._stack = AsyncExitStack()

    async def open(self, venue):
        self.club = await self._stack.enter_async_context(live_club(0, seed=self.seed))
        self.club.plain.deck, self.tg = self.deck, self.club.tg
        for _ in range(self.rng.choice((1, 2))):
            await self._start_worker()
        self.people = [self.tg.add_user(name, "en") for name in NAMES]
        self.admin = self.people[-1]
        for user in self.people[1:]:  # Anna has never opened her DMs
            self.tg.say(user, self.tg.private_chat(user), "/start")
        kind = "group" if venue == "group" else "supergroup"
        self.group = self.tg.add_group(
            "Friends", self.people, admins=[self.admin], kind=kind, forum=venue == "forum"
        )
        if venue == "inline":
            self.tg.inline_mode = True
            (result,) = await self.tg.ask_inline(self.people[0], self.group)
            self.places = [Place(self.group, message=self.tg.post_result(self.people[0], self.group, result))]
        else:
            self.tg.add_bot(self.group, by=self.admin)
            topics = [self.tg.add_topic(self.group) for _ in range(2)] if venue == "forum" else [None]
            self.places = [Place(self.group, topic) for topic in topics]
        self.place = self.places[0]
        self.own = {user.id: Place(self.tg.private_chat(user)) for user in self.people}
        await asyncio.sleep(1)

    async def close(self):
        await self.close_phones()
        await self._stack.aclose()

    async def _start_worker(self):
        worker = await self.club.start_worker()
        worker.service.listeners.insert(0, self._hear)

    def _hear(self, saved, _):
        changes = {}
        for each in saved:
            changes.setdefault(each.table.id, (each.table, []))[1].extend(each.changes)
        for table, its_changes in changes.values():
            known = self.tables.get(str(table.id))
            overtaken = (
                known and known.match.id == table.match.id and known.match.version > table.match.version
            )
            if table.exists and not overtaken:
                self.tables[str(table.id)] = table
                self.deck.players = len(table.match.present)
                # A check that failed here would count as the bot's own error, and pause the table.
                asyncio.get_running_loop().call_soon(self.committed.emit, (table, its_changes))

    @property
    def now(self):
        return self.club.workers[0].store.now()

    def match(self, place):
        table = self.tables.get(str(place.id))
        return table and table.match

    def person(self, seat):
        return self.tg.users.get(seat.user)

    def seated(self, place):
        match = self.match(place)
        return [self.person(seat) for seat in match.present if seat.user] if match else []

    async def pause(self, seconds=BEAT):
        await asyncio.sleep(seconds)
        self.acted.emit(None)

    # In a chat.

    async def say(self, user, place, text, **options):
        if place.chat.has(user) and not place.message:
            self.tg.say(user, place.chat, text, place.topic, **options)
            await self.pause(4)

    def press(self, user, message, data):
        _, _, match, _, _, argument = (*data.split(":"), "", "", "", "", "")[:6]
        self.tapping.emit(Tapped(user, data[1], match, argument))
        self.old_buttons.append((message, data))
        return self.tg.tap(user, message, data=data)

    async def tap(self, user, message, data):
        """Someone who has left the group cannot see its buttons."""
        if not message.chat.has(user) or message.chat.upgraded_to:
            return
        tap = self.press(user, message, data)
        assert await tap.answered(), f"{tap} got no answer"
        self.answered.emit(tap)
        await self.pause()

    async def tap_first(self, user, place, wanted):
        """Tap the first button that is `wanted`, on the latest message that has one."""
        for post in place.posts[:3]:
            for button in post.buttons:
                if button.data and wanted(button):
                    return await self.tap(user, post, button.data)
        return await self.pause()

    async def command(self, user, place, text, choice):
        """Send a command, and if it brings buttons, tap the one with this number, or any."""
        before = place.chat.last_id
        await self.say(user, place, text)
        if (posts := place.posts) and posts[0].id > before:
            await self.tap_any(user, posts[0], choice)

    async def tap_any(self, user, message, number=None):
        if buttons := [button for button in message.buttons if button.data]:
            button = self.rng.choice(buttons) if number is None else buttons[number % len(buttons)]
            await self.tap(user, message, button.data)

    # At the live table.

    def phone(self, user, place):
        phone = self.phones.get((user.id, place))
        return phone if phone and phone.refusal is None and phone.view else None

    async def open_phone(self, user, place):
        await self.close_phone(user, place)
        start = self.club.links.live(place.id).partition("startapp=")[2].partition("&")[0]
        phone = Phone(self.club.connect(), self.tg.launch_data(user, start_param=start), start, keep=False)
        async with asyncio.timeout(30):
            self.phones[user.id, place] = await phone.__aenter__()
        await self.pause(0.1)

    async def close_phone(self, user, place):
        if phone := self.phones.pop((user.id, place), None):
            await phone.__aexit__()

    async def close_phones(self):
        while self.phones:
            await self.phones.popitem()[1].__aexit__()

    async def move(self, phone, act, **fields):
        move = asyncio.ensure_future(phone.move(act, **fields))
        for _ in range(30):
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(move), 1)
            if move.done() or phone.refusal:
                move.cancel()
                return await self.pause(0.4)
        move.cancel()
        raise AssertionError(f"{act} got no answer at the live table")

    # In whichever of the two the person is.

    async def do(self, user, place, verb):
        if (phone := self.phone(user, place)) and verb in _LIVE_ACTS:
            return await self.move(phone, _LIVE_ACTS[verb])
        for _ in range(2 if verb in (Verb.CALL, Verb.LEAVE) else 1):  # the second tap confirms
            await self.tap_first(user, place, lambda button: button.data[1] == verb)
        return None

    async def touch(self, user, place, act, badge, slot):
        """Tap a card. In the chat, what that means follows from the turn."""
        if phone := self.phone(user, place):
            return await self.move(phone, act, place=(badge, slot))
        return await self.tap_first(user, place, lambda button: button.label == f"{BADGES[badge]}{slot + 1}")

    # Playing.

    async def start_match(self, place, users, computers, house):
        def choose(tables):
            tables.chat(place.id.chat).house = house

        await self.club.workers[0].service.transact(place.id.chat, choose)
        if place.message:
            await self.do(users[0], place, Verb.NEW_TABLE if self.match(place) else Verb.JOIN)
            await self.do(users[0], place, Verb.REMATCH)
        await self.say(users[0], place, "/cambio")
        for user in users[1:]:
            await self.do(user, place, Verb.JOIN)
        for _ in range(computers):
            await self.do(users[0], place, Verb.ADD_COMPUTER)
        await self.pause(2)
        await self.do(users[0], place, Verb.DEAL)
        await self.pause(3)

    async def play(self, place, *, slapping=False, calling=False):
        """Whoever the table waits for does something sensible. Those who are 💤 stay so."""
        match = self.match(place)
        if not (match and match.running):
            return None
        awake = [seat for seat in match.seats if seat.attentive and seat.user]
        if match.on_break and awake:
            return await self.do(self.person(awake[0]), place, Verb.END_BREAK)
        if match.lesson_step is not None and awake:
            return await self._follow_lesson(self.person(awake[0]), place)
        if match.stage is Stage.COUNT or match.deal.phase is Phase.OPENING:
            verb = Verb.DEAL if match.stage is Stage.COUNT else Verb.LOOK
            for seat in match.unready:
                await self.do(self.person(seat), place, verb)
            return await self.pause(2)
        if slapping and await self.slap(place):
            return None
        if match.mover is None or (seat := match.seat_at(match.mover)) not in awake:
            return await self.pause(3)
        return await self._take_turn(self.person(seat), place, match, slapping, calling)

    async def _take_turn(self, user, place, match, slapping, calling):
        deal, rng = match.deal, self.rng
        own = [each for each in self.cards(match) if each[0] == match.order[match.mover]]
        if deal.giver is not None:
            return await self.touch(user, place, "give", *rng.choice(own)[:2])
        if deal.phase is Phase.DRAW:
            if calling and deal.caller is None:
                await self.do(user, place, Verb.CALL)
            await self.pause(3)
            return await self.do(user, place, Verb.DRAW)
        if deal.phase is Phase.POWER and self.cards(match) and rng.random() < 0.8:
            return await self.touch(user, place, "pick", *rng.choice(self.cards(match))[:2])
        keeps = deal.phase is Phase.HOLD and not (slapping or calling) and rng.random() < 0.6
        if own and (deal.must_swap or (keeps and rng.random() < 0.5)):
            return await self.touch(user, place, "swap", *rng.choice(own)[:2])
        await self.do(user, place, Verb.USE if keeps else Verb.DISCARD)
        return await self.pause(1)

    async def _follow_lesson(self, user, place):
        if not self.phone(user, place):
            await self.open_phone(user, place)
        phone = self.phone(user, place)
        step = (phone and phone.view["lesson"]) or {}
        if not step.get("act"):
            return await self.pause(3)
        aims = (phone.view["tap"] or {}).get("targets")
        return await self.move(phone, step["act"], place=aims[0] if aims else None)

    async def slap(self, place):
        """Those who are awake and hold the pile's rank slap at once. False if there are none."""
        match = self.match(place)
        if not (match and match.stage is Stage.DEAL and match.deal.slaps_open):
            return False
        if match.race is None or match.race.token == place.slapped:
            return False
        place.slapped, top = match.race.token, rank(match.deal.pile[-1])
        twins = {badge: slot for badge, slot, card in self.cards(match) if rank(card) == top}
        seats = [seat for seat in match.seats if seat.attentive and seat.user and seat.badge in twins]
        await asyncio.sleep(1)
        await asyncio.gather(
            *(self.touch(self.person(each), place, "slap", each.badge, twins[each.badge]) for each in seats)
        )
        return bool(seats)

    def cards(self, match):
        """The badge, slot and card of each card in the hands."""
        hands = zip(match.order, match.deal.hands, strict=True) if match and match.deal else ()
        return [(badge, slot, card) for badge, hand in hands for slot, card in enumerate(hand.slots) if card]

    # Around the table.

    async def wait(self, seconds):
        """Nobody keeps a page open for long. Days pass in leaps, since a worker sweeps every few seconds."""
        if seconds > 100:
            await self.close_phones()
        while seconds > 2_000:
            leap(step := min(seconds - 1_000, DAY / 4))
            await asyncio.sleep(10)
            seconds -= step
        await asyncio.sleep(seconds)
        stored = {key.decode().partition(":table:")[2] for key in await self.club.redis.keys("*:table:*")}
        self.tables = {name: table for name, table in self.tables.items() if name in stored}
        await self.pause(0)

    async def happen(self, event, *arguments):
        event(*arguments)
        await self.pause()

    async def restart_a_worker(self):
        await self.club.kill_workers(self.club.workers[0])
        await self._start_worker()
        await self.pause(5)

    async def pause_for_an_error(self, place):
        """As the bot does when it meets a bug. That one line in the log is expected."""
        logged = len(self.club.errors)
        await self.club.workers[0].service.pause(place.id, ZeroDivisionError())
        self.club.errors[logged:] = [
            each for each in self.club.errors[logged:] if "ZeroDivisionError" not in each
        ]
        await self.pause(3)

    async def upgrade_group(self):
        if self.group.kind == "group":
            await self.close_phones()
            self.tables.pop(str(self.places[0].id), None)
            self.group = self.places[0].chat = self.tg.upgrade(self.group)
            await self.pause(3)
