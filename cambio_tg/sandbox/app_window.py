"""What one person's Telegram app does with a bot's Mini App: when it loads a page, and what Back does."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qs

from .shapes import Json

Platform = Literal["android", "ios", "tdesktop", "weba"]


@dataclass(eq=False)
class AppPage:
    """A page that the app has loaded. `events` are those that it has sent, and that change nothing here."""

    address: str
    minimised: bool = False
    closed: bool = False
    shows_back: bool = False
    asks_before_closing: bool = False
    events: list[tuple[str, Json]] = field(default_factory=list)

    def hear(self, event: str, data: Json) -> None:
        match event:
            case "web_app_setup_back_button":
                self.shows_back = bool(data.get("is_visible"))
            case "web_app_setup_closing_behavior":
                self.asks_before_closing = bool(data.get("need_confirmation"))
            case "web_app_close":
                self.closed = True
            case _:
                self.events.append((event, data))

    def press_back(self) -> str | None:
        """Press Android's Back key. Returns the event that the page is sent, if it is sent one."""
        if self.shows_back:
            return "back_button_pressed"
        self.minimised = True
        return None


class AppWindow:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._pages: list[AppPage] = []

    def open(self, address: str) -> AppPage:
        """Show an address from `open_app`. If the app raises an open page instead, that keeps its address."""
        self._pages = [page for page in self._pages if not page.closed]
        page = next((page for page in self._pages if self._raises(page.address, address)), None)
        if page is None:
            self._pages.append(page := AppPage(address))
        for each in self._pages:
            each.minimised = each is not page
        return page

    def _raises(self, old: str, new: str) -> bool:
        same_request = old.partition("#")[0] == new.partition("#")[0]
        match self._platform:
            case "ios":
                return False
            case "android":
                return same_request
            case "tdesktop":
                return same_request or (_from_a_button(old) and _from_a_button(new))
            case "weba":
                return True


def _from_a_button(address: str) -> bool:
    """Only a link's launch data names a chat."""
    (data,) = parse_qs(address.partition("#")[2])["tgWebAppData"]
    return "chat_instance" not in parse_qs(data)
