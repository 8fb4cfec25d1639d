"""Each method's parameters: how they are read from a request, and which values Telegram refuses."""

import re
from typing import Annotated, Literal, TypeVar
from urllib.parse import parse_qsl, urlsplit

import msgspec
from msgspec import Meta, Struct

from .errors import bad_request
from .network import is_loopback
from .shapes import Button, ChatPicker, Json, Keyboard

MAX_ROW = 8
MAX_BUTTONS = 100
MAX_KEYBOARD_BYTES = 10 * 1024
MAX_DATA_BYTES = 64
MAX_RESULTS = 50

# A form has only strings, and python-telegram-bot writes these values as strings in JSON bodies too.
_TEXTUAL = {
    "callback_query_id",
    "description",
    "inline_message_id",
    "inline_query_id",
    "language_code",
    "method",
    "next_offset",
    "parse_mode",
    "secret_token",
    "short_description",
    "text",
    "url",
}
_BUTTON_URL = re.compile(r"https?://[^\s/]+\.[^\s/]+(/\S*)?|tg://\S+")
_START_PAYLOAD = re.compile(r"https://t\.me/\w+\?start(?:group|app)?=([^&]*)")
PAYLOAD = re.compile(r"[A-Za-z0-9_-]{0,64}")

LanguageCode = Annotated[str, Meta(pattern=r"^([a-z]{2})?\Z")]


class Parameters(Struct, forbid_unknown_fields=True, frozen=True):
    """Telegram ignores a parameter that it does not know. Refusing it shows up a misspelling."""


class Markup(Parameters, frozen=True):
    inline_keyboard: Keyboard = ()


class LinkPreview(Parameters, frozen=True):
    is_disabled: bool = False
    url: str = ""
    prefer_small_media: bool = False
    prefer_large_media: bool = False
    show_above_text: bool = False


class Reply(Parameters, frozen=True):
    message_id: int
    allow_sending_without_reply: bool = False


class InChat(Parameters, frozen=True):
    chat_id: int


class GetChatMember(InChat, frozen=True):
    user_id: int


class SendMessage(InChat, frozen=True):
    text: str = ""
    parse_mode: str | None = None
    message_thread_id: int | None = None
    disable_notification: bool = False
    protect_content: bool = False
    link_preview_options: LinkPreview | None = None
    reply_parameters: Reply | None = None
    reply_markup: Markup | None = None


class OnMessage(InChat, frozen=True):
    message_id: int


class EditMarkup(Parameters, frozen=True):
    chat_id: int | None = None
    message_id: int | None = None
    inline_message_id: str | None = None
    reply_markup: Markup | None = None


class EditText(EditMarkup, frozen=True):
    text: str = ""
    parse_mode: str | None = None
    link_preview_options: LinkPreview | None = None


class AnswerTap(Parameters, frozen=True):
    callback_query_id: str
    text: str = ""
    show_alert: bool = False
    url: str | None = None
    cache_time: int = 0


class TextContent(Parameters, frozen=True):
    message_text: str
    parse_mode: str | None = None
    link_preview_options: LinkPreview | None = None


class Article(Parameters, frozen=True):
    """The only kind of inline result that is simulated."""

    type: Literal["article"]
    id: str
    title: str
    input_message_content: TextContent
    description: str = ""
    reply_markup: Markup | None = None
    thumbnail_url: str = ""


class AnswerInline(Parameters, frozen=True):
    inline_query_id: str
    results: tuple[Article, ...]
    cache_time: Annotated[int, Meta(ge=0)] = 300
    is_personal: bool = False
    next_offset: str = ""


class DeleteWebhook(Parameters, frozen=True):
    drop_pending_updates: bool = False


class SetWebhook(DeleteWebhook, frozen=True):
    url: str = ""
    secret_token: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,256}\Z")] | None = None
    max_connections: Annotated[int, Meta(ge=1, le=100)] = 40
    allowed_updates: list[str] | None = None


class GetUpdates(Parameters, frozen=True):
    offset: int = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 100
    timeout: Annotated[int, Meta(ge=0)] = 0
    allowed_updates: list[str] | None = None


class Command(Parameters, frozen=True):
    command: Annotated[str, Meta(pattern=r"^[a-z0-9_]{1,32}\Z")]
    description: Annotated[str, Meta(min_length=1, max_length=256)]


