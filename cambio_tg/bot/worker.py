"""One worker: it handles updates, runs timers and makes calls. All lasting state is in the store."""

import asyncio
import logging
from random import Random, SystemRandom

import msgspec

from cambio_tg.chat.links import Links
from cambio_tg.chat.screens.popups import Popup
from cambio_tg.service.background import Background
from cambio_tg.service.queued_tables import QueuedTables
from cambio_tg.service.recovery import Recovery
from cambio_tg.service.submit import Service
from cambio_tg.service.sweeper import Sweeper
from cambio_tg.service.throttling import Throttling
from cambio_tg.store.store import Store, Unavailable
from cambio_tg.table_id import TableId

from . import methods
from .api import Api
from .handlers import blocked, failures, inline, messages
from .handlers.handling import Bot
from .handlers.invitations import Invitations
from .handlers.queries import answer_query
from .outages import Outages
from .replies import Replies
from .sender import Sender
from .updates import CallbackQuery, MemberChange, Update, read_update

log = logging.getLogger(__name__)

_TIME_TO_FINISH = 1.8


class Worker:
    def __init__(
        self, api: Api, store: Store, links: Links, rng: Random | None = None, *, contact: str = ""
    ) -> None:
        self._store = store
        self.service = Service(store, rng or SystemRandom())
        self._sender = Sender(api, self.service, links)
        self._sweeper = Sweeper(self.service)
        self._bot = Bot(api, self.service, Replies(api, self.service), links, contact)
        self.members = self._bot  # the live table asks it who is in a group
        self._recovery = Recovery(self.service)
        self._loops = Background()
        self._queued = QueuedTables(self.service.queue, self._sweeper.tick)
        self._outages = Outages(api, self.service)
        self._throttling = Throttling(store)

        listeners = self._sweeper, self._sender, Invitations(self._bot), self._queued, self._outages
        self.service.listeners += [each.after_commit for each in listeners]
        self.service.drawers.append(self._sender.try_to_show)
        if store.sends.adapts:
            store.meter.call_ended = self._throttling.call_ended

    async def start(self) -> None:
        await self._store.set_clock()
        self._loops.start(self._sweeper.sweep())
        self._loops.start(self._recovery.run())

    async def stop(self) -> None:
        """Take no new lease, and finish or give up those held. What is left stays due, for other workers."""
        self.service.may_send = False
        self._sweeper.stop()
        self._recovery.stop()
        await asyncio.gather(self._loops.finish(0), self._queued.running.finish(0))
        parts = self._sender, self._sweeper.running, self._bot.replies.running
        await asyncio.gather(*(part.finish(_TIME_TO_FINISH) for part in parts))
        await asyncio.gather(self._throttling.running.finish(0), self._outages.running.finish(0))

    async def handle(self, body: bytes) -> bytes | None:
        """Commit one update, and return the call to make in the webhook's response, if any.

        Raises `Unavailable` if Telegram should send the update again. An update that can never be handled
        is only logged, since it would otherwise block those behind it.
        """
        self._store.meter.count("updates")
        self._outages.updates += 1
        try:
            update = read_update(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            log.warning("ignored a malformed update")
            return None
        try:
            return await self._handle(update)
        except Unavailable:
            raise
        except Exception as error:
            popup = await failures.update_failed(self._bot, update, error)
            return _answer(update.callback_query, popup) if update.callback_query else None

    async def _handle(self, update: Update) -> bytes | None:
        bot, number = self._bot, update.update_id
        turned_away = await blocked.turn_away(bot, update)
        if query := update.callback_query:
            if popup := blocked.refusal(query) if turned_away else await answer_query(bot, number, query):
                return _answer(query, popup)
        elif turned_away:
            return None
        elif update.inline_query:
            await inline.offer_lobby(bot, number, update.inline_query)
        elif update.message and update.message.chat.type != "channel":
            await messages.read_message(bot, number, update.message)
        elif update.my_chat_member and update.my_chat_member.chat.type != "channel":
            await messages.bot_changed(bot, number, update.my_chat_member)
            self._log_if_barred(update.my_chat_member)
        elif update.chat_member:
            await messages.member_changed(bot, update.chat_member)
        return None

    def _log_if_barred(self, change: MemberChange) -> None:
        member = change.new_chat_member
        if change.chat.type != "private" and not (member.in_chat and member.can_send_messages):
            self._store.meter.count("bot_barred")
            what = "muted" if member.in_chat else "removed"
            log.warning("the bot was %s", what, extra={"table": str(TableId(change.chat.id))})


def _answer(query: CallbackQuery, popup: Popup) -> bytes:
    method, params = methods.answer(query.id, popup)
    return msgspec.json.encode({"method": method, **params})
