"""The playground's page in a real browser, with a toy bot behind it."""

import re
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from aiogram.utils.web_app import safe_parse_webapp_init_data
from aiohttp import web
from playwright.async_api import expect

from cambio_tg.sandbox import Limits, Telegram
from cambio_tg.sandbox.network import listen
from cambio_tg.sandbox.playground import serve_playground
from tests.sandbox.browser import PHONE, next_answer, open_tab
from tests.sandbox.toy_bot import ToyBot, button

pytestmark = pytest.mark.slow


@pytest.fixture
async def bot():
    async with Telegram(limits=Limits(chat_per_second=None), inline_mode=True) as tg:
        bot = ToyBot(tg)
        await bot.start()
        yield bot


@pytest.fixture
async def new_tab(bot, browser):
    async with serve_playground(bot.tg, hint="/count") as url:
        yield lambda *screen: open_tab(browser, url, *screen)


def named(page, name):
    return page.get_by_role("button", name=name, exact=True)


def group_of(bot):
    return next(chat for chat in bot.tg.chats.values() if chat.kind != "private")


async def test_a_second_tab_is_a_second_person_with_answers_and_a_dm_of_their_own(new_tab):
    anna, ben = await new_tab(), await new_tab()
    await named(anna, "Send /count to begin").click()
    await named(ben, "Count").click()
    assert await next_answer(ben) == "Count by Ben"
    await expect(ben.locator("#toast")).to_have_role("status")
    await named(ben, "Start").click()
    await expect(ben.locator("#dm .text").last).to_have_text("🦊 Hello, Ben. Try /count")
    await named(ben, "Count").click()
    await expect(anna.locator("#group .text").last).to_have_text("A tap\nA tap")
    assert await anna.evaluate("answers") == []
    await expect(anna.locator("#dm .message")).to_have_count(0)

    await ben.reload()
    await expect(named(ben, "Ben")).to_have_attribute("aria-pressed", "true")
    await named(anna, "Ben").click()
    await expect(anna.locator("#dm .text b")).to_have_text("Ben")
    await named(anna, "Add person").click()
    await expect(named(anna, "Cili")).to_have_attribute("aria-pressed", "true")
    await expect(named(anna, "Start")).to_be_visible()


async def test_a_keyboard_alone_will_do_and_the_focus_outlasts_edits_popups_and_a_new_message(new_tab):
    page = await new_tab()

    async def press(*keys):
        for key in keys:
            await page.keyboard.press(key)

    await press("/", "c", "ArrowDown", "Enter")
    await expect(page.locator("#group .text")).to_have_text(["/count@CambioBot", "Nobody has tapped"])
    await press("ArrowUp", "ArrowUp", "ArrowUp", "Home", "Enter")
    await expect(page.locator("#group .text").last).to_have_text("A tap")
    await expect(named(page, "Count")).to_be_focused()
    for key in ("Enter", "Escape"):
        await press("ArrowRight", "Enter")
        await expect(page.get_by_role("alertdialog")).to_contain_text("Peek by Anna")
        await press(key)
        await expect(named(page, "Peek")).to_be_focused()
    await press("ArrowDown", "Enter")
    await expect(page.locator("#group .text")).to_have_text(["/count@CambioBot", "Moved"])
    await expect(named(page, "Move")).to_be_focused()


