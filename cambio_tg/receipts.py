"""Exactly once: a request that comes again gets its first answer again."""

from typing import NamedTuple

from msgspec import Struct

from cambio_tg.match.answers import Answer, Code
from cambio_tg.match.ids import User

# Each user has their own, so that one busy thumb cannot push out those of the others.
_PER_USER = 14
_MOST_USERS = 24


class RequestId(NamedTuple):
    """`key` is what the front end knows the request by, such as an update's id."""

    user: User
    key: int | str


class _Receipt(Struct, array_like=True):
    key: int | str
    answer: Answer


# The user who asked last is last.
Receipts = dict[User, list[_Receipt]]


def first_answer(receipts: Receipts, request: RequestId) -> Answer | None:
    return next((each.answer for each in receipts.get(request.user, ()) if each.key == request.key), None)


def keep(receipts: Receipts, request: RequestId, answer: Answer) -> None:
    own = receipts.pop(request.user, [])[1 - _PER_USER :]
    receipts[request.user] = [*own, _Receipt(request.key, answer)]
    if len(receipts) > _MOST_USERS:
        del receipts[next(iter(receipts))]


def settle(receipts: Receipts, user: User, verdict: Answer) -> None:
    for receipt in receipts.get(user, ()):
        if receipt.answer.code == Code.PENDING:
            receipt.answer = verdict
