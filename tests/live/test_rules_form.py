"""The lobby's form of house rules: what the server makes of a save, and the form itself in a browser."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.harness.live_club import live_club
from tests.harness.processes import COMMAND, Process
from tests.harness.virtual_time import simulated
from tests.live.scene import lobby, stored_table
from tests.playground.person import Person


async def opened(here, group, user):
    """A phone at the lobby, and the descriptions of the form that it has been sent."""
    phone = await here.phone(user, group)
    forms = [frame["form"] for frame in phone.frames if frame["type"] == "texts"]
    phone.received.subscribe(lambda frame: frame["type"] == "texts" and forms.append(frame["form"]))
    return phone, forms


async def save(phone, form, **changes):
    choices = {field: word for field, word in form["values"].items() if field != "halves"} | changes
    return await phone.move("save_rules", choices=choices, fingerprint=form["fingerprint"])


@simulated
async def test_a_saved_form_shows_in_the_chat_before_the_deal_that_follows_it_at_once():
    async with live_club() as here:
        group = await lobby(here, 2)
        anna, forms = await opened(here, group, group.users[0])
        texts = []
        group.chat.subscribe(lambda change: texts.append(change.message.text))
        assert (await save(anna, forms[-1], queen_points="12", turn_seconds="120"))["ok"]
        assert (await anna.move("deal"))["ok"] and anna.view["stage"] == "lobby"
        await anna.until(lambda view: view["stage"] == "deal")
        assert "Rules: Italian · Q = 12 · Turn clock: 2 min" in texts[0] and forms[-1] is None
        assert "already begun" in (await save(anna, forms[0]))["text"]


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"queen_points": "51"}, "“Q” takes a whole number from −5 to 50"),
        ({"added_when_call_fails": ""}, "from 0 to 50"),
        ({"halves": "yes"}, "target score"),
        ({"slaps": "twice"}, "not one of mine"),
        ({"language": "xx"}, "not one of mine"),
        ({"save": ""}, "only admins"),
    ],
)
@simulated
async def test_one_bad_choice_is_refused_with_its_reason_and_no_other_is_made(changes, why):
    async with live_club() as here:
        group = await lobby(here, 2)
        anna, forms = await opened(here, group, group.users[0])
        answer = await save(anna, forms[-1], ace_points="3", **changes)
        assert not answer["ok"] and why in answer["text"]
        assert (await stored_table(here, group)).match.house.rules.ace_points == 1


@simulated
async def test_only_the_opener_and_admins_save_and_the_slower_of_two_is_refused():
    async with live_club() as here:
        group = await lobby(here, 2)
        (anna, annas), (ben, bens), (admin, admins) = [
            await opened(here, group, user) for user in (*group.users, group.admin)
        ]
        assert bens[0]["note"] and not annas[0]["note"]
        assert not (await save(ben, bens[0], ace_points="2"))["ok"]
        assert (await save(admin, admins[0], ace_points="3", save=""))["ok"]
        assert "just changed" in (await save(anna, annas[0], queen_points="4"))["text"]
        assert (await save(anna, annas[-1], queen_points="4", language="it"))["ok"]
        await asyncio.sleep(15)
        assert "A = 3" in group.last.text and "= 4" in group.last.text and "who is in" not in group.last.text


@pytest.mark.slow
async def test_a_published_rule_set_is_set_up_on_a_phone(browser, tmp_path):
    async with Process(tmp_path, [*COMMAND, "playground", "--no-browser"]) as playground:
        await playground.says("Ctrl-C")
        anna = await Person.arrives(browser, re.search(r"http://\S+", playground.output)[0])
        await anna.button("Send /cambio to begin").click()
        await anna.group.get_by_text("🎴 Live table").click()
        table = anna.page.frame_locator(".mini-app iframe")
        await table.locator("[data-action=rules]").click()
        await table.get_by_label("International").check()
        for section in "Points", "Powers", "The count":
            await table.locator("summary", has_text=section).click()
        await expect(table.locator(".gist").first).to_be_visible()
        await table.locator("[name=points-Q]").fill("12")
        await expect(table.locator(".gist").first).to_be_hidden()
        await table.locator("[name=points-black-K]").fill("130")
        await table.locator("[name=black_king_power]").select_option("two_swap")
        await table.get_by_label("A swap must take your own").check()
        await table.locator("[name=failed-call]").fill("20")
        await table.locator("[data-action=save_rules]").click()
        await expect(table.locator(".problem")).to_contain_text("from −5 to 50")
        await table.locator("[name=points-black-K]").fill("13")
        await table.locator("[data-action=save_rules]").click()
        listed = "Rules: International · Q = 12 · black K = 13 · black K: look at two, may swap them"
        await expect(table.locator(".lobby .house")).to_contain_text(listed)
        await anna.sees(f"{listed} · A swap must take your own: Yes · A failed call costs: 20")
        await expect(table.locator("[data-action=save_rules]")).to_have_count(0)
        assert playground.logs == []
