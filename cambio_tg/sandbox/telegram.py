"""The simulated Telegram as a whole: a request comes in, meets its faults, is logged and is answered."""

import asyncio
import contextlib
import time
from collections import Counter, deque
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, Self, TypeVar
from urllib.parse import unquote

import msgspec

from . import parameters
from .chats import Signal
from .errors import ApiError, ReplyLost, bad_request, too_many_requests
from .faults import RAW_CODES
from .flood import Flood, Limits
from .inline_mode import InlineMode
from .methods import Method, Methods
from .mini_apps import MiniApps
from .network import HttpPost
from .profile import Profile
from .shapes import Json, User
from .taps import Tap
from .webhook import Post, Webhook

TOKEN = "7000000001:AAsimulated-telegram_0123456789abcd"

T = TypeVar("T")


@dataclass(slots=True)
class Call:
    """One call to the Bot API. It is logged when it arrives, and has status 0 until it ends."""

    time: float
    method: str
    params: Json
    rode: bool = False
    status: int = 0
    error: str = ""
    ended: float | None = None


class Telegram(InlineMode, MiniApps):
    """`keep_calls` bounds `calls` to the latest so many. `totals` counts them all, by method and status."""

    def __init__(
        self,
        token: str = TOKEN,
        username: str = "CambioBot",
        seed: int = 0,
        limits: Limits | None = None,
        keep_calls: int | None = None,
        *,
        inline_mode: bool = False,
        main_app: str | None = None,
    ) -> None:
        bot_id, colon, _ = token.partition(":")
        if not colon or not bot_id.isdecimal():
            raise ValueError("A token is the bot's number, a colon and a secret")
        bot = User(int(bot_id), True, username.removesuffix("Bot"), username=username)
        super().__init__(bot, token, seed)
        self.inline_mode, self.main_app = inline_mode, main_app
        self._revoked = False
        self.calls: deque[Call] = deque(maxlen=keep_calls)
        self.totals: Counter[tuple[str, int]] = Counter()
        self.call_ended: Signal[Call] = Signal()
        self.flood = Flood(limits or Limits())
        self.profile = Profile()
        self._http = HttpPost()
        # A replacement raises OSError for a connection that fails.
        self.post: Post = self._http
        self.webhook = Webhook(
            self.updates,
            self.faults,
            seed,
            post=lambda url, headers, body: self.post(url, headers, body),
            ride=self._ride,
            spawn=self._spawn,
        )
        self._methods = Methods(self, self.flood, self.webhook, self.profile).by_name
        self._names = {name.lower(): name for name in self._methods}
        self._tasks: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the calls and deliveries that are under way."""
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        await self._http.close()

    def revoke_token(self) -> None:
        """Every call gets 401, even a poll under way. Whether updates still come is unknown: here they do."""
        self._revoked = True
        self.updates.end_poll(ApiError(401, "Unauthorized"))

    def restore_token(self) -> None:
        """As if the bot had been given its new token."""
        self._revoked = False

    async def request(self, path: str, content_type: str, body: bytes) -> tuple[int, bytes]:
        """Answers `/bot<token>/<method>`. Raises `ReplyLost` where the connection would break."""
        path, _, query = path.partition("?")
        bot, _, name = unquote(path).removeprefix("/").partition("/")
        if not bot.startswith("bot") or ":" not in bot:
            return _refusal(ApiError(404, "Not Found"))
        if bot != f"bot{self.token}":
            return _refusal(ApiError(401, "Unauthorized"))
        call = self._log(name, {})
        try:
            call.params = parameters.decode(query, content_type, body)
        except ApiError as error:
            return self._end(call, error)
        # Telegram goes on with a call whose caller has gone.
        reply = await asyncio.shield(self._spawn(self._perform(call)))
        if (late := self.faults.strikes("lose_reply", call.method, self.chat_id_of(call.params))) is not None:
            await asyncio.sleep(late)
            raise ReplyLost("Connection reset by peer")
        return reply

    async def deliver(self, update: Tap | Json | bytes) -> int:
        """Posts an update to the webhook now, once, past every queue. Gives the status, or 0 for none."""
        if not self.webhook.url:
            raise ValueError("The bot has set no webhook to deliver to")
        if isinstance(update, dict):
            update = msgspec.json.encode(update)
        delivery = await self.webhook.deliver(update.body if isinstance(update, Tap) else update)
        await asyncio.sleep(0)  # Lets a method that rode in the response take effect.
        return delivery.status

    async def delivered(self) -> None:
        """Waits until the bot has taken every queued update."""
        await self.updates.taken()
        await asyncio.sleep(0)

    def _webhook_url(self) -> str:
        return self.webhook.url

    def _spawn(self, work: Coroutine[Any, None, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _ride(self, response: bytes) -> None:
        with contextlib.suppress(ApiError):
            params = parameters.decode("", "application/json", response)
            if name := str(params.pop("method", "")):
                tap = self.open_taps.get(str(params.get("callback_query_id")))
                chat_id = tap.message.chat.id if tap else self.chat_id_of(params)
                if self.faults.strikes("lose_riding", name, chat_id) is None:
                    self._spawn(self._perform(self._log(name, params, rode=True)))

    def _log(self, name: str, params: Json, rode: bool = False) -> Call:
        call = Call(time.time(), self._names.get(name.lower(), name), params, rode)
        self.calls.append(call)
        return call

    async def _perform(self, call: Call) -> tuple[int, bytes]:
        try:
            if self._revoked:
                raise ApiError(401, "Unauthorized")
            if not (method := self._methods.get(call.method)):
                raise ApiError(404, "Not Found")
            hang = None if call.rode else await self._travel(method, call)
            result = await self._run(method, call, hang)
        except ApiError as error:
            return self._end(call, error)
        return self._end(call, result)

    async def _travel(self, method: Method, call: Call) -> float | None:
        """Raises the fault that strikes the call on its way, or gives the seconds for which it will hang."""
        faults, chat_id = self.faults, self.chat_id_of(call.params)
        if faults.latency:
            await asyncio.sleep(faults.latency)
        if faults.strikes("502", call.method, chat_id) is not None:
            raise ApiError(502, "Bad Gateway")
        if (pause := faults.strikes("429", call.method, chat_id, at_random=method.writes)) is not None:
            if method.writes and isinstance(chat_id, int):
                self.flood.pause(chat_id, pause)
            raise too_many_requests(pause)
        for code in RAW_CODES if chat_id is not None else ():
            if faults.strikes(code, call.method, chat_id) is not None:
                raise bad_request(code)
        return faults.strikes("hang", call.method, chat_id)

    async def _run(self, method: Method, call: Call, hang: float | None) -> object:
        checked = parameters.check(call.params, method.shape)
        chat_id = self.chat_id_of(call.params) if method.writes else None
        async with self.flood.turn(chat_id) if isinstance(chat_id, int) else contextlib.nullcontext():
            if hang:
                await asyncio.sleep(hang)
            return await method.run(checked)

    def _end(self, call: Call, outcome: object) -> tuple[int, bytes]:
        error = outcome if isinstance(outcome, ApiError) else None
        call.status, call.error = (error.status, error.description) if error else (200, "")
        call.ended = time.time()
        self.totals[call.method, call.status] += 1
        self.call_ended.emit(call)
        return _refusal(error) if error else (200, msgspec.json.encode({"ok": True, "result": outcome}))


def _refusal(error: ApiError) -> tuple[int, bytes]:
    reply: Json = {"ok": False, "error_code": error.status, "description": error.description}
    if error.parameters:
        reply["parameters"] = error.parameters
    return error.status, msgspec.json.encode(reply)
