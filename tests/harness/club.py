"""Real workers on one embedded Redis, against the simulated Telegram: no sockets, and virtual time."""

import asyncio
import logging
import random
from collections import defaultdict
from contextlib import asynccontextmanager
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

import fakeredis
import redis.exceptions

from cambio_tg.bot.api import Api, Transport
from cambio_tg.bot.updates import ALLOWED_UPDATES
from cambio_tg.bot.worker import Worker
from cambio_tg.chat.links import Links
from cambio_tg.game import cards
from cambio_tg.match.seats import Seat
from cambio_tg.sandbox import Telegram
from cambio_tg.store.store import Store, Unavailable

from .group import Group

NAMES = ("Anna", "Ben", "Cili", "Dani", "Eva", "Feri", "Gabi", "Hugo", "Ida", "Jani", "Kata", "Lili")

# Every hand holds a 5 in its first slot. Anna draws a 5, Ben an 8 and Cili a 10.
FIVES = "5c Qs Ad 10c | 5s 6d 7h 3c | 5h 9d 2c Kh | 6s | 5d 8c 10h 4h 6h 2d 3d 4d"


class Deck(random.Random):
    """Deals the cards of `stack` first: each hand in turn, the upcard, then the stock."""

    stack = ()
    by_lot = False

    def choice(self, among):
        """The last seat wins the dealer's lot, so that the first one starts."""
        return among[-1] if isinstance(among[-1], Seat) and not self.by_lot else super().choice(among)

    def shuffle(self, deck):
        super().shuffle(deck)
        if len(deck) % 54 == 0:
            for card in reversed(self.stack):
                deck.remove(card)
            deck += reversed(self.stack)


class Wire(Transport):
    def __init__(self, tg):
        super().__init__()
        self.tg, self.cut = tg, False

    async def exchange(self, url, body):
        if self.cut:
            raise ConnectionResetError
        return await self.tg.request(urlsplit(url).path, "application/json", body)


class Link(fakeredis.FakeAsyncRedis):
    """A connection that can be cut, or lose the replies to commands that took effect."""

    cut = False
    replies_to_lose = 0
    commands = 0

    def __init__(self, server):
        super().__init__(server=server, max_connections=10_000)
        link, pool = self, self.connection_pool

        class Faulty(pool.connection_class):
            async def send_packed_command(self, *args, **options):
                if link.cut:
                    raise redis.exceptions.ConnectionError
                link.commands += 1
                await super().send_packed_command(*args, **options)

            async def read_response(self, *args, **options):
                reply = await super().read_response(*args, **options)
                if link.replies_to_lose and isinstance(reply, bytes) and reply.startswith(b"committed"):
                    link.replies_to_lose -= 1
                    await self.disconnect()
                    raise redis.exceptions.ConnectionError
                return reply

        pool.connection_class = Faulty


class _Subscribers(WeakKeyDictionary):
    """fakeredis keeps them in a set, whose order differs from run to run."""

    def add(self, socket):
        self[socket] = None

    def discard(self, socket):
        self.pop(socket, None)

    remove = discard


class Club:
    def __init__(self, tg, seed, sends_per_second, store=Store):
        self.tg, self.deck, self.server = tg, Deck(seed), fakeredis.FakeServer()
        self.server.subscribers = defaultdict(_Subscribers)
        self.redis = Link(server=self.server)
        self.workers, self._store = [], store
        self._router, self._sends_per_second = random.Random(seed), sends_per_second
        self.links = Links(tg.bot.username)

    async def start_worker(self):
        wire, link = Wire(self.tg), Link(server=self.server)
        store = self._store(link, self.tg.bot.id, self._sends_per_second)
        worker = Worker(Api(self.tg.token, "http://telegram.test", wire), store, self.links, self.deck)
        worker.wire, worker.link, worker.store = wire, link, store
        await worker.start()
        self.workers.append(worker)
        return worker

    async def kill_workers(self, *which):
        """These, or all. As by `kill -9`: nothing that they do from now on reaches Redis or Telegram."""
        dead = which or self.workers
        self.workers = [worker for worker in self.workers if worker not in dead]
        for worker in dead:
            worker.wire.cut = worker.link.cut = True
        await asyncio.gather(*(worker.stop() for worker in dead))

    async def post(self, url, headers, body):
        if not self.workers:
            raise ConnectionRefusedError
        try:
            return 200, await self._router.choice(self.workers).handle(body) or b""
        except Unavailable:
            return 503, b""

    def stack(self, text):
        """For example `"As 2s 3s 4s | 5s 6s 7s 8s | 9s | 10s Js"`. The bars are only for the reader."""
        self.deck.stack = cards(text.replace("|", " "))

    async def people(self, count, *, language="en", dms=True):
        names = NAMES[:count] if isinstance(count, int) else count
        users = [self.tg.add_user(name, language) for name in names]
        for user in users if dms else ():
            self.tg.say(user, self.tg.private_chat(user), "/start")
        await asyncio.sleep(1)
        return users

    async def group(self, count=3, *, title="Friends", language="en", dms=True, **options):
        """A group with the bot in it. Its admin is a person of their own, who does not play."""
        users = count if isinstance(count, list) else await self.people(count, language=language, dms=dms)
        admin, onlooker = self.tg.add_user("Admin", language), self.tg.add_user("Onlooker", language)
        chat = self.tg.add_group(title, [*users, admin, onlooker], admins=[admin], **options)
        self.tg.add_bot(chat, by=admin)
        await asyncio.sleep(1)
        return Group(self, chat, users, admin, onlooker)

    async def playing(self, stack=FIVES, count=3, **options):
        """A group in which everyone has looked, and the first seat is to draw."""
        self.stack(stack)
        group = await self.group(count, **options)
        await group.start()
        return group

    async def alone(self, language="en"):
        (user,) = await self.people(1, language=language)
        return Group(self, self.tg.private_chat(user), [user], user, None)

    async def stored(self):
        return {key.decode(): await self.redis.get(key) for key in await self.redis.keys("*:*:*")}


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.records = []

    def emit(self, record):
        self.records.append(self.format(record))


@asynccontextmanager
async def club(workers=2, *, seed=1, limits=None, sends_per_second=None, errors_expected=False, store=Store):
    """At the end, the bot must have logged no error, and Telegram must have found no call malformed."""
    logged, logger = _Errors(), logging.getLogger("cambio_tg")
    logger.addHandler(logged)
    async with Telegram(seed=seed, limits=limits) as tg:
        made = Club(tg, seed, sends_per_second, store)
        tg.post, made.errors = made.post, logged.records
        for _ in range(workers):
            await made.start_worker()
        api = Api(tg.token, "http://telegram.test", Wire(tg))
        await api.call("setWebhook", {"url": "https://bot.test/telegram", "allowed_updates": ALLOWED_UPDATES})
        try:
            yield made
        finally:
            await made.kill_workers()
            logger.removeHandler(logged)
            assert errors_expected or not logged.records, "\n".join(logged.records)
    malformed = ("parse", "too long", "too_long", "button_", "too many")
    refused = [call.error for call in tg.calls if call.status == 400]
    assert [error for error in refused if any(words in error.lower() for words in malformed)] == []
