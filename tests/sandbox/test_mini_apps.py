"""aiogram's check of launch data is an independent statement of how it is signed."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from aiogram.utils.web_app import check_webapp_signature, safe_parse_webapp_init_data

from cambio_tg.sandbox.app_window import AppWindow
from tests.harness.virtual_time import EPOCH, simulated
from tests.sandbox.scene import Scene, keys

APP = {"inline_keyboard": [[{"text": "Open", "web_app": {"url": "https://bot.test/app?start=a"}}]]}
LINK = {"inline_keyboard": [[{"text": "Open", "url": "https://t.me/CambioBot?startapp=a-1_B"}]]}


@pytest.fixture
def s():
    return Scene()


def launched(s, url):
    launch = dict(parse_qsl(urlsplit(url).fragment))
    return launch, safe_parse_webapp_init_data(s.tg.token, launch["tgWebAppData"])


@pytest.mark.parametrize("name", ["Anna", 'a/b + c&d=%41 "é" 🦊'])
@simulated
async def test_launch_data_is_signed_with_the_token_whatever_the_name(s, name):
    user = s.tg.add_user(name, "hu")
    data = s.tg.launch_data(user, start_param="a")
    read = safe_parse_webapp_init_data(s.tg.token, data)
    assert (read.user.id, read.user.first_name, read.user.language_code) == (user.id, name, "hu")
    assert (read.auth_date.timestamp(), read.user.allows_write_to_pm) == (EPOCH, None)
    assert not check_webapp_signature("1:other", data)
    for field in ("start_param=", "signature="):
        assert not check_webapp_signature(s.tg.token, data.replace(field, f"{field}x"))


@simulated
async def test_a_link_opens_the_main_app_only_if_there_is_one_and_never_names_the_chat(s):
    message = await s.send(reply_markup=LINK)
    assert not (await s.ok("getMe"))["has_main_web_app"]
    with pytest.raises(ValueError, match="no main Mini App"):
        s.tg.open_app(s.ben, message, "Open")
    s.tg.main_app = "/app"
    assert (await s.ok("getMe"))["has_main_web_app"]
    with pytest.raises(ValueError, match="no webhook"):
        s.tg.open_app(s.ben, message, "Open")
    await s.hook()

    url = s.tg.open_app(s.ben, message, "Open", dark=True)
    launch, data = launched(s, url)
    assert url.startswith("http://127.0.0.1:1/app?tgWebAppStartParam=a-1_B#")
    assert (data.user.id, data.start_param, data.chat_type) == (s.ben.id, "a-1_B", "supergroup")
    assert data.chat_instance == s.tg.tap(s.ben, message, data="a").update["callback_query"]["chat_instance"]
    assert str(-s.group.id) not in url
    assert json.loads(launch["tgWebAppThemeParams"])["bg_color"] == "#17212b"
    assert set(launch) == {"tgWebAppData", "tgWebAppVersion", "tgWebAppPlatform", "tgWebAppThemeParams"}


@simulated
async def test_a_web_app_button_stands_only_in_a_private_chat_and_opens_its_own_address(s):
    assert await s.send_error(reply_markup=APP) == "400 Bad Request: BUTTON_TYPE_INVALID"
    assert "BUTTON_TYPE_INVALID" in (await s.edit(await s.send(), "Two", reply_markup=APP))["description"]
    dm = s.tg.say(s.ben, s.tg.private_chat(s.ben), "/start").chat
    url = s.tg.open_app(s.ben, await s.send(chat=dm, reply_markup=APP), "Open")
    _, data = launched(s, url)
    assert url.startswith("https://bot.test/app?start=a#")
    assert (data.start_param, data.chat_instance, data.user.allows_write_to_pm) == (None, None, True)
    with pytest.raises(ValueError, match="opens no Mini App"):
        s.tg.open_app(s.ben, await s.send(chat=dm, reply_markup=keys("a")), "a")


@pytest.mark.parametrize(
    ("platform", "raised"),
    [
        ("ios", []),
        ("android", ["the same link"]),
        ("tdesktop", ["the same link", "another button"]),
        ("weba", ["the same link", "another link", "another button"]),
    ],
)
@simulated
async def test_an_app_raises_a_page_that_is_open_and_loads_one_that_was_closed(s, platform, raised):
    s.tg.main_app = "https://bot.test/app"
    await s.hook()
    dm = s.tg.say(s.ben, s.tg.private_chat(s.ben), "/start").chat
    button = s.tg.open_app(s.ben, await s.send(chat=dm, reply_markup=APP), "Open")

    def link(start):
        return s.tg.open_app_link(s.ben, s.group, f"https://t.me/{s.tg.bot.username}?startapp={start}")

    taps = {
        "the same link": (link("a"), link("a")),
        "another link": (link("a"), link("b")),
        "another button": (button, button.replace("start=a", "start=b")),
    }
    for name, (first, second) in taps.items():
        window = AppWindow(platform)
        page = window.open(first)
        assert (page.press_back(), page.minimised) == (None, True)
        assert (window.open(second) is page) == (name in raised) == (not page.minimised)
        page.hear("web_app_close", {})
        assert window.open(second) is not page
