"""Flood limits: how many messages a bot may send, and what happens to one more."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass, field

from .chats import Chat
from .errors import too_many_requests

# Timers and sums of floats are inexact, and a shorter wait than this is their noise.
_INSTANT = 1e-4


@dataclass(frozen=True)
class Limits:
    """None lifts a limit. Where Telegram's way is unknown, the default is the harsher one."""

    group_per_minute: int | None = 20
    chat_per_second: float | None = 1
    chat_burst: int = 4
    bot_per_second: int | None = 30
    deletes_count: bool = True
    silent_wait: float = 8
    broadcasts_only: bool = False  # `bot_per_second` counts new messages, and no edits or deletes.

    @classmethod
    def lifted(cls) -> "Limits":
        return cls(group_per_minute=None, chat_per_second=None, bot_per_second=None)


class _Window:
    """The times of the calls in a sliding span."""

    def __init__(self, span: float) -> None:
        self._span = span
        self.times: deque[float] = deque()

    def used(self, now: float) -> int:
        while self.times and self.times[0] + self._span <= now + _INSTANT:
            self.times.popleft()
        return len(self.times)

    def free_at(self, now: float, limit: int | None) -> float:
        used = self.used(now)
        return now if limit is None or used < limit else self.times[-limit] + self._span


@dataclass
class _ChatState:
    minute: _Window = field(default_factory=lambda: _Window(60))
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    drained_at: float = 0
    paused_until: float = 0


class Flood:
    """Counts in `refusals` the 429s that the bot earned, and in `waits` the calls held back in silence."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.refusals = 0
        self.waits = 0
        self._second = _Window(1)
        self._chats: defaultdict[int, _ChatState] = defaultdict(_ChatState)

    def used(self, chat: Chat) -> int:
        """The calls that this chat has taken in the last minute."""
        return self._chats[chat.id].minute.used(asyncio.get_running_loop().time())

    def pause(self, chat_id: int, seconds: float) -> None:
        self._chats[chat_id].paused_until = asyncio.get_running_loop().time() + seconds

    def turn(self, chat_id: int) -> asyncio.Lock:
        """A chat's calls run one after another, so one that hangs holds up the rest."""
        return self._chats[chat_id].turn

    async def admit(self, chat: Chat, *, sends: bool) -> None:
        """Takes one call from every budget, after a silent wait if a short one will do."""
        loop, state, limits = asyncio.get_running_loop(), self._chats[chat.id], self.limits
        arrived = now = loop.time()
        held, overall = False, sends or not limits.broadcasts_only
        while (free_at := self._free_at(chat, state, now, overall)) > now + _INSTANT:
            if free_at - arrived > limits.silent_wait + _INSTANT:
                self.refusals += 1
                raise too_many_requests(free_at - now)
            self.waits += not held
            held = True
            await asyncio.sleep(free_at - now)
            now = loop.time()
        if overall:
            self._second.times.append(now)
        state.minute.times.append(now)
        if limits.chat_per_second:
            state.drained_at = max(state.drained_at, now) + 1 / limits.chat_per_second

    def _free_at(self, chat: Chat, state: _ChatState, now: float, overall: bool) -> float:
        limits = self.limits
        return max(
            state.paused_until,
            self._second.free_at(now, limits.bot_per_second if overall else None),
            state.minute.free_at(now, None if chat.kind == "private" else limits.group_per_minute),
            state.drained_at - (limits.chat_burst - 1) / limits.chat_per_second
            if limits.chat_per_second
            else now,
        )
