import asyncio
import json
from urllib.parse import urlencode

import pytest

from cambio_tg.sandbox import TOKEN, Answer, Telegram
from tests.harness.virtual_time import simulated
from tests.sandbox.scene import Scene, keys, now

FORM, JSON = "application/x-www-form-urlencoded", "application/json"


@pytest.fixture
def s():
    return Scene()


@pytest.mark.parametrize(
    ("path", "content_type", "body", "status"),
    [
        (f"/bot{TOKEN}/GETME", "", b"", 200),
        ("/bot1:wrong/getMe", "", b"", 401),
        ("/botnonsense/getMe", "", b"", 404),
        (f"/bot{TOKEN}/sendDragon", "", b"", 404),
        (f"/bot{TOKEN}/getMe?colour=red", "", b"", 400),
        (f"/bot{TOKEN}/getMe", JSON, b"[", 400),
        (f"/bot{TOKEN}/getMe", JSON, b"[]", 400),
        (f"/bot{TOKEN}/sendMessage", FORM, b"chat_id=1&text=%ff", 400),
        (f"/bot{TOKEN}/sendMessage", JSON, b'{"chat_id": [], "text": "a"}', 400),
    ],
)
@simulated
async def test_a_request_needs_the_token_a_known_method_and_known_parameters(
    path, content_type, body, status
):
    assert (await Telegram().request(path, content_type, body))[0] == status


@simulated
async def test_a_form_and_json_mean_the_same(s):
    params = {"chat_id": s.group.id, "text": "12", "protect_content": True, "reply_markup": keys("ab")}
    strings = {name: value if name == "text" else json.dumps(value) for name, value in params.items()}
    for content_type, body in [
        (JSON, json.dumps(params)),
        (JSON, json.dumps(strings)),
        (FORM, urlencode(strings)),
    ]:
        await s.tg.request(f"/bot{TOKEN}/sendMessage", content_type, body.encode())
        message = s.group.messages[-1]
        assert (message.text, message.labels, message.protected) == ("12", ["a", "b"], True)
        assert (s.tg.calls[-1].params, s.tg.calls[-1].status) == (params, 200)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (keys("123456789")["inline_keyboard"], "reply markup is too long"),
        (keys(*["12345"] * 20, "1")["inline_keyboard"], "reply markup is too long"),
        ([[{"text": "a" * 60, "callback_data": "b" * 64}] * 8] * 12, "reply markup is too long"),
        ([[{"text": "a", "callback_data": "é" * 33}]], "BUTTON_DATA_INVALID"),
        ([[{"text": "a", "callback_data": ""}]], "BUTTON_DATA_INVALID"),
        ([[{"text": "a"}]], "needs callback_data or a url"),
        ([[{"text": "a", "callback_data": "a", "switch_inline_query": ""}]], "or one other action"),
        ([[{"text": "a", "switch_inline_query_chosen_chat": {"query": "a"}}]], "at least one chat type"),
        ([[{"text": "a", "web_app": {"url": "http://bot.test/app"}}]], "Only HTTPS links"),
        ([[{"text": "a", "url": "https://t.me/CambioBot?startapp=a:b"}]], "BUTTON_URL_INVALID"),
        ([[{"text": " ", "callback_data": "a"}]], "text must be non-empty"),
        ([[{"text": "a", "callback_data": "a", "style": "pink"}]], "style"),
        ([[{"text": "a", "url": "javascript:alert(1)"}]], "BUTTON_URL_INVALID"),
        ([[{"text": "a", "url": "https://t.me/CambioBot?start=" + "a" * 65}]], "BUTTON_URL_INVALID"),
    ],
)
@simulated
async def test_a_bad_keyboard_is_refused(s, rows, reason):
    assert reason in await s.send_error(reply_markup={"inline_keyboard": rows})


@simulated
async def test_a_hundred_buttons_fit_in_rows_of_eight(s):
    assert len((await s.send(reply_markup=keys(*["12345678"] * 12, "1234"))).buttons) == 100


