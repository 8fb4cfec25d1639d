"""Asking Telegram about the webhook regularly. A revoked token or a lost webhook causes no other error."""

import asyncio
import logging
import time
from typing import NamedTuple

from telegram import WebhookInfo
from telegram.error import InvalidToken, TelegramError

from cambio_tg.bot.api import Api
from cambio_tg.bot.outages import ERROR_LASTS

from .registration import explain, host_of, one_line, webhook_request
from .settings import Settings

log = logging.getLogger(__name__)

LOOK_EVERY = 15.0
_REMIND_EVERY = 40


class Webhook(NamedTuple):
    """What Telegram says of its deliveries. `url` is empty while the bot is polled."""

    url: str
    waiting: int
    error: str
    error_age: float | None

    @classmethod
    def read(cls, info: WebhookInfo) -> "Webhook":
        age = max(0, time.time() - info.last_error_date.timestamp()) if info.last_error_date else None
        return cls(info.url, info.pending_update_count, info.last_error_message or "", age)

    @property
    def failing(self) -> bool:
        return self.waiting > 0 and self.error_age is not None and self.error_age < ERROR_LASTS

    @property
    def wrong_secret(self) -> bool:
        return self.failing and "403" in self.error


class Monitor:
    """Each worker has its own monitor, so it costs no Redis command and works while Redis is down."""

    def __init__(self, settings: Settings, api: Api) -> None:
        self.webhook: Webhook | None = None
        self.answers = True
        self.token_refused = False
        self._settings, self._api = settings, api
        self._trouble, self._looks = "", 0  # and how many looks have found it again
        self._was_unreceived = False

    @property
    def lost(self) -> bool:
        """Updates go to another copy of the bot, or come with its secret."""
        webhook = self.webhook
        return webhook is not None and (webhook.url != self._settings.webhook_url or webhook.wrong_secret)

    async def run(self) -> None:
        while True:
            await self.look()
            await asyncio.sleep(LOOK_EVERY)

    async def look(self) -> None:
        try:
            self.webhook = webhook = Webhook.read(await self._api.get_webhook_info())
        except TelegramError as error:
            self.token_refused = isinstance(error, InvalidToken)
            self.answers, self.webhook, self._was_unreceived = self.token_refused, None, False
            self._say(str(explain(error, self._settings)))
            return
        self.answers, self.token_refused = True, False
        self._say(self._describe(webhook))
        # Another copy of the bot keeps the updates while it works, or two copies would fight over them.
        # We act only at the second look, so that a copy that is restarting has time to come back.
        unreceived = self.lost and (webhook.failing if webhook.url else webhook.waiting > 0)
        if unreceived and self._was_unreceived:
            await self._take_back()
        self._was_unreceived = unreceived and not self._was_unreceived

    def _describe(self, webhook: Webhook) -> str:
        if webhook.url == self._settings.webhook_url:
            if webhook.wrong_secret:
                return "Telegram's deliveries are refused with 403. Has another copy changed the secret?"
            return f"Telegram cannot deliver updates ({one_line(webhook.error)})." if webhook.failing else ""
        found = f"delivers to {host_of(webhook.url)}" if webhook.url else "has no webhook for this bot"
        return f"Telegram {found}, so this copy gets no updates. Does another copy use this token?"

    def _say(self, trouble: str) -> None:
        self._looks = self._looks + 1 if trouble == self._trouble else 0
        if trouble and self._looks % _REMIND_EVERY == 0:
            log.error("%s", trouble)
        elif self._trouble and not trouble:
            log.info("Telegram is in order again")
        self._trouble = trouble

    async def _take_back(self) -> None:
        try:
            if self._settings.public_url:
                await self._api.set_webhook(**webhook_request(self._settings))
            else:
                await self._api.delete_webhook()
        except TelegramError as error:
            log.warning("could not take the updates back (%s)", one_line(error))
        else:
            log.warning("took the updates back, since nobody was receiving them")
