"""What goes wrong between Telegram and a bot: at seeded random, or once where a test asks."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from .chats import Chat

# A call on a chat is refused with a 400 that has only this code.
RawCode = Literal["CHAT_WRITE_FORBIDDEN", "CHAT_RESTRICTED", "CHANNEL_PRIVATE", "Can't access the chat"]
Fault = Literal["hang", "lose_reply", "429", "502", "lose_riding", "repeat", "delay", RawCode]

RAW_CODES: tuple[RawCode, ...] = get_args(RawCode)

_SECONDS: dict[Fault, float] = {
    "hang": 8,  # The call takes effect after so long, whether or not its caller still waits.
    "lose_reply": 0,  # The call takes effect, and its connection breaks after so long.
    "429": 5,  # The call is refused with this `retry_after`, and its chat is closed for as long.
    "502": 0,  # The call has no effect.
    "lose_riding": 0,  # The method in a webhook's response has no effect.
    "repeat": 0,  # A copy of the update sets out so long after the first.
    "delay": 1,  # The update sets out so much later, and those of other queues overtake it.
    **dict.fromkeys(RAW_CODES, 0),
}


@dataclass
class _Script:
    fault: Fault
    method: str | None
    chat_id: int | None
    seconds: float
    times: float


class Faults:
    """`rates` gives a fault's chance at each call or update, and `counts` how often each has struck."""

    def __init__(self, seed: int) -> None:
        self.rates: dict[Fault, float] = {}
        self.counts: Counter[Fault] = Counter()
        self.latency = 0.0  # Every call and every delivery takes so many seconds to arrive.
        self.jitter = 0.0  # Every delivery takes up to so many more, which reorders the queues.
        self._random = random.Random(seed)
        self._scripts: list[_Script] = []

    def once(
        self,
        fault: Fault,
        method: str | None = None,
        chat: Chat | None = None,
        *,
        seconds: float | None = None,
        times: float = 1,
    ) -> None:
        """Strikes the next call that matches. For an update, `method` is its kind, like "callback_query"."""
        if fault not in _SECONDS:
            raise ValueError(f"No fault {fault!r}. There are: {', '.join(_SECONDS)}")
        seconds = _SECONDS[fault] if seconds is None else seconds
        self._scripts.append(_Script(fault, method, chat.id if chat else None, seconds, times))

    def clear(self) -> None:
        self.rates = {}
        self._scripts.clear()

    def strikes(self, fault: Fault, method: str, chat_id: object, *, at_random: bool = True) -> float | None:
        """The fault's seconds if it strikes now, else None."""
        for script in self._scripts:
            if (
                script.fault == fault
                and script.method in (None, method)
                and script.chat_id in (None, chat_id)
            ):
                script.times -= 1
                if script.times <= 0:
                    self._scripts.remove(script)
                self.counts[fault] += 1
                return script.seconds
        if at_random and fault in self.rates and self._random.random() < self.rates[fault]:
            self.counts[fault] += 1
            return _SECONDS[fault]
        return None

    def travel_time(self) -> float:
        return self.latency + (self._random.uniform(0, self.jitter) if self.jitter else 0)
