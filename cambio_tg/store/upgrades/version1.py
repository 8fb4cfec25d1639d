"""The upgrade from version 1, in which a table was one flat record. It works on plain JSON."""

from typing import Any

_Json = dict[str, Any]

_SEAT = ("badge", "name", "user", "level", "total", "tally", "ready", "asleep", "left")
_MATCH = ("house", "stage", "opener", "order", "deal", "moved_at", "waiting_call", "reflexes")
_GRACE = 300
_LEVELS = ("easy", "medium", "hard")


def upgrade(kind: str, old: _Json) -> _Json:
    if kind == "table":
        return _table(old)
    return _renamed(old, **{"chat": {"records": "stats"}, "budget": {"notices": "edits"}}.get(kind, {}))


def _table(old: _Json) -> _Json:
    receipts = {
        user: [[update, _answer(*answer)] for update, answer in own]
        for user, own in old.get("receipts", {}).items()
    }
    return {
        "id": [old["chat"], old.get("topic", 0)],
        "match": _match(old),
        "chat": _chat(old, receipts),
        "receipts": receipts,
    }


def _match(old: _Json) -> _Json:
    """The board's version becomes the match's too, so whatever waited for a board still does."""
    board, seats = old.get("board", {}), old.get("seats", [])
    version, shown = board.get("version", 0), board.get("shown", 0)
    # Missed deals were not charged, and a newcomer began at the highest total.
    highest = max((seat.get("total", 0) for seat in seats if seat.get("tally", {}).get("deals")), default=0)
    match = _only(old, *_MATCH) | {
        "id": old.get("nonce", ""),
        "version": version,
        "shown": shown,
        "seats": [_only(seat, *_SEAT) | _newcomers_total(old, seat, highest) for seat in seats],
        "lesson_step": old.get("guide"),
        "deal_number": old.get("number", 0),
        "due": 0,  # so that the time which the upgrade took is forgiven
        "private": old["chat"] > 0,
        "missed_deals_cost": highest,
        "unreachable": old.get("barred", False),
        "looks": {seat["badge"]: _looks(seat) for seat in seats if seat.get("sights")},
        "memories": {seat["badge"]: seat["memory"] for seat in seats if seat.get("memory") is not None},
        "clock": _renamed(old.get("clock", {}), cue="version", watched_at="checked_at"),
    }
    if old.get("stage") == "over":
        match["clock"] = {"version": version, "since": None if shown < version else 0}
    if race := old.get("race"):
        # Only the first claim's arrival is known. People came before computers, as their credit makes them.
        arrived = (race.get("verdict_at") or 0) - _GRACE
        claims = [[*each[:3], arrived - (each[2] is not None), arrived] for each in race.get("claims", [])]
        match["race"] = _renamed(race, cue="version") | {"claims": claims}
    if lobby := old.get("next_lobby"):
        opener = lobby["opener"] and _only(lobby["opener"], "user", "name", "language")
        match["next_lobby"] = lobby | {"opener": opener, "private": old["chat"] > 0}
    return match


def _chat(old: _Json, receipts: _Json) -> _Json:
    seats = old.get("seats", [])
    people = [*seats, (old.get("next_lobby") or {}).get("opener") or {}]
    user_of = {seat["badge"]: seat.get("user", 0) for seat in seats}
    claims = (old.get("race") or {}).get("claims", [])
    return _only(old, "title", "language", "drew_at", "stop_asked") | {
        "board": _renamed(old.get("board", {}), version="edition"),
        "story": [_line(*line) for line in old.get("story", [])],
        "dms": {user: _dm(dm) for user, dm in old.get("dms", {}).items()},
        "without_dm": [
            each["user"] for each in people if each.get("user") and not each.get("reachable", True)
        ],
        "cleanups": old.get("chores", []),
        "leases": [_lease(lease) for lease in old.get("leases", [])],
        "recent_taps": [
            [user, at, button, token or "", answer]
            for user, update, at, button, token in old.get("presses", [])
            for key, answer in receipts.get(str(user), [])
            if key == update
        ],
        "confirming": {
            seat["user"]: seat["armed"] for seat in seats if seat.get("armed") and seat.get("user")
        },
        "slap_queries": {
            user_of[old["order"][position]]: queries for position, _, _, queries in claims if queries
        },
        "verdicts": [[query, _answer(*answer), at] for query, _, answer, at in old.get("replies", [])],
        "verdicts_from": old.get("replies_from", 0),
    }


def _newcomers_total(old: _Json, seat: _Json, highest: int) -> _Json:
    dealt_in = seat.get("tally", {}).get("deals") or seat["badge"] in old.get("order", [])
    return {} if dealt_in else {"total": highest}


def _looks(seat: _Json) -> list[list[Any]]:
    return [[*sight, until] for sight, until in seat["sights"]]


def _dm(old: _Json) -> _Json:
    """A card on show had no end of its own. An unknown content makes the DM be published again."""
    return old | ({"showing": None} if old.get("showing") else {})


def _line(edition: int, what: list[Any], *rest: Any) -> list[Any]:
    return [edition, ["SeatNews", *what[1:]] if what[0] == "Note" else what, *rest]


def _lease(old: _Json) -> _Json:
    lease, version = _only(old, "id", "until"), old.get("version", 0)
    message = {"message": old.get("message", 0)}
    cards = [[*sight, 0] for sight in old.get("sights", [])]
    return (
        lease
        | {
            "board": {"type": "BoardLease", "edition": version, "version": version} | message,
            "dm": {"type": "DmLease", "user": old.get("user"), "cards": cards} | message,
            "replies": {"type": "VerdictsLease", "count": version},
            "chore": {"type": "CleanupLease"} | message,
        }[old["errand"]]
    )


def _answer(code: str, badge: int = 0, number: int = 0, sights: Any = ()) -> _Json:
    """`number` meant another thing for each code."""
    answer: _Json = {"code": code, "badge": badge}
    match code:
        case "wrong" | "wrong_free" | "pile":
            answer |= {"badge": sights[0][0], "slot": sights[0][1], "public_card": sights[0][2]}
        case _ if sights:
            answer["cards"] = [[*sight, 0] for sight in sights]
        case "swapped":
            answer["slot"] = number - 1
        case "wait" | "breathe":
            answer["seconds"] = number
        case "ready":
            answer["awaited"] = number
        case "level":
            answer["level"] = _LEVELS[number]
    return answer


def _only(old: _Json, *names: str) -> _Json:
    return {name: old[name] for name in names if name in old}


def _renamed(old: _Json, **names: str) -> _Json:
    return {names.get(name, name): value for name, value in old.items()}
