"""All that people may do, in any order. A deed rolls `world.rng` for who does it, and how."""

from cambio_tg.chat.buttons import Verb
from cambio_tg.chat.links import ReviewId
from cambio_tg.match.house import CHOICES, NUMBERS, House, choose, fingerprint, value_of, word_for
from cambio_tg.match.offers import Act
from cambio_tg.match.state import Stage
from cambio_tg.words import LANGUAGES
from tests.harness.house_rules import random_house
from tests.harness.reading import CARD
from tests.product.world import DAY, Tapped

_COMMANDS = ("cambio", "start", "help", "rules", "settings", "stats", "season", "strike", "break", "history")
_VERBS = (Verb.JOIN, Verb.LEAVE, Verb.CALL, Verb.SKIP, Verb.REMATCH, Verb.NEW_TABLE, Verb.HELP, Verb.DEAL)
_LENGTHS = (*({"deals": deals, "target": 0, "halves": False} for deals in (1, 2, 2, 3)), None)

DEEDS = {}
# Each deed's name, as many times as it is likely.
LOTS = []


def deed(lots):
    def register(function):
        DEEDS[function.__name__] = function
        LOTS.extend([function.__name__] * lots)
        return function

    return register


def _someone(world):
    """Those at the table are three times as likely as the others."""
    return world.rng.choice(world.seated(world.place) * 2 + world.people)


@deed(2)
async def start_a_match(world):
    rng = world.rng
    world.place = place = rng.choice(world.places)
    if (match := world.match(place)) and match.running:
        return
    to_a_target = {"deals": 20, "target": rng.choice((5, 20, 40)), "halves": rng.random() < 0.5}
    clocks = {"turn_seconds": rng.choice((30, 60, 60, 3_600, 0)), "slap_seconds": 3}
    house = random_house(rng, **clocks, **(rng.choice(_LENGTHS) or to_a_target))
    members = [user for user in world.people if place.chat.has(user)]
    users = rng.sample(members, min(rng.choice((1, 2, 2, 2, 3, 3, 4)), len(members)))
    computers = max(rng.choice((0, 0, 0, 0, 1, 2, 6)), len(users) == 1)
    await world.start_match(place, users, computers, house)


@deed(2)
async def race_to_empty_both_hands(world):
    """Under these rules the deal goes on when one hand is empty, and the twins empty the other too."""
    members = [user for user in world.people if world.place.chat.has(user)]
    if len(members) > 1 and not ((match := world.match(world.place)) and match.active):
        house = choose(House(deals=2, slap_seconds=3), "preset", "international")
        await world.start_match(world.place, world.rng.sample(members, 2), 0, house)
        await _slap_every_twin(world, 50)


async def _have_a_match(world):
    if not ((match := world.match(world.place)) and match.running):
        await start_a_match(world)


async def _mostly_have_a_match_that_counts(world):
    """Most rules of results only apply once everyone has had a turn."""
    if world.rng.random() < 0.75:
        await _have_a_match(world)
        for _ in range(12):
            if (match := world.match(world.place)) and match.in_play and not match.counts:
                await world.play(world.place)


@deed(4)
async def play(world):
    await _have_a_match(world)
    for _ in range(world.rng.randint(2, 10)):
        await world.play(world.place)


@deed(2)
async def play_and_slap_every_twin(world):
    await _have_a_match(world)
    await _slap_every_twin(world, world.rng.choice((8, 30)))


async def _slap_every_twin(world, moves):
    for _ in range(moves):
        await world.play(world.place, slapping=True)
        if not (match := world.match(world.place)) or match.stage is not Stage.DEAL:
            return


@deed(4)
async def play_to_the_count_or_the_last_lap(world):
    await _have_a_match(world)
    stops_short = world.rng.random() < 0.3
    for _ in range(30):
        await world.play(world.place, calling=True)
        match = world.match(world.place)
        if not (match and match.in_play and match.stage is Stage.DEAL):
            return
        if stops_short and match.deal.caller is not None:
            return


@deed(2)
async def let_the_mover_fall_asleep(world):
    if (match := world.match(world.place)) and match.running:
        await world.wait(min(match.house.turn_seconds or 600, 3_600) + 10)
        await world.do(_someone(world), world.place, Verb.SKIP)