@simulated
async def test_an_edit_makes_a_new_snapshot_and_drops_a_keyboard_that_it_does_not_repeat(s):
    changes = []
    s.group.subscribe(changes.append)
    message = await s.send("One", reply_markup=keys("a"))
    await s.ok("editMessageReplyMarkup", chat_id=s.group.id, message_id=message.id, reply_markup=keys("b"))
    await s.edit(message, "Two")
    await s.delete(message)
    assert [(kind, shown.text, shown.labels) for kind, shown in changes] == [
        ("sent", "One", ["a"]),
        ("edited", "One", ["b"]),
        ("edited", "Two", []),
        ("deleted", "Two", []),
    ]


@simulated
async def test_only_a_standing_message_of_the_bot_can_be_changed(s):
    mine, theirs = await s.send("One"), s.tg.say(s.ben, s.group, "Hi")
    assert "message is not modified" in (await s.edit(mine, "One\n"))["description"]
    assert "message can't be edited" in (await s.edit(theirs, "Two"))["description"]
    assert "message can't be deleted" in (await s.delete(theirs))["description"]
    s.tg.delete(mine)
    assert "message to edit not found" in (await s.edit(mine, "Two"))["description"]
    assert "message to delete not found" in (await s.delete(mine))["description"]


@simulated
async def test_after_two_days_a_message_can_be_edited_but_not_deleted(s):
    message = await s.send()
    await asyncio.sleep(48 * 3600 + 1)
    assert (await s.edit(message, "Two"))["ok"]
    assert "message can't be deleted" in (await s.delete(message))["description"]


@simulated
async def test_a_dm_reaches_only_someone_who_has_started_the_bot_and_not_blocked_it(s):
    dm = s.tg.private_chat(s.anna)
    assert await s.send_error(chat=dm) == "403 Forbidden: bot can't initiate conversation with a user"
    s.tg.say(s.anna, dm, "/start")
    message = await s.send(chat=dm)
    s.tg.block(s.anna)
    assert await s.send_error(chat=dm) == "403 Forbidden: bot was blocked by the user"
    assert (await s.edit(message, "Two"))["error_code"] == 403
    s.tg.unblock(s.anna)
    await s.send(chat=dm)
    s.tg.deactivate(s.anna)
    assert await s.send_error(chat=dm) == "403 Forbidden: user is deactivated"
    assert await s.error("sendMessage", chat_id=404, text="a") == "400 Bad Request: chat not found"


@pytest.mark.parametrize("kind", ["group", "supergroup"])
@simulated
async def test_the_bot_writes_in_a_group_only_while_it_is_a_member_and_not_muted(s, kind):
    group = s.tg.add_group("Others", [s.ben], kind=kind)
    assert await s.send_error(chat=group) == f"403 Forbidden: bot is not a member of the {kind} chat"
    s.tg.add_bot(group)
    message = await s.send(chat=group)
    s.tg.mute_bot(group)
    assert "not enough rights to send text messages" in await s.send_error(chat=group)
    assert "have no write access" in (await s.edit(message, "Two"))["description"]
    s.tg.unmute_bot(group)
    assert (await s.edit(message, "Two"))["ok"]
    s.tg.kick_bot(group)
    assert await s.send_error(chat=group) == f"403 Forbidden: bot was kicked from the {kind} chat"
    s.tg.delete_group(group)
    assert await s.send_error(chat=group) == "403 Forbidden: the group chat was deleted"


@simulated
async def test_a_topic_takes_messages_only_while_it_is_open():
    s = Scene(forum=True)
    topic = s.tg.add_topic(s.group, id=42)
    s.tg.close_topic(s.group, topic)
    assert await s.send_error(message_thread_id=42) == "400 Bad Request: TOPIC_CLOSED"
    s.tg.reopen_topic(s.group, topic)
    message = await s.send(message_thread_id=42)
    assert message.topic == 42
    s.tg.delete_topic(s.group, topic)
    assert message not in s.group.messages
    assert await s.send_error(message_thread_id=42) == "400 Bad Request: message thread not found"


