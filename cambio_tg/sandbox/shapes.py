"""Users, entities and buttons. Each encodes to JSON as the Bot API writes it."""

from typing import Any, Literal

from msgspec import Struct, field

Json = dict[str, Any]


class User(Struct, eq=False, omit_defaults=True):
    id: int
    is_bot: bool
    name: str = field(name="first_name")
    last_name: str | None = None
    username: str | None = None
    language: str | None = field(default=None, name="language_code")


class Entity(Struct, frozen=True, omit_defaults=True):
    """A stretch of formatted text. Offset and length count UTF-16 code units."""

    type: str
    offset: int
    length: int
    url: str | None = None
    user: User | None = None
    language: str | None = None
    custom_emoji_id: str | None = None
    unix_time: int | None = None
    date_time_format: str | None = None


class WebApp(Struct, frozen=True, forbid_unknown_fields=True):
    url: str


class ChatPicker(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The kinds of chat among which a person chooses, and the inline query that is then typed there."""

    query: str = ""
    allow_user_chats: bool = False
    allow_bot_chats: bool = False
    allow_group_chats: bool = False
    allow_channel_chats: bool = False


class Button(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    label: str = field(name="text")
    data: str | None = field(default=None, name="callback_data")
    url: str | None = None
    style: Literal["primary", "success", "danger"] | None = None
    web_app: WebApp | None = None
    switch_inline_query: str | None = None
    switch_inline_query_current_chat: str | None = None
    switch_inline_query_chosen_chat: ChatPicker | None = None


Keyboard = tuple[tuple[Button, ...], ...]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