@deed(2)
async def play_the_match_out_while_one_sleeps(world):
    await _have_a_match(world)
    await world.play(world.place)
    await let_the_mover_fall_asleep(world)
    for _ in range(45):
        if (match := world.match(world.place)) and match.in_play:
            await world.play(world.place, calling=True)


@deed(3)
async def join(world):
    await world.do(world.rng.choice(world.people), world.place, Verb.JOIN)


@deed(2)
async def leave(world):
    await _mostly_have_a_match_that_counts(world)
    await world.do(_someone(world), world.place, Verb.LEAVE)


@deed(2)
async def use_a_button(world):
    await world.do(_someone(world), world.place, world.rng.choice(_VERBS))


@deed(3)
async def tap_anything(world):
    for _ in range(3):
        if posts := world.place.posts:
            await world.tap_any(_someone(world), world.rng.choice([posts[0], *posts[:3]]))


@deed(2)
async def tap_old_buttons(world):
    for message, data in world.rng.sample(world.old_buttons, min(3, len(world.old_buttons))):
        await world.tap(_someone(world), message, data)


@deed(2)
async def send_a_command(world):
    user, rng = _someone(world), world.rng
    place = rng.choice([world.place, world.place, world.own[user.id]])
    await world.command(user, place, f"/{rng.choice(_COMMANDS)}", rng.choice((0, 0, None)))


@deed(2)
async def change_the_settings(world):
    user, place = _someone(world), world.place
    await (world.do(user, place, Verb.SETTINGS) if place.message else world.say(user, place, "/settings"))
    for _ in range(world.rng.randint(1, 5)):
        if place.posts:
            await world.tap_any(user, place.posts[0])
            await world.pause(2)


@deed(3)
async def stop(world):
    await _mostly_have_a_match_that_counts(world)
    rng = world.rng
    if rng.random() < 0.1 and world.group.has_bot:
        world.anonymous_stops += 1
        for _ in range(2):
            await world.say(world.admin, world.place, "/stop", anonymous=True)
        return
    for user in rng.choice([world.seated(world.place), [_someone(world)], [_someone(world)]]):
        await world.command(user, world.place, "/stop", rng.choice((0, 1)))


@deed(2)
async def remove(world):
    await _mostly_have_a_match_that_counts(world)
    target = _someone(world)
    others = [user for user in world.seated(world.place) if user is not target]
    for user in world.rng.choice([others, others[:1], [world.admin], [_someone(world)]]):
        await world.say(user, world.place, "/remove")
        await world.tap_first(user, world.place, lambda button: button.data.endswith(f"-{target.id}"))


@deed(1)
async def forget(world):
    await _mostly_have_a_match_that_counts(world)
    user = _someone(world)
    await world.command(user, world.own[user.id], "/forget", 0)


@deed(2)
async def sit_down_and_call_a_break(world):
    user, place = world.rng.choice(world.people), world.place
    await world.do(user, place, Verb.JOIN)
    await (world.do(user, place, Verb.BREAK) if place.message else world.say(user, place, "/break"))
    if then := world.rng.choice((None, Verb.END_BREAK, Verb.LEAVE)):
        await world.do(user, place, then)


@deed(1)
async def leave_or_rejoin_the_group(world):
    user, tg = _someone(world), world.tg
    if not world.group.has(user):
        await world.happen(tg.join, user, world.group)
    elif user is not world.admin:
        by = world.rng.choice((None, world.admin))
        world.thrown_out |= {user.id} if by else set()
        await world.happen(tg.leave, user, world.group, by)


@deed(2)
async def open_the_live_table(world):
    for user in world.rng.choice([world.seated(world.place), [_someone(world)]]):
        await world.open_phone(user, world.place)