async def test_a_button_stays_put_through_edits_and_a_press_lands_on_what_was_seen(new_tab, bot):
    page = await new_tab()
    await page.clock.install(time=0)
    await named(page, "Send /count to begin").click()
    key = await named(page, "Count").element_handle()
    place = await key.bounding_box()
    for taps in (1, 2, 3):
        await key.click()
        await expect(page.locator("#group .text").last).to_have_text("\n".join(["A tap"] * taps))
    assert await key.bounding_box() == place

    await named(page, "Peek").hover()
    await page.clock.pause_at(3600)  # Or a slow machine would outlast the longest press.
    await page.mouse.down()
    group = group_of(bot)
    await bot.show(group.id, "Changed", [[button("Peek"), button("Other")]], group.messages[-1].id)
    await expect(page.locator("#calls li").first).to_contain_text("Changed")
    await page.mouse.up()
    await expect(page.get_by_role("alertdialog")).to_contain_text("Peek by Anna")
    await page.mouse.click(5, 5)
    await expect(page.get_by_role("alertdialog")).to_be_hidden()
    await expect(page.locator(".key")).to_have_text(["Peek", "Other"])

    await named(page, "Other").hover()
    await page.mouse.down()
    await bot.show(group.id, "Changed again", [[button("Peek")]], group.messages[-1].id)
    await page.mouse.up()
    await named(page, "Peek").click()
    await expect(page.get_by_role("alertdialog")).to_contain_text("Peek by Anna")
    assert "Other by Anna" not in [call.params.get("text") for call in bot.tg.calls]


async def test_names_and_messages_stay_text(new_tab, bot):
    page, markup = await new_tab(), "<img src=x> &amp;"
    await named(page, "Change your name").click()
    await page.get_by_role("textbox", name="Your name").fill(markup)
    await page.keyboard.press("Enter")
    await page.get_by_label("Message to the group").fill(f"/hello {markup}")
    await page.keyboard.press("Enter")
    await expect(page.locator("#group .text")).to_have_text(
        [f"/hello {markup}", f"🦊 Hello, {markup}. Try /count"]
    )
    await page.get_by_role("link", name="/count").click()
    await named(page, "Peek").click()
    await expect(page.get_by_role("alertdialog")).to_contain_text(f"Peek by {markup}")
    await expect(page.locator("img")).to_have_count(0)

    soon = f'<tg-time unix="{int(time.time()) + 9000}" format="r">soon</tg-time>'
    await bot.show(group_of(bot).id, f"<blockquote><i>🦊a<b>b</b></i></blockquote>\n{soon}")
    await expect(page.locator("blockquote > i > b")).to_have_text("b")
    await expect(page.locator(".text time")).to_have_text("in 2 hours")


async def test_on_a_phone_links_switch_the_tab_and_the_widest_keyboard_fits(new_tab, bot):
    page = await new_tab(PHONE)
    await named(page, "Send /count to begin").tap()
    await named(page, "Write to me").tap()
    await expect(page.get_by_text("/start hello", exact=True)).to_be_visible()
    await expect(page.locator("#group")).to_be_hidden()
    await page.locator("#dm").get_by_role("link", name="/count").tap()
    await named(page.locator("#dm"), "Add me").tap()
    await expect(page.get_by_text("/start@CambioBot new", exact=True)).to_be_visible()

    await bot.show(group_of(bot).id, "Wide", [[button(f"🦊{slot}") for slot in range(9, 17)]] * 12)
    await expect(named(page, "🦊16").last).to_be_in_viewport(ratio=1)
    cut = "spans => spans.filter(span => span.scrollWidth > span.clientWidth).map(span => span.textContent)"
    assert await page.locator(".key > span").evaluate_all(cut) == []


async def test_the_menu_follows_the_persons_language_and_the_panel_shows_calls_and_budget(new_tab):
    page = await new_tab()
    await page.get_by_label("Your language").select_option("Magyar")
    await expect(page.locator("body")).to_have_attribute("data-language", "hu")
    await named(page.locator("#group"), "Commands").click()
    await page.get_by_role("option", name="Számolás").click()
    await named(page, "Bot API").click()
    await expect(page.locator("#calls summary").first).to_contain_text("sendMessage200")
    await expect(page.get_by_text("1 of 20 calls in the last minute")).to_be_visible()
    await expect(page.locator("#calls")).to_contain_text("setWebhook")
    assert "hush-hush" not in await page.content()


