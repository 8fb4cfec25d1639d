import asyncio
import math

import pytest

from cambio_tg.sandbox import Answer
from tests.harness.virtual_time import simulated
from tests.sandbox.scene import Scene, keys, now


@pytest.fixture
def s():
    return Scene()


def texts(updates):
    return [update["message"]["text"] for update in updates]


@pytest.mark.parametrize(
    ("text", "private", "open"),
    [
        ("hello", 0, 1),
        ("try /go", 0, 1),
        ("/go@OtherBot", 0, 1),
        ("/go", 1, 1),
        ("/Go@cambiobot please", 1, 1),
    ],
)
def test_in_privacy_mode_the_bot_hears_only_its_commands(s, text, private, open):
    s.tg.say(s.ben, s.group, text)
    assert len(s.heard()) == private
    s.tg.privacy = False
    s.tg.say(s.ben, s.group, text)
    assert len(s.heard()) == open


@simulated
async def test_unheard_chat_still_uses_up_message_ids(s):
    first = await s.send()
    for _ in range(3):
        s.tg.say(s.ben, s.group, "chatter")
    assert (await s.send()).id == first.id + 4


@simulated
async def test_private_chats_and_basic_groups_share_their_message_ids_and_a_supergroup_has_its_own(s):
    basic, other = s.add_group(kind="group"), s.add_group(kind="group")
    first = [(await s.send(chat=chat)).id for chat in (basic, s.group)]
    s.tg.say(s.ben, s.tg.private_chat(s.ben), "/start")
    await s.send(chat=other)
    assert [(await s.send(chat=chat)).id for chat in (basic, s.group)] == [first[0] + 3, first[1] + 1]


@simulated
async def test_strictly_a_bare_command_reaches_only_the_last_bot_to_post(s):
    s.tg.strict_commands = True
    other = s.tg.add_user("Other", is_bot=True)
    s.group.members[other.id] = "member"
    s.tg.say(s.ben, s.group, "/one")
    await s.send()
    s.tg.say(s.ben, s.group, "/two")
    s.tg.say(other, s.group, "Beep")
    s.tg.say(s.ben, s.group, "/three")
    s.tg.say(s.ben, s.group, "/four@CambioBot")
    assert texts(s.heard()) == ["/two", "/four@CambioBot"]


def test_an_anonymous_admin_posts_as_the_shared_fake_user(s):
    s.tg.say(s.anna, s.group, "/go", anonymous=True)
    [update] = s.heard()
    assert (update["message"]["from"]["id"], update["message"]["sender_chat"]["id"]) == (
        1087968824,
        s.group.id,
    )
    with pytest.raises(ValueError, match="Only an admin"):
        s.tg.say(s.ben, s.group, "/go", anonymous=True)


def test_a_thread_id_names_a_topic_only_with_its_flag(s):
    forum, root = s.add_group(forum=True), s.tg.say(s.anna, s.group, "Who plays?")
    s.tg.say(s.ben, s.group, "/go", reply_to=root)
    s.tg.say(s.ben, forum, "/go")
    s.tg.say(s.ben, forum, "/go", topic=42)
    commands = [update["message"] for update in s.heard() if "text" in update.get("message", ())]
    assert [(message.get("message_thread_id"), message.get("is_topic_message")) for message in commands] == [
        (root.id, None),
        (None, None),
        (42, True),
    ]


def test_an_edited_command_is_another_kind_of_update(s):
    s.tg.edit(s.tg.say(s.ben, s.group, "oops"), "/go")
    assert [update["edited_message"]["text"] for update in s.heard()] == ["/go"]


@pytest.mark.parametrize(
    ("notices", "expected"),
    [("old_first", ["to", "from"]), ("new_first", ["from", "to"]), ("withheld", [])],
)
@simulated
async def test_an_upgraded_group_points_to_its_supergroup(notices, expected):
    s = Scene(kind="group")
    new = s.tg.upgrade(s.group, notices)
    fields = [name for update in s.heard() for name in update["message"] if name.startswith("migrate")]
    assert fields == [f"migrate_{way}_chat_id" for way in expected]
    refusal = await s.call("sendMessage", chat_id=s.group.id, text="a")
    assert refusal["parameters"] == {"migrate_to_chat_id": new.id}
    assert (await s.send(chat=new)).chat.is_admin(s.anna)