@deed(3)
async def do_anything_at_the_live_table(world):
    user, place, rng = _someone(world), world.place, world.rng
    if not world.phone(user, place):
        await world.open_phone(user, place)
    for act in rng.choices([*Act, "hide", "drop", "close"], k=4):
        if not (phone := world.phone(user, place)):
            return
        if act == "close":
            await world.close_phone(user, place)
        elif act in ("hide", "drop"):
            await (phone.drop() if act == "drop" else phone.show(not phone.shown))
        else:
            badge, slot, _ = rng.choice([*world.cards(world.match(place)), (rng.randrange(5), 0, None)])
            if act is Act.AGREE and phone.view:
                world.tapping.emit(Tapped(user, Verb.STOP, phone.view["match"], ""))
            await world.move(phone, act, place=(badge, slot), badge=badge, level="hard")


@deed(1)
async def fill_in_the_form_of_rules(world):
    user, place = _someone(world), world.place
    await world.do(user, place, Verb.REMATCH)
    await world.open_phone(user, place)
    if (phone := world.phone(user, place)) and (match := world.match(place)):
        house, shown = (
            random_house(world.rng),
            fingerprint(match.house, world.tables[str(place.id)].chat.language),
        )
        choices = {name: word_for(value_of(house, name)) for name in CHOICES | NUMBERS}
        choices |= {"deals": "2", "halves": "no", "language": world.rng.choice(LANGUAGES)}
        await world.move(phone, "save_rules", choices=choices, fingerprint=shown)


@deed(2)
async def look_back(world):
    """Someone asks for a deal's review in both front ends. Only a deal that was counted may have one."""
    user, match = _someone(world), world.match(world.place)
    if not (match and match.review):
        return
    review = ReviewId(match.review, world.rng.choice((match.deal_number, match.counted_deals, 1, 0)))
    launch, dm = world.tg.launch_data(user), world.own[user.id]
    await world.club.look_back(launch, world.club.links.parameter(world.place.id))
    answer, before = await world.club.look_back(launch, review.parameter), dm.chat.last_id
    await world.command(user, dm, f"/start {review.parameter}", None)
    if (now := world.match(world.place)).review == match.review and review.deal > now.counted_deals:
        told = [each.text for each in dm.chat.messages if each.id > before and not each.protected]
        assert "deal" not in answer and not any(map(CARD.search, told))


@deed(1)
async def take_the_lesson(world):
    user, rng = _someone(world), world.rng
    own = world.own[user.id]
    await world.say(user, own, "/start learn")
    for _ in range(rng.choice((rng.randrange(10), rng.randrange(10), 30))):
        await world.play(own)
    await world.do(user, own, rng.choice((Verb.LEAVE, rng.choice(_VERBS))))
    await world.close_phone(user, own)


@deed(2)
async def wait(world):
    await world.wait(world.rng.choice((5, 35, 70, 200, 660, 1_900, 8 * DAY)))


@deed(2)
async def have_a_mishap(world):
    tg, group = world.tg, world.group
    match world.rng.choice(("restart", "upgrade", "block", "mute", "delete")):
        case _ if group.bot_status == "restricted":
            await world.happen(tg.unmute_bot, group, world.admin)
        case "restart":
            await world.restart_a_worker()
        case "upgrade":
            await world.upgrade_group()
        case "block":
            await world.happen(tg.block, _someone(world))
        case "mute" if group.has_bot:
            await world.happen(tg.mute_bot, group, world.admin)
        case "delete" if group.has_bot and world.place.posts:
            await world.happen(tg.delete, world.place.posts[0])


@deed(2)
async def have_telegram_fail(world):
    """It strikes during the deeds that follow."""
    rng, faults = world.rng, world.tg.faults
    faults.once("repeat", rng.choice(("callback_query", "message")), seconds=rng.choice((0, 1)), times=3)
    for method in rng.sample(("sendMessage", "editMessageText", "deleteMessage"), 2):
        faults.once(rng.choice(("hang", "lose_reply", "429", "502")), method, times=rng.randint(1, 3))


@deed(2)
async def have_an_error_pause_the_table_or_play_on(world):
    place, rng = world.place, world.rng
    if paused := world.paused.pop(place, None):
        await (world.restart_a_worker() if rng.random() < 0.5 else world.wait(35))
        for user in world.people:
            await world.tap_first(
                user, place, lambda button: f"{Verb.END_BREAK}:" in button.data and paused in button.data
            )
    elif (match := world.match(place)) and match.active:
        world.paused[place] = match.id
        await world.pause_for_an_error(place)
