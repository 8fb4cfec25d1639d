"""A scripted player at the live table. It knows only what its own phone was sent.

    await asyncio.gather(*(LivePlayer(phone, seed=n).play(matches=1) for n, phone in enumerate(phones)))

It joins, deals once `seats` are taken, and asks for rematches. It can sit beside a `Party`'s players.
"""

import asyncio
import math
import random
from collections import Counter
from contextlib import suppress

from .players import Style

_UNKNOWN = 7  # points that a card it has not seen is taken for


class LivePlayer:
    """`done` counts the moves that were made, by act, and `refused` those that were not."""

    def __init__(self, phone, style=None, *, seed=0, seats=2):
        self.phone, self.style, self.random = phone, style or Style(), random.Random(seed)
        self.done, self.refused = Counter(), Counter()
        self.finished = set()  # the matches whose last count it saw
        self.stopping = False
        self._seats, self._deal = seats, None
        self._by_points = False
        self._points = {}  # of each card whose points the page has shown
        self._forget_the_deal()
        phone.received.subscribe(self._read)

    def stop(self):
        self.stopping = True
        self.phone.news.set()

    async def play(self, matches=math.inf):
        phone, style = self.phone, self.style
        while not self.stopping and len(self.finished) < matches:
            assert phone.refusal is None, phone.refusal
            phone.news.clear()
            view = phone.view
            if (move := self._choose(view)) is None:
                await self._watch(view)
                continue
            await asyncio.sleep(style.pace * (1 + style.spread * self.random.uniform(-1, 1)))
            act, fields = move
            if act in phone.view["may"] and (act != "draw" or not self._wait_to_draw(phone.view)):
                answer = await phone.move(act, view, **fields)
                (self.done if answer["ok"] else self.refused)[act] += 1

    async def _watch(self, view):
        wait = self._wait_to_draw(view) if "draw" in view["may"] else 0
        with suppress(TimeoutError):
            async with asyncio.timeout(min(wait or 5, 5)):
                await self.phone.news.wait()

    def _wait_to_draw(self, view):
        opens = view["held"].get("draw", 0)
        return math.inf if opens is None else max(0, opens + 1 - self.phone.now) / 1_000

    def _choose(self, view):
        may = view["may"]
        for act in ("join", "wake", "look", "rematch"):
            if act in may:
                return act, {}
        if "deal" in may and (view["stage"] == "count" or len(view["seats"]) >= self._seats):
            return "deal", {}
        if "give" in may:
            return "give", {"place": self._worst(view)}
        if "pick" in may:
            return self._pick(view)
        if "swap" in may:
            return self._play_card(view)
        if "slap" in may and self._once("slap", view) and (place := self._aim(view)):
            return "slap", {"place": place}
        ripe = self._discards >= self.style.laps * len(view["seats"])
        if "call" in may and ripe and self._once("call", view) and self.random.random() < 0.5:
            return "call", {}
        if "draw" in may and not self._wait_to_draw(view):
            return "draw", {}
        return next(((act, {}) for act in ("pass", "skip") if act in may and self._once(act, view)), None)

    def _once(self, what, view):
        """True once for each discard."""
        key = what, (view["deal"] or {}).get("race")
        fresh = key not in self._thought_of
        self._thought_of.add(key)
        return fresh

    def _places(self, view, own=None):
        me, caller = view["me"], view["deal"]["caller"]
        return [
            (seat["badge"], slot)
            for seat in view["seats"]
            if own in (None, seat["badge"] == me) and (seat["badge"] == me or seat["badge"] != caller)
            for slot, filled in enumerate(seat.get("slots") or ())
            if filled
        ]

    def _worth(self, place):
        return self._points.get(self._known.get(place), _UNKNOWN)

    def _matches(self, card, top):
        """Cards of one rank and worth match under any rules. The prompt says if the worth alone will do."""
        if self._by_points and card in self._points:
            return self._points[card] == self._points[top]
        return card[:-1] == top[:-1] and (card[0] != "K" or self._points.get(card) == self._points[top])

    def _worst(self, view):
        return max(self._places(view, own=True), key=lambda place: self._worth(place), default=None)

    def _aim(self, view):
        style, places = self.style, self._places(view, own=None if self.style.gifts else True)
        known = [place for place in places if self._known.get(place)]
        right = [place for place in known if self._matches(self._known[place], view["deal"]["top"])]
        if self.random.random() >= (style.slaps if right else style.guesses):
            return None
        return self.random.choice(right if right and self.random.random() >= style.misses else places)

    def _play_card(self, view):
        may, worst = view["may"], self._worst(view)
        if "use" in may and self.random.random() < 0.8:
            return "use", {}
        better = worst and view["deal"]["drawn_points"] < self._worth(worst)
        if worst and (better or not self._known.get(worst) or "discard" not in may):
            return "swap", {"place": worst}
        return "discard", {}

    def _pick(self, view):
        places = [tuple(place) for place in view["tap"]["targets"]]
        return "pick", {"place": self.random.choice([p for p in places if not self._known.get(p)] or places)}

    def _forget_the_deal(self):
        self._known, self._thought_of, self._discards, self._held = {}, set(), 0, None

    def _read(self, frame):
        if frame["type"] != "view":
            return
        view = frame["view"]
        if (deal := (view["match"], view["number"])) != self._deal:
            self._deal = deal
            self._forget_the_deal()
        if "to slap it" in view["prompt"]:
            self._by_points = "worth the same" in view["prompt"]
        if view["stage"] == "over":
            self.finished.add(view["match"])
        for event in frame["events"]:
            self._follow(event, view["me"])
        self._held = view["deal"] and view["deal"]["drawn"]
        if deal := view["deal"]:
            self._points |= {deal[name]: deal[f"{name}_points"] for name in ("top", "drawn") if deal[name]}
        for look in view["looks"]:
            self._points[look["card"]] = look["points"]
            if (key := (look["until"], *look["place"])) not in self._thought_of:
                self._thought_of.add(key)
                self._known[tuple(look["place"])] = look["card"]

    def _follow(self, event, me):
        known, seat = self._known, event["seat"]
        match event["kind"]:
            case "discarded":
                self._discards += 1
            case "swapped":
                known[seat, event["slot"]] = self._held if seat == me else None
            case "exchanged":
                one, other = tuple(event["one"]), tuple(event["other"])
                known[one], known[other] = known.get(other), known.get(one)
            case "slapped":
                known.pop(tuple(event["place"]), None)
            case "missed":
                known[tuple(event["place"])] = event["card"]
            case "gave":
                known[tuple(event["to"])] = known.pop((seat, event["slot"]), None)
