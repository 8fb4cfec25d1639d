"""python-telegram-bot, as it comes, against the simulated Telegram on real sockets."""

import pytest
from aiohttp import web
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, Update, error

from cambio_tg.sandbox import RetryAfter, serve
from cambio_tg.sandbox.network import listen
from tests.sandbox.scene import Scene, answer_in_response


@pytest.fixture
def s():
    return Scene(kind="group")


@pytest.fixture
async def bot(s):
    async with serve(s.tg) as url, Bot(s.tg.token, base_url=f"{url}/bot") as bot:
        yield bot


async def test_a_tap_goes_to_a_real_webhook_and_its_answer_comes_back(s, bot):
    taps = []

    async def webhook(request):
        update = await request.json()
        taps.append(Update.de_json(update, bot).callback_query)
        return web.Response(body=(await answer_in_response(update))[1])

    markup = InlineKeyboardMarkup([[InlineKeyboardButton("Go", callback_data="go", style="success")]])
    await bot.send_message(s.group.id, "🦊 <b>A&amp;B</b>", "HTML", reply_markup=markup)
    async with listen(webhook, 0) as url:
        await bot.set_webhook(url, allowed_updates=["callback_query"], secret_token="123")
        assert (await s.tg.tap(s.ben, s.group.messages[-1], "Go").answered()).text == "go"
    assert (taps[0].message.text_html, taps[0].message.reply_markup) == ("🦊 <b>A&amp;B</b>", markup)


async def test_the_library_reads_members_and_polls(s, bot):
    s.tg.mute_bot(s.group)
    assert [update.my_chat_member.new_chat_member.status for update in await bot.get_updates()] == [
        "restricted"
    ]
    s.tg.add_bot(s.group, admin=True)
    assert [admin.status for admin in await bot.get_chat_administrators(s.group.id)] == [
        "creator",
        "administrator",
    ]


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_the_library_raises_its_own_error_for_each_refusal(s, bot):
    with pytest.raises(error.Forbidden):
        await bot.send_message(s.anna.id, "a")
    with pytest.raises(error.BadRequest, match="parse entities"):
        await bot.send_message(s.group.id, "<", "HTML")
    for fault, raised in [
        ("lose_reply", error.NetworkError),
        ("502", error.NetworkError),
        ("429", error.RetryAfter),
    ]:
        s.tg.faults.once(fault)
        with pytest.raises(raised) as caught:
            await bot.send_message(s.group.id, "a")
        assert type(caught.value) is raised
    s.tg.upgrade(s.group)
    with pytest.raises(error.ChatMigrated):
        await bot.send_message(s.group.id, "a")


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("soon", None)])
async def test_a_real_webhooks_retry_after_is_read(s, header, seconds):
    async def webhook(request):
        return web.Response(status=503, headers={"Retry-After": header})

    async with s.tg, listen(webhook, 0) as url:
        response = await s.tg.post(url, {}, b"{}")
    assert (response[0], response.seconds if isinstance(response, RetryAfter) else None) == (503, seconds)
