"""A simulated Telegram, for tests, benchmarks and the playground. It speaks the Bot API and knows no game.

It refuses what Telegram would refuse, and takes all its time from the running loop.

    tg = Telegram(seed=1, limits=Limits(bot_per_second=None))
    anna, ben = tg.add_user("Anna"), tg.add_user("Ben", language="hu")
    group = tg.add_group("Friends", [anna, ben], admins=[anna])

    async with serve(tg) as url:        # Or no sockets: call `tg.request`, and replace `tg.post`.
        ...                             # Start a bot with `url` and `tg.token`.
        tg.add_bot(group, by=anna)
        tg.say(anna, tg.private_chat(anna), "/start")       # Now the bot may write to Anna.
        tg.say(anna, group, "/poll")
        poll = await group.wait_for(lambda message: "Yes" in message.labels)

        answer = await tg.tap(ben, poll, "Yes").answered()  # Answer(text, alert, url), or None after 10 s.

        first, second = (tg.tap(user, poll, "No", queue=False) for user in (anna, ben))
        for tap in (second, first, second):                 # Out of order, and one of them twice.
            await tg.deliver(tap)

        tg.faults.once("429", "editMessageText", group, seconds=30)
        tg.faults.rates = {"repeat": 0.05, "hang": 0.01, "502": 0.01}
        ...
        assert tg.flood.refusals == tg.flood.waits == 0
        assert [call.error for call in tg.calls if call.status == 400] == []

What people can do is in `people`, `groups`, `inline_mode` and `mini_apps`, and what their app does with a
Mini App in `app_window`. The switches are in `world`, and the faults in `faults`.
"""

from .chats import Change, Chat, Message
from .errors import ReplyLost
from .flood import Limits
from .inline_queries import InlineResult
from .network import RetryAfter, serve
from .shapes import Button, Entity, User
from .taps import Answer, Tap
from .telegram import TOKEN, Call, Telegram

__all__ = [
    "TOKEN",
    "Answer",
    "Button",
    "Call",
    "Change",
    "Chat",
    "Entity",
    "InlineResult",
    "Limits",
    "Message",
    "ReplyLost",
    "RetryAfter",
    "Tap",
    "Telegram",
    "User",
    "serve",
]
