"""An asyncio loop on which waiting costs nothing: when no task is ready, time jumps to the next timer.

    @simulated
    async def test_a_week_passes(some_fixture):
        await asyncio.sleep(7 * 24 * 3600)

`time.time` and `time.monotonic` follow the loop, so fakeredis's TIME and expiry do too. Fixtures are the
ordinary, synchronous kind, and run before the clock starts. Real sockets and processes cannot keep up.
"""

import asyncio
import functools
import itertools
import selectors
import time
import traceback
from contextlib import suppress
from unittest import mock

EPOCH = 1_800_000_000.0
PATIENCE = 6 * 3600


class Deadlock(AssertionError):
    """The test waits for something that will never happen."""


class _Selector(selectors.SelectSelector):
    def __init__(self, idle):
        super().__init__()
        self._idle = idle

    def select(self, timeout=None):
        if timeout == 0:
            return []
        events = super().select(0)
        if not events:
            self._idle(timeout)
        return events


class _Task(asyncio.Task):
    """It hashes by its number and not by its address, so a set of tasks has the same order in every run."""

    def __init__(self, loop, coroutine, **options):
        self._number = next(loop.task_numbers)
        super().__init__(coroutine, loop=loop, **options)

    def __hash__(self):
        return self._number


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self, patience=PATIENCE):
        self.now = 0.0
        self.test = None
        self._patience = patience
        self._horizon = patience
        self.task_numbers = itertools.count()
        super().__init__(_Selector(self._idle))
        self.set_task_factory(_Task)
        # After some months a nanosecond is lost in a float's rounding, and a due timer would never fire.
        self._clock_resolution = 1e-7

    def time(self):
        return self.now

    def call_at(self, when, callback, *args, context=None):
        if self.test is not None and asyncio.current_task(self) is self.test:
            self._horizon = max(self._horizon, when + self._patience)
        return super().call_at(when, callback, *args, context=context)

    def run_in_executor(self, executor, func, *args):
        """Runs at once, since a real thread would race the jumping clock."""
        future = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return future

    def leap(self, seconds):
        self.now += seconds
        self._horizon = max(self._horizon, self.now + self._patience)

    def _idle(self, seconds):
        if seconds is None:
            raise Deadlock(f"Every task waits and no timer is set. The test is at:\n{self._whereabouts()}")
        self.now += seconds
        # A background task that ticks forever would otherwise hide a test that is stuck.
        if self.now > self._horizon:
            self._horizon = self.now + self._patience
            raise Deadlock(f"The test has waited for {self._patience} s. It is at:\n{self._whereabouts()}")

    def _whereabouts(self):
        frames, waiting = [], self.test.get_coro()
        while frame := getattr(waiting, "cr_frame", None):
            frames.append((frame, frame.f_lineno))
            waiting = waiting.cr_await
        return "".join(traceback.StackSummary.extract(frames).format())


def leap(seconds):
    """Moves the clock on in one step, as if the machine had slept: periodic timers fire once, late."""
    asyncio.get_running_loop().leap(seconds)


def run(coroutine, patience=PATIENCE):
    """Like `asyncio.run`, in virtual time. An error that a background task drops is raised at the end."""
    loop, dropped = VirtualLoop(patience), []
    loop.set_exception_handler(lambda _, context: dropped.append(context))

    async def main():
        loop.test = asyncio.current_task()
        return await coroutine

    with (
        mock.patch.object(time, "time", lambda: EPOCH + loop.now),
        mock.patch.object(time, "monotonic", loop.time),
        asyncio.Runner(loop_factory=lambda: loop) as runner,
    ):
        try:
            result = runner.run(main())
        except BaseException as error:
            for context in dropped:
                error.add_note(f"In the background: {context.get('exception') or context['message']!r}")
            raise
    for context in dropped:
        raise context.get("exception") or AssertionError(context["message"])
    return result


class Stepper:
    """Runs one coroutine after another on the same virtual loop, for a test that is not itself `async`."""

    def __init__(self):
        self.failed = False
        self._loop, self._dropped = VirtualLoop(), []
        self._loop.set_exception_handler(lambda _, context: self._dropped.append(context))

    def run(self, coroutine):
        loop, real = self._loop, (time.time, time.monotonic)
        time.time, time.monotonic = lambda: EPOCH + loop.now, loop.time
        loop.test = loop.create_task(coroutine)
        try:
            result = loop.run_until_complete(loop.test)
            for context in self._dropped:
                raise context.get("exception") or AssertionError(context["message"])
            return result
        except BaseException:
            self.failed = True
            raise
        finally:
            time.time, time.monotonic = real

    def close(self, last=None):
        """Runs the `last` coroutine. After a failure its errors are dropped, since they would hide that."""
        try:
            with suppress(*[Exception] * self.failed):
                self.run(last or asyncio.sleep(0))
        finally:
            self._dropped.clear()
            self.run(_cancel_other_tasks())
            self._loop.close()


async def _cancel_other_tasks():
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def simulated(test=None, *, patience=PATIENCE):
    """Runs an `async def` test in virtual time. It fails `patience` seconds after its own last timer."""
    if test is None:
        return functools.partial(simulated, patience=patience)

    @functools.wraps(test)
    def wrapper(*args, **kwargs):
        return run(test(*args, **kwargs), patience)

    return wrapper
