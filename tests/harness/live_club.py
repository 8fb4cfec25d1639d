"""The club, with a public URL: each of its workers also serves the live table."""

import asyncio
import random
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import msgspec

from cambio_tg.chat.links import Links
from cambio_tg.live.app import LiveApp

from .club import club
from .phones import Phone, in_process, start_parameter


class LiveClub:
    """Has all that a `Club` has."""

    def __init__(self, plain, stack, seed):
        self.plain, self._stack, self._router = plain, stack, random.Random(seed)

    def __getattr__(self, name):
        return getattr(self.plain, name)

    async def start_worker(self):
        worker = await self.plain.start_worker()
        worker.live = LiveApp(worker.service, self.links, self.tg.token, worker.members)
        worker.live_tasks = {asyncio.create_task(worker.live.feed.run())}
        return worker

    async def kill_workers(self, *which):
        dead = which or self.workers
        tasks = [task for worker in dead for task in worker.live_tasks]
        for worker in dead:
            worker.link.cut = True
        for task in tasks:
            task.cancel()
        await self.plain.kill_workers(*dead)
        await asyncio.gather(*tasks, return_exceptions=True)

    def app(self, index=None):
        """What serves a socket on that worker, or on any. Its sockets die with it."""
        if not self.workers:
            raise ConnectionRefusedError
        worker = (
            self._router.choice(self.workers) if index is None else self.workers[index % len(self.workers)]
        )

        async def serve(wire, **options):
            worker.live_tasks.add(asyncio.current_task())
            await worker.live.serve(wire, **options)

        return serve

    def connect(self, worker=None, delay=0):
        return in_process(partial(self.app, worker), delay)

    async def phone(self, user, group, *, worker=None, delay=0, launch=None, start=None, **options):
        """Opens the live table from the group's latest message that leads there. It closes with the club."""
        start = self.start_of(group) if start is None else start
        launch = self.tg.launch_data(user, start_param=start) if launch is None else launch
        phone = Phone(self.connect(worker, delay), launch, start, **options)
        await self._stack.enter_async_context(phone)
        await asyncio.sleep(12 * delay + 0.01)  # for its first pings, and its presence
        return phone

    async def phones(self, group, users=None, **options):
        """One for each player, spread over the workers."""
        users = group.users if users is None else users
        return [await self.phone(user, group, worker=index, **options) for index, user in enumerate(users)]

    async def look_back(self, launch, about):
        """What a page is told when it asks for a review, or for a chat's records."""
        question = msgspec.json.encode({"launch": launch, "about": about})
        answer = await self._router.choice(self.workers).live.looking_back.answer(question)
        return msgspec.json.decode(msgspec.json.encode(answer))

    def start_of(self, group):
        for post in reversed(group.posts):
            try:
                return start_parameter(post)
            except LookupError:
                continue
        raise LookupError("No message leads to the live table")


@asynccontextmanager
async def live_club(workers=2, *, seed=1, main_app=True, **options):
    """Without `main_app`, the step in BotFather has not been taken."""
    async with club(0, seed=seed, **options) as plain, AsyncExitStack() as stack:
        tg = plain.tg
        tg.main_app = "/app" if main_app else None
        plain.links = Links(tg.bot.username, "https://bot.test/app", tg.token.encode(), main_app)
        here = LiveClub(plain, stack, seed)
        stack.push_async_callback(here.kill_workers)
        for _ in range(workers):
            await here.start_worker()
        yield here