async def test_on_a_phone_a_row_is_48_px_a_reload_stays_put_and_a_reply_takes_the_focus(new_tab, bot):
    page = await new_tab(PHONE)
    await named(page, "Private chat").tap()
    await named(page, "Start").tap()
    await page.reload()
    await expect(page.get_by_text("/start", exact=True)).to_be_visible()
    anna = next(user for user in bot.tg.users.values() if user.name == "Anna")
    for label in ("Begin", "Begin and delete", "Begin with a popup"):
        await bot.show(anna.id, "Ready?", [[button(label)]])
        await named(page, label).tap()
        if "popup" in label:
            await named(page, "OK").tap()
        await expect(named(page, "Main").last).to_be_focused()
    upper, lower = [await named(page, label).last.bounding_box() for label in ("Other", "Main")]
    assert lower["y"] - upper["y"] == 48


async def test_a_time_counts_down_unedited_and_a_quote_stays_unfolded_through_an_edit(new_tab, bot):
    page, group = await new_tab(), group_of(bot)
    await page.clock.install(time=1000)
    await page.reload()
    await page.clock.pause_at(2000)
    quote = "<blockquote expandable>1\n2\n3\n4\n5\n6</blockquote>"
    await bot.show(group.id, f'{quote}<tg-time unix="2030" format="r">soon</tg-time>')
    await expect(page.locator(".text time")).to_have_text("in 30 seconds")
    await page.clock.run_for(5000)
    await expect(page.locator(".text time")).to_have_text(re.compile("in 2[56] seconds"))

    folded = (await page.locator("blockquote").bounding_box())["height"]
    await page.locator("blockquote[aria-expanded=false]").click()
    await bot.show(group.id, f"{quote}Edited", message_id=group.messages[-1].id)
    await expect(page.locator(".text")).to_contain_text("Edited")
    assert (await page.locator("blockquote[aria-expanded=true]").bounding_box())["height"] > 1.8 * folded


async def test_two_friends_post_an_inline_result_in_their_own_chat_and_a_button_picks_a_chat(new_tab, bot):
    anna, ben, cili = await new_tab(), await new_tab(PHONE), await new_tab()
    await named(anna, "Chat with Ben").click()
    await anna.get_by_label("Message to the chat with a friend").fill("@cam")
    await anna.keyboard.press("Enter")
    await anna.keyboard.type("<b>")
    await expect(anna.get_by_role("option", name="Apples For Anna: <b>")).to_be_visible()
    await anna.keyboard.press("ArrowDown")
    await anna.keyboard.press("Enter")
    await named(ben, "Friend unread").tap()
    await expect(ben.locator("#pair .bubble")).to_contain_text("via @CambioBotPears <b>")
    await named(ben, "Count").tap()
    await expect(anna.locator("#pair .text")).to_have_text(["Counted by Ben"])

    picker = {"query": "ripe", "allow_user_chats": True, "allow_group_chats": True}
    await bot.show(
        group_of(bot).id, "Share", [[{"text": "Share", "switch_inline_query_chosen_chat": picker}]]
    )
    await named(cili, "Share").click()
    await expect(cili.locator("#picker .chats button")).to_have_text(["DarioFriend", "Game nightGroup"])
    await named(cili, "Dario Friend").click()
    await cili.get_by_role("option", name="Apples").click()
    await expect(cili.locator("#pair .text")).to_have_text(["Apples ripe"])
    await expect(anna.locator("#pair .text")).to_have_count(1)


TOY_APP = """<!doctype html><body><script>
    const post = (eventType, eventData) => parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
    const heard = {};
    onmessage = ({ data }) => (heard[JSON.parse(data).eventType] = JSON.parse(data).eventData);
    parent.postMessage("no JSON", "*");
    for (const name of ["ready", "expand"]) post(`web_app_${name}`);
    for (const name of ["theme", "safe_area", "content_safe_area"]) post(`web_app_request_${name}`);
</script>"""


