"""Who is at the live table, and when the players are shown a version."""

from . import computers
from .changes import PresenceChanged
from .context import Context
from .ids import User
from .state import Presence

PRESENCE_LASTS = 15_000
WATCH_LASTS = 30_000


def arrive(context: Context, user: User, allowance: int, socket: int) -> None:
    match = context.match
    match.watched_until = context.now + WATCH_LASTS
    if (seat := match.present_seat_of(user)) is None:
        return
    if user not in match.presence:
        context.tell(PresenceChanged())
    until, seat.closed_page = context.now + PRESENCE_LASTS, False
    match.presence[user] = Presence(until, allowance, _other_sockets(context, user, socket) | {socket: until})
    if match.race and user not in match.race.seen_live:
        match.race.seen_live.append(user)


def go_away(context: Context, user: User, socket: int | None = None) -> None:
    match = context.match
    if socket is not None and (others := _other_sockets(context, user, socket)):
        match.presence[user] = Presence(max(others.values()), match.presence[user].allowance, others)
    elif match.presence.pop(user, None):
        context.tell(PresenceChanged())
        if seat := match.present_seat_of(user):
            seat.closed_page = True


def _other_sockets(context: Context, user: User, socket: int) -> dict[int, int]:
    """This person's other sockets whose pages are still shown."""
    lease = context.match.presence.get(user)
    sockets = lease.sockets if lease else {}
    return {other: until for other, until in sockets.items() if other != socket and until > context.now}


def expire(context: Context) -> None:
    for user in [user for user, each in context.match.presence.items() if each.until <= context.now]:
        go_away(context, user)


def show(context: Context, version: int, at: int) -> None:
    """The players can see this version since `at`, so start each clock that waited for it."""
    match = context.match
    match.shown = max(match.shown, version)
    if match.clock.since is None and match.clock.version <= version:
        match.clock.since = at
    if match.new_rules and match.new_rules.shown_at is None and match.new_rules.version <= version:
        match.new_rules.shown_at = at
    if match.race is not None and match.race.shown_at is None and match.race.version <= version:
        match.race.shown_at, match.race.seen_live = at, list(match.presence)
        computers.see_discard(context)
