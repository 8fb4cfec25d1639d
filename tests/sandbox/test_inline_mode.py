import asyncio

import pytest

from cambio_tg.sandbox import Limits
from tests.harness.virtual_time import simulated
from tests.sandbox.scene import Scene, article, keys, now

LINK = {"text": "Link", "url": "https://t.me/CambioBot?startapp=a"}
BUTTONS = {"inline_keyboard": [[{"text": "a", "callback_data": "a"}, LINK], *keys("b")["inline_keyboard"]]}


class InlineScene(Scene):
    """Its bot answers each query with `self.answer`, and notes the replies that it gets."""

    def __init__(self, limits=None):
        super().__init__(limits)
        self.tg.inline_mode = True
        self.pair = self.tg.pair_chat(self.anna, self.ben)
        self.answer = {"results": [article("<b>Hi</b>", reply_markup=BUTTONS)]}
        self.replies = []

    async def ask(self, user=None, chat=None, query=""):
        await self.hook(self.respond)
        return await self.tg.ask_inline(user or self.anna, chat or self.pair, query)

    async def respond(self, update):
        if query := update.get("inline_query"):
            self.replies.append(
                await self.call("answerInlineQuery", inline_query_id=query["id"], **self.answer)
            )
        return 200, b""

    async def post(self, chat):
        return self.tg.post_result(self.anna, chat, (await self.ask(chat=chat))[0])

    async def edit_inline(self, message, text, **params):
        return await self.call("editMessageText", inline_message_id=message.inline_id, text=text, **params)


@pytest.fixture
def s():
    return InlineScene()


@simulated
async def test_inline_mode_is_off_until_it_is_switched_on():
    s = Scene()
    assert not (await s.ok("getMe"))["supports_inline_queries"]
    with pytest.raises(ValueError, match="inline mode is off"):
        await s.tg.ask_inline(s.anna, s.group)
    s.tg.inline_mode = True
    assert (await s.ok("getMe"))["supports_inline_queries"]
    assert (await s.tg.ask_inline(s.anna, s.group, "unanswered"), now()) == ([], 10)
    late = s.heard()[0]["inline_query"]
    assert "query is too old" in await s.error("answerInlineQuery", inline_query_id=late["id"], results=[])


@pytest.mark.parametrize(
    ("options", "asked"),
    [({}, ["Anna", "Anna"]), ({"is_personal": True}, ["Anna", "Ben", "Anna"])],
)
@simulated
async def test_results_are_cached_for_five_minutes_and_for_everyone_unless_personal(s, options, asked):
    s.answer |= options
    for pause, user in [(0, s.anna), (0, s.ben), (299, s.anna), (1, s.anna)]:
        await asyncio.sleep(pause)
        assert [result.text for result in await s.ask(user)] == ["Hi"]
    assert [update["inline_query"]["from"]["first_name"] for _, update, _ in s.posts] == asked


@pytest.mark.parametrize(
    ("results", "reason"),
    [
        ([article(), article()], "RESULT_ID_DUPLICATE"),
        ([article(id=str(number)) for number in range(51)], "RESULTS_TOO_MUCH"),
        ([article(id="a" * 65)], "RESULT_ID_INVALID"),
        ([article(title="")], "ARTICLE_TITLE_EMPTY"),
        ([article("<b>")], "can't parse entities"),
        (
            [
                article(
                    reply_markup={"inline_keyboard": [[{"text": "a", "web_app": {"url": "https://a.test"}}]]}
                )
            ],
            "BUTTON_TYPE_INVALID",
        ),
    ],
)
@simulated
async def test_bad_results_are_refused(s, results, reason):
    s.answer = {"results": results}
    assert await s.ask() == []
    assert reason in s.replies[0]["description"]


