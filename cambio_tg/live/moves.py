"""A page's move as an input of the match: the same inputs, and the same commit, as a tap's."""

from cambio_tg.chat.stored import BOUNCE
from cambio_tg.game import Discarded, Place, Reason, Slapped, Swapped
from cambio_tg.match import inputs
from cambio_tg.match.answers import OK, Answer, Code
from cambio_tg.match.ids import NOBODY, Badge
from cambio_tg.match.offers import ON_A_CARD, PLAIN, Act
from cambio_tg.match.race import would_miss
from cambio_tg.match.seats import Person
from cambio_tg.match.state import Public, Stage
from cambio_tg.service import lobbies
from cambio_tg.service.origin import Origin
from cambio_tg.service.submit import Tables
from cambio_tg.table import Table
from cambio_tg.table_id import TableId

from .frames import Move
from .rules_form import save_form

OPENING = (Act.REMATCH, Act.NEW_TABLE, Act.PLAY_COMPUTERS)


def make_move(
    tables: Tables, id: TableId, person: Person, move: Move, *, store_full: bool, admin: bool = False
) -> Answer:
    table = tables.get(id)
    origin = Origin(move.id, table.id, person, table.chat.title)
    if not table.exists:
        return Answer(Code.MATCH_OVER)
    if move.act is Act.SAVE_RULES:
        return save_form(tables, origin, move.match, move.choices, move.fingerprint, admin=admin)
    if move.act in OPENING:
        request = lobbies.TableRequest(
            origin,
            store_full,
            tapped=True,
            instead_of=move.match,
            rematch=move.act is Act.REMATCH,
            admin=admin,
        )
        return lobbies.ask_for_table(tables, request)
    given = _input(table.match, person, move)
    if isinstance(given, inputs.Slap) and _second_half_of_a_swap(table, given):
        return OK
    if isinstance(given, inputs.Join):
        return lobbies.join(tables, table, given, origin.request)
    return tables.submit(table, given, origin.request) if given else Answer(Reason.NO_CARD_THERE)


def _second_half_of_a_swap(table: Table, slap: inputs.Slap) -> bool:
    """A double tap that swaps a card in would go on to slap it. Nobody means a slap they know is wrong."""
    match, place = table.match, slap.place
    if match.stage is not Stage.DEAL or (slap.reaction or 0) >= BOUNCE:
        return False
    moves = [line.what for line in table.chat.story if isinstance(line.what, Swapped | Discarded | Slapped)]
    own = match.seat_at(place.seat).user == slap.person.user
    just_swapped = moves[-2:-1] == [Swapped(place.seat, place.slot)] and isinstance(moves[-1], Discarded)
    return own and just_swapped and would_miss(match, match.order[place.seat], place.slot)


def _input(match: Public, person: Person, move: Move) -> inputs.Input | None:
    seen, badge = inputs.Seen(move.match, move.deal, move.race, move.turn), Badge(move.badge or 0)
    match move.act:
        case act if act in PLAIN:
            return PLAIN[act](person, seen)
        case Act.CALL:  # the page has already asked for confirmation, here and for Leave
            return inputs.Call(person, seen, sure=True)
        case Act.LEAVE:
            return inputs.Leave(person, seen, sure=True)
        case Act.AGREE:
            return inputs.Stop(person, seen, False, inputs.Unless.WAIT)
        case Act.SET_LEVEL if move.level:
            return inputs.SetLevel(person, seen, badge, move.level)
        case Act.REMOVE_COMPUTER:
            return inputs.Remove(person, seen, False, badge, NOBODY)
    if move.place is None or move.place[0] not in match.order:
        return None
    place = Place(match.order.index(Badge(move.place[0])), move.place[1])
    if move.act is Act.SLAP:
        return inputs.Slap(person, seen, place, reaction=move.reaction)
    return ON_A_CARD[move.act](person, seen, place)
