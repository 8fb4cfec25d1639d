"""aiogram's models are an independent statement of the Bot API's shapes."""

import asyncio

import msgspec
import pytest
from aiogram import methods, types
from pydantic import BaseModel, TypeAdapter

from cambio_tg.sandbox import parameters, shapes
from tests.harness.virtual_time import simulated
from tests.sandbox.scene import HOOK, Scene, article, keys

RICH = (
    "<b>b</b><i>i</i><u>u</u><s>s</s><code>c</code><pre>p</pre><tg-spoiler>x</tg-spoiler>"
    '<a href="https://a.b">a</a><a href="tg://user?id={}">m</a>'
    '<tg-time unix="99" format="r">t</tg-time><blockquote>q</blockquote> /go'
)


def unknown_fields(value):
    if isinstance(value, list):
        return [name for item in value for name in unknown_fields(item)]
    if not isinstance(value, BaseModel):
        return []
    return [*value.model_extra, *unknown_fields([getattr(value, name) for name in value.model_fields_set])]


def test_the_check_sees_a_misspelt_field_deep_inside():
    message = {"message_id": 1, "date": 1, "chat": {"id": 1, "type": "group", "titel": "a"}}
    assert unknown_fields(types.Update(update_id=1, message=message)) == ["titel"]


@simulated
async def test_every_kind_of_update_has_the_bot_apis_shape():
    s = Scene(forum=True)
    tg, topic = s.tg, s.tg.add_topic(s.group)
    kinds = ["message", "edited_message", "callback_query", "my_chat_member", "chat_member", "inline_query"]
    await s.ok("getUpdates", allowed_updates=kinds)
    markup = {"inline_keyboard": [[{"text": "a", "callback_data": "a", "style": "danger"}]]}
    board = await s.send(
        RICH.format(s.ben.id), parse_mode="HTML", reply_markup=markup, message_thread_id=topic
    )
    tg.tap(s.ben, board, "a")
    tg.tap(s.ben, board, "a", inaccessible=True)
    tg.edit(tg.say(s.ben, s.group, "/go", reply_to=board), "/stop")
    tg.inline_mode = True
    asking = asyncio.create_task(tg.ask_inline(s.ben, s.group))
    await asyncio.sleep(1)
    query = list(tg.updates.pending.values())[-1].decoded()["inline_query"]
    await s.ok("answerInlineQuery", inline_query_id=query["id"], results=[article(reply_markup=keys("a"))])
    tg.tap(s.ben, tg.post_result(s.ben, s.group, (await asking)[0]), "a")
    tg.forward(s.ben, board, tg.private_chat(s.ben))
    tg.say(s.anna, s.group, "/go", anonymous=True)
    tg.say(s.anna, s.group, "/go", as_channel=True)
    tg.say(s.ben, tg.private_chat(s.ben), "/start")
    tg.block(s.ben)
    tg.close_topic(s.group, topic)
    tg.reopen_topic(s.group, topic)
    tg.mute_bot(s.group)
    tg.add_bot(s.group, admin=True)
    tg.leave(s.ben, s.group, by=s.anna)
    tg.join(s.ben, s.group)
    tg.kick_bot(s.group)
    tg.upgrade(s.add_group(kind="group"))
    updates = [types.Update.model_validate(update) for update in await s.ok("getUpdates")]
    assert {update.event_type for update in updates} == set(kinds)
    assert unknown_fields(updates) == []
    assert isinstance(updates[2].callback_query.message, types.InaccessibleMessage)
    assert len(updates[1].callback_query.message.entities) == 12


@simulated
async def test_every_method_takes_the_bot_apis_parameters_and_returns_its_shape():
    s = Scene()
    s.tg.add_bot(s.group, admin=True)
    message = await s.send(reply_markup=keys("a"))
    chat, place = {"chat_id": s.group.id}, {"chat_id": s.group.id, "message_id": message.id}
    s.tg.inline_mode = True
    asking = asyncio.create_task(s.tg.ask_inline(s.ben, s.group))
    await asyncio.sleep(1)
    calls = {
        "answerInlineQuery": {"inline_query_id": s.heard()[-1]["inline_query"]["id"], "results": [article()]},
        "getMe": {},
        "getUpdates": {},
        "answerCallbackQuery": {"callback_query_id": s.tg.tap(s.ben, message, "a").id},
        "sendMessage": chat | {"text": "a", "protect_content": True, "reply_parameters": {"message_id": 1}},
        "editMessageText": place | {"text": "b"},
        "editMessageReplyMarkup": place | {"reply_markup": keys("b")},
        "deleteMessage": place,
        "getChatMember": chat | {"user_id": s.ben.id},
        "getChatAdministrators": chat,
        "setMyCommands": {"commands": []},
        "setMyDescription": {},
        "setMyShortDescription": {},
        "setWebhook": {"url": HOOK, "allowed_updates": ["message"], "drop_pending_updates": True},
        "getWebhookInfo": {},
        "deleteWebhook": {},
        "leaveChat": chat,
    }
    assert set(calls) == set(s.tg._methods)
    for name, params in calls.items():
        model = getattr(methods, name[0].upper() + name[1:])
        ours = {field.name for field in msgspec.structs.fields(s.tg._methods[name].shape)}
        assert ours <= set(model.model_fields), name
        result = TypeAdapter(model.__returning__).validate_python(await s.ok(name, **params))
        assert unknown_fields(result) == [], name
    assert len(await asking) == 1


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (shapes.Button, types.InlineKeyboardButton),
        (shapes.ChatPicker, types.SwitchInlineQueryChosenChat),
        (parameters.Article, types.InlineQueryResultArticle),
        (parameters.TextContent, types.InputTextMessageContent),
    ],
)
def test_what_stands_inside_a_parameter_has_the_bot_apis_names(ours, theirs):
    assert {field.encode_name for field in msgspec.structs.fields(ours)} <= set(theirs.model_fields)