async def test_a_mini_app_opens_over_its_chat_with_signed_data_and_is_spoken_to(new_tab, bot):
    async def toy_app(request):
        return web.Response(text=TOY_APP, content_type="text/html")

    async def opened(label):
        await named(page, label).tap()
        await expect(page.locator(".mini-app.ready")).to_be_visible()
        frame = await (await page.locator("iframe").element_handle()).content_frame()
        launch = dict(parse_qsl(urlsplit(await frame.evaluate("location.href")).fragment))
        return frame, safe_parse_webapp_init_data(bot.tg.token, launch["tgWebAppData"])

    async with listen(toy_app, 0) as url:
        page, bot.tg.main_app = await new_tab(PHONE), f"{url}/app"
        link = {"text": "Open", "url": "https://t.me/CambioBot?startapp=abc"}
        await bot.show(group_of(bot).id, "An app", [[link]])
        app, data = await opened("Open")
        assert (data.user.first_name, data.start_param, data.chat_type) == ("Anna", "abc", "supergroup")
        await app.wait_for_function("heard.safe_area_changed && heard.content_safe_area_changed")
        await app.wait_for_function("heard.viewport_changed.height === innerHeight && innerWidth === 360")
        await app.wait_for_function("heard.theme_changed.theme_params.bg_color === '#ffffff'")
        await page.emulate_media(color_scheme="dark")
        await app.wait_for_function("heard.theme_changed.theme_params.bg_color === '#17212b'")
        await app.evaluate("post('web_app_trigger_haptic_feedback', {type: 'impact', impact_style: 'heavy'})")
        await expect(page.locator(".mini-app")).to_have_attribute("data-haptic", "heavy")

        await named(page, "Back to the chat").tap()
        await expect(page.get_by_text("An app", exact=True)).to_be_visible()
        await app.wait_for_function("heard.visibility_changed?.is_visible === false", polling=50)
        await named(page, "Open again").tap()
        await app.wait_for_function("heard.visibility_changed.is_visible")

        await app.evaluate("post('web_app_open_tg_link', {path_full: '/CambioBot?start=hi'})")
        await expect(page.get_by_text("/start hi", exact=True)).to_be_visible()
        await bot.show(data.user.id, "Here too", [[{"text": "Launch", "web_app": {"url": f"{url}/app"}}]])
        assert await opened("Launch") == (app, data)

        await app.evaluate("post('web_app_setup_back_button', {is_visible: true})")
        await expect(named(page, "Back")).to_be_visible()
        await named(page, "Android's Back key").tap()
        await app.wait_for_function("'back_button_pressed' in heard")
        await app.evaluate("post('web_app_setup_closing_behavior', {need_confirmation: true})")
        await app.evaluate("post('web_app_setup_back_button', {is_visible: false})")
        await expect(named(page, "Back")).to_be_hidden()
        await named(page, "Android's Back key").tap()
        await expect(page.locator(".mini-app.minimised")).to_be_visible()
        await named(page, "Close the Mini App").tap()
        await named(page, "Close anyway").tap()

        await named(page, "Private chat").tap()
        app, data = await opened("Launch")
        assert (data.start_param, data.chat_type) == (None, None)
        await app.evaluate("post('web_app_close')")
        await expect(page.locator("iframe")).to_have_count(0)

        app, _ = await opened("Launch")
        await app.evaluate("post('web_app_switch_inline_query', {query: 'x', chat_types: ['users']})")
        await named(page, "Ben Friend").tap()
        await expect(page.get_by_role("option", name="Pears For Anna: x")).to_be_visible()
        await expect(page.locator("iframe")).to_have_count(0)


async def test_a_link_to_a_message_of_the_group_opens_its_tab(new_tab, bot):
    page = await new_tab(PHONE)
    await named(page, "Send /count to begin").tap()
    await named(page, "Write to me").tap()
    await expect(page.get_by_text("/start hello", exact=True)).to_be_visible()
    dm = next(chat for chat in bot.tg.chats.values() if chat.kind == "private" and chat.messages)
    await bot.show(dm.id, "A game is on", [[{"text": "Go there", "url": "https://t.me/c/2000000001/1"}]])
    await named(page, "Go there").tap()
    await expect(page.locator("#group")).to_be_visible()