@pytest.mark.parametrize("chat_type", ["private", "supergroup"])
@simulated
async def test_in_a_chat_without_the_bot_it_knows_a_message_by_its_inline_id_alone(s, chat_type):
    chat = s.pair if chat_type == "private" else s.tg.add_group("Others", [s.anna, s.ben])
    first, second = await s.post(chat), await s.post(chat)
    tap = s.tg.tap(s.ben, first, "a").update["callback_query"]
    await s.tg.delivered()
    assert [list(update)[1] for _, update, _ in s.posts] == ["inline_query", "callback_query"]
    assert s.posts[0][1]["inline_query"]["chat_type"] == chat_type
    assert set(tap) == {"id", "from", "inline_message_id", "chat_instance", "data"}
    assert tap["inline_message_id"] == first.inline_id != second.inline_id

    assert (await s.edit_inline(first, "Two", reply_markup=keys("b")))["result"] is True
    assert [(message.sender, message.text) for message in chat.messages] == [(s.anna, "Two"), (s.anna, "Hi")]
    assert s.tg.tap(s.ben, first, "a").dropped
    assert "not modified" in (await s.edit_inline(first, "Two", reply_markup=keys("b")))["description"]
    assert not (await s.delete(first))["ok"]
    assert not (await s.call("sendMessage", chat_id=chat.id, text="a"))["ok"]
    s.tg.delete(first)
    assert "MESSAGE_ID_INVALID" in (await s.edit_inline(first, "Three"))["description"]


@simulated
async def test_in_its_own_group_the_bot_hears_its_result_but_cannot_edit_it_by_the_chat(s):
    message = await s.post(s.group)
    await s.tg.delivered()
    assert s.posts[-1][1]["message"]["via_bot"]["id"] == s.tg.bot.id
    assert "can't be edited" in (await s.edit(message, "Two"))["description"]
    assert "identifier is not specified" in await s.error("editMessageText", chat_id=s.group.id, text="a")


@pytest.mark.parametrize("place", ["pair", "group"])
@simulated
async def test_inline_edits_take_from_their_chats_budget_and_meet_its_faults(place):
    s = InlineScene(Limits(chat_per_second=None))
    chat = getattr(s, place)
    first, second = await s.post(chat), await s.post(chat)
    s.tg.faults.once("502", chat=chat)
    replies = [await s.edit_inline(first, str(number)) for number in range(21)]
    assert [reply.get("error_code") for reply in replies] == [502] + [None] * 20
    assert ((await s.edit_inline(second, "More"))["error_code"], s.tg.flood.used(chat)) == (429, 20)


@simulated
async def test_a_forwarded_copy_keeps_only_its_links_and_no_edit_reaches_it(s):
    message = await s.post(s.pair)
    copy = s.tg.forward(s.ben, message, s.group)
    await s.edit_inline(message, "Two")
    assert s.group.messages[-1] == copy
    assert (copy.text, copy.labels, len(copy.keyboard), copy.inline_id) == ("Hi", ["Link"], 1, None)
    with pytest.raises(ValueError, match="protected"):
        s.tg.forward(s.ben, await s.send(protect_content=True), s.pair)


@pytest.mark.parametrize(
    ("action", "chat_types"),
    [
        ({"switch_inline_query": "q"}, ["private", "supergroup", "sender"]),
        ({"switch_inline_query_current_chat": "q"}, ["supergroup"]),
        ({"switch_inline_query_chosen_chat": {"query": "q", "allow_user_chats": True}}, ["private"]),
        ({"switch_inline_query_chosen_chat": {"query": "q", "allow_group_chats": True}}, ["supergroup"]),
    ],
)
@simulated
async def test_a_button_starts_its_query_only_in_the_chats_that_it_allows(s, action, chat_types):
    s.answer["cache_time"] = 0
    await s.hook(s.respond)
    message = await s.send(reply_markup={"inline_keyboard": [[{"text": "Share", **action}]]})
    for chat in (s.pair, s.group, s.tg.private_chat(s.anna)):
        try:
            await s.tg.switch_inline(s.anna, message, "Share", chat)
        except ValueError as refusal:
            assert "leads to no inline query" in str(refusal)
    queries = [update["inline_query"] for _, update, _ in s.posts]
    assert [(query["query"], query["chat_type"]) for query in queries] == [("q", kind) for kind in chat_types]