class Scope(Parameters, frozen=True):
    type: Literal[
        "default",
        "all_private_chats",
        "all_group_chats",
        "all_chat_administrators",
        "chat",
        "chat_administrators",
        "chat_member",
    ] = "default"
    chat_id: int | None = None
    user_id: int | None = None


class SetCommands(Parameters, frozen=True):
    commands: Annotated[tuple[Command, ...], Meta(max_length=100)]
    scope: Scope = Scope()
    language_code: LanguageCode = ""


class SetDescription(Parameters, frozen=True):
    description: Annotated[str, Meta(max_length=512)] = ""
    language_code: LanguageCode = ""


class SetShortDescription(Parameters, frozen=True):
    short_description: Annotated[str, Meta(max_length=120)] = ""
    language_code: LanguageCode = ""


P = TypeVar("P", bound=Parameters)


def decode(query: str, content_type: str, body: bytes) -> Json:
    """The parameters of a request, the same whichever way they were sent."""
    try:
        params: Json = dict(parse_qsl(query, keep_blank_values=True, errors="strict")) if query else {}
        if body and content_type.startswith("application/json"):
            params |= msgspec.json.decode(body, type=dict)
        elif body and content_type.startswith("application/x-www-form-urlencoded"):
            params.update(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
        elif body:
            raise bad_request(f'unsupported content type "{content_type}"')
    except UnicodeDecodeError:
        raise bad_request("strings must be encoded in UTF-8") from None
    except msgspec.DecodeError:
        raise bad_request("can't parse JSON object") from None
    for name, value in params.items():
        if isinstance(value, str) and name not in _TEXTUAL:
            try:
                params[name] = msgspec.json.decode(value)
            except msgspec.DecodeError:
                continue  # Left as a string, for `check` to name.
    return params


def check(params: Json, shape: type[P]) -> P:
    try:
        return msgspec.convert(params, shape)
    except msgspec.ValidationError as error:
        raise bad_request(f"invalid parameters: {error}") from None


def keyboard(markup: Markup | None) -> Keyboard:
    if markup is None:
        return ()
    rows = tuple(row for row in markup.inline_keyboard if row)
    if any(len(row) > MAX_ROW for row in rows):
        raise bad_request(f"reply markup is too long: more than {MAX_ROW} buttons in a row")
    if sum(map(len, rows)) > MAX_BUTTONS or len(msgspec.json.encode(rows)) > MAX_KEYBOARD_BYTES:
        raise bad_request("reply markup is too long")
    for row in rows:
        for button in row:
            _check_button(button)
    return rows


def refuse_web_apps(rows: Keyboard) -> None:
    """Such a button stands only under the bot's own message in a private chat."""
    if any(button.web_app for row in rows for button in row):
        raise bad_request("BUTTON_TYPE_INVALID")


def _check_button(button: Button) -> None:
    if not button.label.strip():
        raise bad_request("can't parse inline keyboard button: text must be non-empty")
    picker = button.switch_inline_query_chosen_chat
    switches = (button.switch_inline_query, button.switch_inline_query_current_chat, picker)
    if sum(action is not None for action in (button.data, button.url, button.web_app, *switches)) != 1:
        raise bad_request(
            "can't parse inline keyboard button: it needs callback_data or a url, or one other action"
        )
    if button.data is not None and not 1 <= len(button.data.encode()) <= MAX_DATA_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    if button.url is not None and not is_link(button.url):
        raise bad_request("BUTTON_URL_INVALID")
    if button.web_app and not _is_app_url(button.web_app.url):
        reason = "is invalid: Only HTTPS links are allowed"
        raise bad_request(f"inline keyboard button Web App URL '{button.web_app.url}' {reason}")
    if picker and picker == ChatPicker(picker.query):
        raise bad_request("at least one chat type must be allowed")


def _is_app_url(url: str) -> bool:
    """Plain http passes on loopback, where a playground has no certificate."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    host = parts.hostname
    return bool(host and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host))))


def is_link(url: str) -> bool:
    start = _START_PAYLOAD.match(url)
    return bool(_BUTTON_URL.fullmatch(url) and (not start or PAYLOAD.fullmatch(start[1])))
