"""Opening a Mini App: the address that an app loads, with launch data that is signed by the bot's token."""

import base64
import hashlib
import hmac
import time
from abc import ABC, abstractmethod
from urllib.parse import quote, urlencode, urljoin, urlsplit

import msgspec

from .chats import Chat, Message
from .people import People
from .shapes import User

VERSION = "9.0"

# Each colour in the light theme, and in the dark one.
_COLOURS = {
    "accent_text_color": ("#1f70c4", "#6ab5f5"),
    "bg_color": ("#ffffff", "#17212b"),
    "bottom_bar_bg_color": ("#f0f3f6", "#232f3d"),
    "button_color": ("#2875c7", "#2875c7"),
    "button_text_color": ("#ffffff", "#ffffff"),
    "destructive_text_color": ("#c9403d", "#ff8a86"),
    "header_bg_color": ("#ffffff", "#17212b"),
    "hint_color": ("#62707d", "#93a4b5"),
    "link_color": ("#1f70c4", "#6ab5f5"),
    "secondary_bg_color": ("#f0f3f6", "#232f3d"),
    "section_bg_color": ("#ffffff", "#17212b"),
    "section_header_text_color": ("#1f70c4", "#6ab5f5"),
    "section_separator_color": ("#dce2e8", "#0b1118"),
    "subtitle_text_color": ("#62707d", "#93a4b5"),
    "text_color": ("#111a22", "#f1f5f9"),
}


def theme(*, dark: bool) -> dict[str, str]:
    return {name: colours[dark] for name, colours in _COLOURS.items()}


class MiniApps(People, ABC):
    def open_app(self, user: User, message: Message, label: str, *, dark: bool = False) -> str:
        """The address that a `web_app` button opens, or a button with a `startapp` link."""
        button = message.button(label)
        if button.url:
            return self.open_app_link(user, message.chat, button.url, dark=dark)
        if not button.web_app:
            raise ValueError(f"The button {label!r} opens no Mini App")
        data = self.launch_data(user, query_id=f"AA{user.id:x}{message.id:x}")
        return self._address(button.web_app.url, data, dark)

    def open_app_link(self, user: User, chat: Chat, link: str, *, dark: bool = False) -> str:
        """The address that a `startapp` link opens from this chat. Anyone who has the link may follow it."""
        if (start := self.read_link(link).get("startapp")) is None:
            raise ValueError(f"{link} opens no Mini App")
        if self.main_app is None:
            raise ValueError("The bot has no main Mini App for a startapp link to open")
        url = urljoin(self._webhook_url(), self.main_app)
        if not urlsplit(url).netloc:
            raise ValueError(f"The main Mini App is at {url} on the webhook's host, and there is no webhook")
        fields = {"chat_type": chat.chat_type, "chat_instance": chat.instance}
        if start:
            fields["start_param"] = start
            url += f"{'&' if '?' in url else '?'}tgWebAppStartParam={start}"
        return self._address(url, self.launch_data(user, **fields), dark)

    def launch_data(self, user: User, **fields: str | int) -> str:
        """`tgWebAppData` for this person, with further or other `fields`, such as an old `auth_date`."""
        person = {name: value for name, value in msgspec.to_builtins(user).items() if name != "is_bot"}
        if self.private_chat(user).has_bot:
            person["allows_write_to_pm"] = True
        # Telegram escapes slashes, so a check that encodes the user again gets another hash.
        encoded = msgspec.json.encode(person).decode().replace("/", "\\/")
        data = {"user": encoded, "auth_date": int(time.time()), **fields}
        # The real signature needs Telegram's own key. This has its shape, and the hash covers it.
        filler = hashlib.sha512(urlencode(data).encode()).digest()
        data["signature"] = base64.urlsafe_b64encode(filler).decode().rstrip("=")
        key = hmac.digest(b"WebAppData", self.token.encode(), "sha256")
        lines = "\n".join(f"{name}={data[name]}" for name in sorted(data))
        data["hash"] = hmac.digest(key, lines.encode(), "sha256").hex()
        return urlencode(data, quote_via=quote)

    def _address(self, url: str, data: str, dark: bool) -> str:
        launch = {
            "tgWebAppData": data,
            "tgWebAppVersion": VERSION,
            "tgWebAppPlatform": "weba",
            "tgWebAppThemeParams": msgspec.json.encode(theme(dark=dark)).decode(),
        }
        if self.inline_mode:
            launch["tgWebAppBotInline"] = "1"
        return f"{url}{'&' if '#' in url else '#'}{urlencode(launch, quote_via=quote)}"

    @abstractmethod
    def _webhook_url(self) -> str: ...
