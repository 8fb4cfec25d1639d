"""How a chat leads to the live table, and the start parameter that names a table in such a link."""

import hmac
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field
from typing import NamedTuple

from cambio_tg.table_id import SUPERGROUP_IDS, TableId

# A start parameter is a signature and then the table, in 28 of the 64 characters that Telegram allows.
_SIGNATURE = 12
_CHAT_BYTES, _TOPIC_BYTES = 7, 5
# An inline message's id, of 27 or 32 characters today, goes in as it is. No packed chat starts with this.
_INLINE = "i"
_REVIEW = "review-"
_PARAMETER = re.compile(r"[\w-]{1,64}")

# The start parameters that choose a greeting. The last two are followed by a dash and an argument.
FRIEND, BELL, CARDS_BY_DM = "friend", "tell", "dm"


def message_url(table: TableId, message: int) -> str | None:
    """Only a supergroup's messages have links."""
    path = filter(None, (SUPERGROUP_IDS - table.chat, table.topic, message))
    return "https://t.me/c/" + "/".join(map(str, path)) if table.supergroup else None


class ReviewId(NamedTuple):
    """A past match and one of its deals, or 0 for its score sheet. Knowing it gives no right to see it."""

    match: str
    deal: int = 0

    @property
    def parameter(self) -> str:
        return f"{_REVIEW}{self.match}-{self.deal}"

    @classmethod
    def of(cls, parameter: str) -> "ReviewId | None":
        """A damaged link still asks for a review, so that it gets the same answer as an expired one."""
        if not parameter.startswith(_REVIEW):
            return None
        match, _, deal = parameter.removeprefix(_REVIEW).partition("-")
        readable = _PARAMETER.fullmatch(parameter) and deal.isascii() and deal.isdecimal()
        return cls(match, int(deal)) if readable else cls("")


@dataclass(frozen=True)
class Links:
    """`page_url` is None without a public URL. The two flags come from getMe, and are set in BotFather."""

    username: str
    page_url: str | None = None
    secret: bytes = field(default=b"", repr=False)
    has_main_web_app: bool = False
    supports_inline_queries: bool = False

    def start(self, greeting: str, argument: str) -> str:
        return f"https://t.me/{self.username}?start={greeting}-{argument}"

    def live(self, table: TableId) -> str | None:
        """For a URL button. Without a main Mini App it leads to the bot's DM, which then offers `page`."""
        if self.page_url is None or not _PARAMETER.fullmatch(parameter := self.parameter(table)):
            return None
        verb = "startapp" if self.has_main_web_app else "start"
        return f"https://t.me/{self.username}?{verb}={parameter}"

    @property
    def friend(self) -> str | None:
        """No link opens Telegram's picker of chats, so this leads to a DM whose button does."""
        return f"https://t.me/{self.username}?start={FRIEND}" if self.supports_inline_queries else None

    def page(self, table: TableId) -> str | None:
        """For a `web_app` button, which Telegram takes only in a private chat."""
        return self.page_url and f"{self.page_url}?start={self.parameter(table)}"

    def review(self, review: ReviewId) -> str:
        """It opens the page where a link can, and else the bot's DM, which has the review as text."""
        verb = "startapp" if self.page_url and self.has_main_web_app else "start"
        return f"https://t.me/{self.username}?{verb}={review.parameter}"

    def review_page(self, review: ReviewId) -> str | None:
        return self.page_url and f"{self.page_url}?start={review.parameter}"

    def parameter(self, table: TableId) -> str:
        packed = table.chat.to_bytes(_CHAT_BYTES, signed=True) + table.topic.to_bytes(_TOPIC_BYTES)
        name = _INLINE + table.inline if table.inline else urlsafe_b64encode(packed).decode()
        return self._sign(name) + name

    def table(self, parameter: str) -> TableId | None:
        """The table that a parameter of ours names. Knowing a chat's id is not enough to make one."""
        signature, name = parameter[:_SIGNATURE], parameter[_SIGNATURE:]
        if not (self.page_url and parameter.isascii() and hmac.compare_digest(signature, self._sign(name))):
            return None
        if name.startswith(_INLINE):
            return TableId.of_inline(name.removeprefix(_INLINE))
        packed = urlsafe_b64decode(name)
        return TableId(
            int.from_bytes(packed[:_CHAT_BYTES], signed=True), int.from_bytes(packed[_CHAT_BYTES:])
        )

    def _sign(self, name: str) -> str:
        digest = hmac.digest(self.secret, b"start parameter:" + name.encode(), "sha256")
        return urlsafe_b64encode(digest).decode()[:_SIGNATURE]