@simulated
async def test_a_tap_is_answered_once_in_200_characters_and_within_ten_seconds(s):
    message = await s.send(reply_markup=keys("a"))
    tap, late = s.tg.tap(s.anna, message, "a"), s.tg.tap(s.ben, message, "a")
    assert "TOO_LONG" in await s.error("answerCallbackQuery", callback_query_id=tap.id, text="a" * 201)
    assert "URL_INVALID" in await s.error("answerCallbackQuery", callback_query_id=tap.id, url="https://a.b")
    await s.ok("answerCallbackQuery", callback_query_id=tap.id, text="a" * 200, show_alert=True)
    assert await tap.answered() == Answer("a" * 200, alert=True)
    assert "query is too old" in await s.error("answerCallbackQuery", callback_query_id=tap.id)
    assert (await late.answered(), now()) == (None, 10)
    await asyncio.sleep(0.1)
    assert "query is too old" in await s.error("answerCallbackQuery", callback_query_id=late.id)


@simulated
async def test_the_menu_is_that_of_the_narrowest_scope_in_the_persons_language(s):
    for command, scope, language in [
        ("any", "default", ""),
        ("group", "all_group_chats", ""),
        ("csoport", "all_group_chats", "hu"),
        ("admin", "all_chat_administrators", ""),
    ]:
        commands = [{"command": command, "description": "…"}]
        await s.ok("setMyCommands", commands=commands, scope={"type": scope}, language_code=language)
    assert list(s.tg.profile.menu(s.anna, s.group)) == ["admin"]
    assert list(s.tg.profile.menu(s.ben, s.group)) == ["csoport"]
    assert list(s.tg.profile.menu(s.ben, s.tg.private_chat(s.ben))) == ["any"]


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("setMyCommands", {"commands": [{"command": "Big", "description": "a"}]}),
        ("setMyCommands", {"commands": [{"command": "a", "description": "a" * 257}]}),
        ("setMyCommands", {"commands": [], "scope": {"type": "chat"}}),
        ("setMyDescription", {"description": "a" * 513}),
        ("setMyDescription", {"description": "a", "language_code": "pt-br"}),
        ("setMyShortDescription", {"short_description": "a" * 121}),
        ("setWebhook", {"url": "nowhere"}),
        ("setWebhook", {"url": "http://127.0.0.1:1", "secret_token": "a b"}),
        ("setWebhook", {"url": "http://127.0.0.1:1", "max_connections": 101}),
    ],
)
@simulated
async def test_a_setting_past_its_limit_is_refused(s, method, params):
    assert (await s.error(method, **params)).startswith("400")


@simulated
async def test_the_log_of_calls_can_be_bounded_while_the_totals_go_on():
    tg = Telegram(keep_calls=2)
    for _ in range(5):
        await tg.request(f"/bot{TOKEN}/getMe", "", b"")
    assert (len(tg.calls), tg.totals["getMe", 200]) == (2, 5)


@simulated
async def test_members_can_be_hidden_from_a_bot_that_is_no_admin_while_the_admins_are_not(s):
    s.tg.hide_members = True
    assert "CHAT_ADMIN_REQUIRED" in await s.error("getChatMember", chat_id=s.group.id, user_id=s.anna.id)
    assert (await s.ok("getChatMember", chat_id=s.group.id, user_id=s.tg.bot.id))["status"] == "member"
    admins = await s.ok("getChatAdministrators", chat_id=s.group.id)
    assert [admin["user"]["id"] for admin in admins] == [s.anna.id]
    s.tg.add_bot(s.group, admin=True)
    assert (await s.ok("getChatMember", chat_id=s.group.id, user_id=s.ben.id))["status"] == "member"


@simulated
async def test_the_bot_can_leave_a_group_once_and_a_private_chat_never(s):
    await s.ok("leaveChat", chat_id=s.group.id)
    assert s.heard()[-1]["my_chat_member"]["new_chat_member"]["status"] == "left"
    assert await s.send_error() == "403 Forbidden: bot is not a member of the supergroup chat"
    assert (await s.error("leaveChat", chat_id=s.group.id)).startswith("403")
    s.tg.say(s.ben, s.tg.private_chat(s.ben), "/start")
    assert "private chats" in await s.error("leaveChat", chat_id=s.ben.id)
