"""Exactly once: a request that comes again gets its first answer again."""

from typing import NamedTuple

from msgspec import DecodeError, Raw, Struct, json

from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.ids import User

# Each user has their own, so that someone who taps a lot cannot push out the receipts of the others.
_PER_USER = 14
_MOST_USERS = 24


class RequestId(NamedTuple):
    """`key` is what the front end knows the request by, such as an update's id."""

    user: User
    key: int | str


class _Receipt(Struct, frozen=True, array_like=True):
    key: int | str
    answer: Answer


# A list of `_Receipt` for each user, the latest user last. They are half of a table's size, and most steps
# need none of them, so only the list of the user who asks is decoded.
Receipts = dict[User, Raw]

_decode = json.Decoder(list[_Receipt]).decode


def first_answer(receipts: Receipts, request: RequestId) -> Answer | None:
    return next((each.answer for each in _read(receipts, request.user) if each.key == request.key), None)


def keep(receipts: Receipts, request: RequestId, answer: Answer) -> None:
    own = _read(receipts, request.user)[1 - _PER_USER :]
    receipts.pop(request.user, None)
    receipts[request.user] = Raw(json.encode([*own, _Receipt(request.key, answer)]))
    if len(receipts) > _MOST_USERS:
        del receipts[next(iter(receipts))]


def settle(receipts: Receipts, user: User, verdict: Answer) -> None:
    """Put the verdict into the receipt of a slap that was waiting for it."""
    if own := _read(receipts, user):
        settled = [_Receipt(each.key, verdict) if each.answer.code == Code.PENDING else each for each in own]
        receipts[user] = Raw(json.encode(settled))


def _read(receipts: Receipts, user: User) -> list[_Receipt]:
    try:
        return _decode(receipts[user])
    except (KeyError, DecodeError):
        return []