@simulated
async def test_someone_who_left_is_no_member_and_cannot_write(s):
    s.tg.leave(s.ben, s.group)
    assert [update["message"]["left_chat_member"]["id"] for update in s.heard()] == [s.ben.id]
    assert (await s.ok("getChatMember", chat_id=s.group.id, user_id=s.ben.id))["status"] == "left"
    with pytest.raises(ValueError, match="cannot write"):
        s.tg.say(s.ben, s.group, "/go")


@simulated
async def test_a_tap_has_the_data_that_was_seen_and_the_message_that_stands_now(s):
    seen = await s.send("One", reply_markup=keys("a"))
    await s.edit(seen, "Two", reply_markup=keys("b"))
    query = s.tg.tap(s.ben, seen, "a").update["callback_query"]
    assert (query["data"], query["message"]["text"], query["message"]["reply_markup"]) == (
        "a",
        "Two",
        keys("b"),
    )
    assert (
        s.tg.tap(s.ben, seen, data="forged", inaccessible=True).update["callback_query"]["message"]["date"]
        == 0
    )
    s.tg.delete(seen)
    assert s.tg.tap(s.ben, seen, "a").update["callback_query"]["message"]["date"] == 0
    with pytest.raises(LookupError, match="No button 'z'"):
        s.tg.tap(s.ben, seen, "z")


def test_a_deep_link_starts_the_bot_or_adds_it_to_a_group(s):
    other = s.tg.add_group("Others", [s.ben])
    s.tg.follow(s.ben, "https://t.me/CambioBot?start=abc")
    s.tg.follow(s.ben, "https://t.me/CambioBot?startgroup=new", other)
    start, added, _, greeting = s.heard()
    assert texts([start, greeting]) == ["/start abc", "/start@CambioBot new"]
    assert added["my_chat_member"]["new_chat_member"]["status"] == "member"


@simulated
async def test_a_chat_can_be_awaited(s):
    asyncio.get_running_loop().call_later(3, s.tg.say, s.ben, s.group, "Late")
    assert await s.group.changed(within=1) is None
    assert (await s.group.wait_for(lambda message: message.text == "Late")).sender is s.ben
    assert now() == 3
    with pytest.raises(TimeoutError, match="Late"):
        await s.group.wait_for(lambda message: message.text == "Never")


@simulated
async def test_a_tap_is_dropped_if_its_data_has_left_the_message_unless_it_is_forged(s):
    seen = await s.send("One", reply_markup=keys("ab"))
    await s.edit(seen, "Two", reply_markup=keys("c", "b"))
    stale, moved = s.tg.tap(s.ben, seen, "a"), s.tg.tap(s.ben, seen, "b")
    forged = s.tg.tap(s.ben, seen, data="a")
    assert s.heard() == [moved.update, forged.update]
    assert (stale.dropped, moved.dropped, await stale.answered()) == (True, False, None)
    assert "query ID is invalid" in await s.error("answerCallbackQuery", callback_query_id=stale.id)


@pytest.mark.parametrize(
    ("lag", "grace", "data", "dropped"),
    [
        (0.5, 0, "3", False),
        (1.5, 0, "2", True),
        (1.5, 2, "2", False),
        (3.5, 2, "1", True),
        (99, math.inf, "1", False),
    ],
)
@simulated
async def test_a_lagging_app_taps_what_it_still_shows_which_arrives_only_within_the_grace(
    s, lag, grace, data, dropped
):
    def marked(data):
        return {"inline_keyboard": [[{"text": "Go", "callback_data": data}]]}

    s.tg.stale_grace = grace
    message = await s.send(reply_markup=marked("1"))
    for later in "23":
        await asyncio.sleep(2)
        await s.edit(message, "Hello", reply_markup=marked(later))
    await asyncio.sleep(1)
    tap = s.tg.tap(s.ben, s.group.messages[-1], "Go", lag=lag)
    assert (tap.data, tap.dropped, len(s.heard())) == (data, dropped, not dropped)


@simulated
async def test_the_desktop_app_discards_an_answer_whose_message_is_gone(s):
    message = await s.send(reply_markup=keys("a"))
    early, late = (s.tg.tap(s.ben, message, "a", desktop=True) for _ in range(2))
    phone = s.tg.tap(s.anna, message, "a")
    await s.ok("answerCallbackQuery", callback_query_id=early.id, text="Seen")
    await s.delete(message)
    for tap in (late, phone):
        await s.ok("answerCallbackQuery", callback_query_id=tap.id, text="Seen")
    assert [await tap.answered() for tap in (early, late, phone)] == [Answer("Seen"), None, Answer("Seen")]
    assert late.discarded
