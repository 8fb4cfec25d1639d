"""Tables in every state, up to the fullest that the bot allows."""

from random import Random

from msgspec.structs import replace

from cambio_tg import game
from cambio_tg.chat.links import Links
from cambio_tg.chat.screens.help import help_now
from cambio_tg.chat.screens.keyboard import Where
from cambio_tg.chat.screens.table_messages import table_screen
from cambio_tg.chat.stored import Chat, Line
from cambio_tg.computer import Level
from cambio_tg.game import Card, Phase, Place
from cambio_tg.game.outcome import Draft
from cambio_tg.match.clock_state import Clock, Lateness
from cambio_tg.match.dealing import MOST_SLOTS
from cambio_tg.match.house import House, Preset, choose
from cambio_tg.match.ids import MOST_BADGES
from cambio_tg.match.race_state import Race
from cambio_tg.match.seat_view import seat_view
from cambio_tg.match.seats import News, Person, Seat, SeatNews, Standing, Tally
from cambio_tg.match.state import Match, Stage
from cambio_tg.table import Table
from cambio_tg.table_id import TableId
from cambio_tg.words import words
from cambio_tg.words.names import TITLE_LENGTH, tidy

HOUSES = [choose(House(), "preset", preset) for preset in (Preset.ITALIAN, Preset.INTERNATIONAL)]
# Each character of it counts twice, and being right-to-left it is wrapped in two more.
LONGEST_NAME = tidy("\U0001e900" * 64)
LONGEST_TITLE = " › ".join([tidy("\U0001e900" * 128, TITLE_LENGTH)] * 2)
TALLY = Tally(*[9_999] * len(Tally.__struct_fields__))


def table_of(deal, house, language="en", **fields):
    """One seat for each hand. A seat's user is its position plus one."""
    order = list(range(len(deal.hands)))
    seats = [Seat(badge, LONGEST_NAME, user=badge + 1) for badge in order]
    match = Match(house=house, stage=Stage.DEAL, seats=seats, order=order, deal=deal, deal_number=1, **fields)
    return Table(TableId(-1), match, Chat(language=language))


def changed(table, chat=None, **fields):
    return replace(table, id=TableId(chat) if chat else table.id, match=replace(table.match, **fields))


def view_of(table, user=None, now=2):
    return seat_view(table.match, user, now)


def screen_of(table, bot="bot", now=2):
    return table_screen(
        view_of(table, now=now), table.id, table.chat, Links(bot, "https://bot.test/app", b"s", True)
    )


def help_of(table, user):
    return help_now(words(table.chat.language), view_of(table, user), user, Where(table.id, Links("bot")))


def every_event(card):
    here, there = Place(9, 15), Place(8, 15)
    return [
        game.Drew(9),
        game.Took(9, card),
        game.Reshuffled(9),
        game.Swapped(9, 15),
        game.Looked(9, there),
        game.Exchanged(9, here, there),
        game.Discarded(9, card, False),
        game.Slapped(9, there, card),
        game.Missed(9, there, card, True, 15),
        game.Missed(9, there, card, False, None),
        game.Gave(9, 15, there),
        game.MovedUp(9, 15),
        game.Called(9),
        game.WentOut(9),
        *(SeatNews(news, 9) for news in News),
    ]


def fullest(house, language, stage=Stage.DEAL, *, cards=(16,) * 10, card="Joker"):
    """Sixteen seats, ten of them dealt in with these many cards, and a story of the greatest length."""
    draft = Draft(game.new_deal(house.rules, len(cards), Random(1), room=MOST_SLOTS), Random(1))
    for position, count in enumerate(cards):
        draft.set_hand(position, replace(draft.deal.hands[position], slots=(Card(card),) * 4))
        for _ in range(count - 4):
            draft.add_penalty(position, Card(card))
    phase = Phase.DRAW if stage is Stage.DEAL else Phase.COUNTED
    deal = replace(draft.deal, phase=phase, slaps_open=True, caller=0, last_turns=tuple(range(1, 10)))
    table = table_of(deal, replace(house, deals=10, turn_seconds=86_400, slap_seconds=12), language)
    table.id, table.chat.title, match = TableId(-1, 2**31 - 1), LONGEST_TITLE, table.match
    match.id, match.stage, match.deal_number, match.race = "match", stage, 10, Race("token0", 0, 0, 5_000)
    match.counts, match.counted_deals = True, 10 - (stage is Stage.DEAL)
    match.clock = Clock(since=1, lateness=Lateness.STANDSTILL)
    match.seats += [Seat(badge, LONGEST_NAME, user=2**52 - badge) for badge in range(len(cards), MOST_BADGES)]
    for seat in match.seats:
        seat.total, seat.tally, seat.rating, seat.rating_change = -1_000, TALLY, 9_999, -999
        # Six have left, to make room for the six who wait for the next deal.
        seat.standing, seat.last_played = Standing.ASLEEP if seat.badge > 1 else Standing.AWAKE, 10
        seat.would_stop, seat.would_remove = seat.badge > 0, [0, 1, 2]
    for seat in match.seats[4:10]:
        seat.standing, seat.removed_by = Standing.REMOVED, [Person(1, LONGEST_NAME)] * 9
    match.seats[3].level, match.seats[3].tally = Level.HARD, replace(TALLY, races_won=10_000)
    events = every_event(Card(card))
    rivals = [list(range(9)), []]
    table.chat.story = [
        Line(1, events[n % len(events)], [], n < 80, rivals=rivals[n // len(events) % 2]) for n in range(160)
    ]
    return table
