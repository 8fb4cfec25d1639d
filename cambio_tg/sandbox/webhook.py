"""Delivery by webhook: each queue one update at a time, the queues side by side."""

import asyncio
import contextlib
import random
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from http.client import responses
from typing import NamedTuple
from urllib.parse import urlsplit

from .chats import Signal
from .errors import bad_request, conflict
from .faults import Faults
from .network import RetryAfter
from .parameters import SetWebhook
from .shapes import Json
from .updates import Update, Updates

RESPONSE_WITHIN = 60
MAX_RETRY_AFTER = 3600
UNRESOLVED_FOR = 300

Post = Callable[[str, dict[str, str], bytes], Awaitable[tuple[int, bytes]]]
Spawn = Callable[[Coroutine[object, None, object]], object]


class Delivery(NamedTuple):
    status: int
    retry_after: int = 0

    @property
    def taken(self) -> bool:
        return 200 <= self.status < 300


class Webhook:
    """Counts in `failures` the deliveries that got no 2xx. The host names in `unresolved` have no address."""

    def __init__(
        self,
        updates: Updates,
        faults: Faults,
        seed: int,
        *,
        post: Post,
        ride: Callable[[bytes], None],
        spawn: Spawn,
    ) -> None:
        self.url = ""
        self.secret: str | None = None
        self.max_connections = 40
        self.failures = 0
        self.unresolved: set[str] = set()
        self._unresolved_until: dict[str, float] = {}
        self._updates, self._faults = updates, faults
        self._post, self._ride, self._spawn = post, ride, spawn
        self._random = random.Random(seed)
        self._last_error: Json = {}
        self._connections = asyncio.Semaphore(self.max_connections)
        self._queues: dict[tuple[str, int], deque[Update]] = {}
        self._moved: Signal[None] = Signal()
        updates.queued.subscribe(self._enqueue)

    def configure(self, wanted: SetWebhook) -> None:
        if wanted.url and not _is_url(wanted.url):
            raise bad_request("invalid webhook URL specified")
        if wanted.url and not self._resolves(urlsplit(wanted.url).hostname or ""):
            raise bad_request("bad webhook: Failed to resolve host: Name or service not known")
        if wanted.allowed_updates is not None:
            self._updates.allowed = wanted.allowed_updates
        if wanted.drop_pending_updates:
            self._updates.clear()
        settings = (wanted.url, wanted.secret_token, wanted.max_connections)
        if settings == (self.url, self.secret, self.max_connections):
            return
        if wanted.max_connections != self.max_connections:
            self._connections = asyncio.Semaphore(wanted.max_connections)
        self.url, self.secret, self.max_connections = settings
        self._last_error = {}
        self._moved.emit(None)
        if self.url:
            self._updates.end_poll(conflict("terminated by setWebhook request"))
            in_line = {update.id for queue in self._queues.values() for update in queue}
            for update in self._updates.due():
                if update.id not in in_line:
                    self._enqueue(update)

    def _resolves(self, host: str) -> bool:
        """A failure is remembered, so a name that has got its address meanwhile still fails."""
        now = asyncio.get_running_loop().time()
        if now < self._unresolved_until.get(host, now):
            return False
        if host in self.unresolved:
            self._unresolved_until[host] = now + UNRESOLVED_FOR
        return host not in self.unresolved

    def info(self) -> Json:
        info: Json = {
            "url": self.url,
            "has_custom_certificate": False,
            "pending_update_count": len(self._updates.due()),
        }
        if self.url:
            info |= {"max_connections": self.max_connections} | self._last_error
        if self._updates.allowed:
            info["allowed_updates"] = self._updates.allowed
        return info

    async def deliver(self, body: bytes) -> Delivery:
        """Posts one update once. The status is 0 if no response came."""
        headers = {"Content-Type": "application/json"}
        if self.secret:
            headers["X-Telegram-Bot-Api-Secret-Token"] = self.secret
        try:
            async with self._connections, asyncio.timeout(RESPONSE_WITHIN):
                response = await self._post(self.url, headers, body)
        except TimeoutError:
            return self._failed(0, "Read timeout expired")
        except OSError as error:
            return self._failed(0, str(error) or "Connection refused")
        except asyncio.CancelledError:
            # Unless it is this task that is cancelled, a test has killed a worker in this process.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            return self._failed(0, "Connection reset by peer")
        except Exception as error:
            # Only a bot in this process can raise here. Its bug must be seen, and must not end the queue.
            context = {"message": "The webhook raised", "exception": error}
            asyncio.get_running_loop().call_exception_handler(context)
            response = 500, b""
        status, answer = response
        if not 200 <= status < 300:
            pause = min(response.seconds, MAX_RETRY_AFTER) if isinstance(response, RetryAfter) else 0
            reason = f"Wrong response from the webhook: {status} {responses.get(status, '')}"
            return self._failed(status, reason, pause)
        if answer.startswith(b"{"):
            self._ride(answer)
        return Delivery(status)

    def _failed(self, status: int, reason: str, retry_after: int = 0) -> Delivery:
        self.failures += 1
        self._last_error = {"last_error_date": int(time.time()), "last_error_message": reason}
        return Delivery(status, retry_after)

    def _enqueue(self, update: Update) -> None:
        if not self.url:
            return
        if update.queue not in self._queues:
            self._queues[update.queue] = deque()
            self._spawn(self._drain(update.queue))
        self._queues[update.queue].append(update)

    async def _drain(self, key: tuple[str, int]) -> None:
        queue = self._queues[key]
        try:
            while queue and self.url:
                await self._insist(queue[0])
                if queue[0].id not in self._updates.pending:
                    queue.popleft()
        finally:
            del self._queues[key]

    async def _insist(self, update: Update) -> None:
        """Tries again at once, then after 2, 4, 8 … s or as told, until the update is taken or expires."""
        if (late := self._faults.strikes("delay", update.kind, update.chat_id)) is not None:
            await asyncio.sleep(late)
        if (late := self._faults.strikes("repeat", update.kind, update.chat_id)) is not None:
            self._spawn(self._attempt(update, late))
        backoff = 0.0
        while self.url and self._updates.is_due(update):
            delivery = await self._attempt(update)
            if delivery.taken:
                self._updates.discard(update)
                return
            if pause := delivery.retry_after or backoff:
                with contextlib.suppress(TimeoutError):
                    left = update.expires - asyncio.get_running_loop().time()
                    async with asyncio.timeout(min(pause, left)):
                        await self._moved.next()
            if not (delivery.retry_after and backoff):
                backoff = min(max(2, backoff * 2), self._random.uniform(60, 120))

    async def _attempt(self, update: Update, late: float = 0) -> Delivery:
        if delay := late + self._faults.travel_time():
            await asyncio.sleep(delay)
        return await self.deliver(update.body) if self.url else Delivery(0)


def _is_url(url: str) -> bool:
    """Plain http passes, as it does on a Bot API server of one's own."""
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
