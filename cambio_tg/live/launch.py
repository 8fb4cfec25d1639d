"""Launch data, in which Telegram says who has opened the page, and signs that."""

import hmac
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

from cambio_tg.match.seats import Person
from cambio_tg.service.account import Account

# Telegram sets no expiry, and a reload brings the same data again.
LASTS = 86_400


class Forged(Exception):
    """It carries no detail, because launch data works like a password for a day."""


class Launch(Struct, frozen=True):
    person: Person
    signed_at: int  # in seconds

    def expired(self, now: int) -> bool:
        """`now` is in milliseconds."""
        return self.signed_at + LASTS < now / 1_000


def launch_key(token: str) -> bytes:
    return hmac.digest(b"WebAppData", token.encode(), "sha256")


def read_launch(data: str, key: bytes) -> Launch:
    try:
        fields = dict(parse_qsl(data, keep_blank_values=True))
        claimed = fields.pop("hash").encode()
        signed = "\n".join(f"{name}={fields[name]}" for name in sorted(fields)).encode()
        if not hmac.compare_digest(claimed, hmac.digest(key, signed, "sha256").hex().encode()):
            raise Forged
        account = msgspec.json.decode(fields["user"], type=Account)
        return Launch(account.person(), int(fields["auth_date"]))
    except (KeyError, ValueError, msgspec.MsgspecError):
        raise Forged from None
