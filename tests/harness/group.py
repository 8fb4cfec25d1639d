"""A chat as its members use it: they read its messages and tap its buttons."""

import asyncio
import re

from cambio_tg.words.marks import BADGES

from .menu import makes, next_button

# A little over the second within which the same button counts as a bounce.
BEAT = 1.2


class Group:
    def __init__(self, club, chat, users, admin, onlooker, topic=None):
        self.club, self.tg, self.chat, self.topic = club, club.tg, chat, topic
        self.users, self.admin, self.onlooker = users, admin, onlooker

    def in_topic(self, topic, users):
        return Group(self.club, self.chat, users, self.admin, self.onlooker, topic)

    @property
    def posts(self):
        return [
            each for each in self.chat.messages if each.sender is self.tg.bot and each.topic == self.topic
        ]

    @property
    def last(self):
        return self.posts[-1]

    @property
    def board(self):
        return self.with_button("🃏 Draw")

    @property
    def counts(self):
        return [post for post in self.posts if post.text.startswith("🏁")]

    @property
    def calls(self):
        """The calls that took from this chat's flood budget."""
        writes = (call for call in self.tg.calls if call.method != "getChatMember")
        return [call for call in writes if call.params.get("chat_id") == self.chat.id]

    def with_button(self, label):
        found = [post for post in self.posts if label in post.labels]
        assert found, f"No message has a button {label!r}. The last is:\n{self.last.text}"
        return found[-1]

    def line(self, name):
        """The seat's line on the board."""
        return next(
            line for line in self.board.text.splitlines() if name in line and line[0] in "👉" + BADGES
        )

    def dm(self, user):
        return self.tg.private_chat(user).messages[-1].text

    async def say(self, user, text, **options):
        self.tg.say(user, self.chat, text, self.topic, **options)
        await asyncio.sleep(BEAT * 3)

    def press(self, user, label=None, on=None, **options):
        """Tap without waiting. The button is on `on`, or else on the latest message that has it."""
        return self.tg.tap(user, on or (self.with_button(label) if label else self.board), label, **options)

    async def tap(self, user, label=None, on=None, *, wait=BEAT, **options):
        """The answer's text, after the pause that a person would take."""
        answer = await self.press(user, label, on, **options).answered()
        await asyncio.sleep(wait)
        return answer and answer.text

    async def twice(self, user, label):
        await self.tap(user, label)
        return await self.tap(user, label)

    async def lobby(self):
        await self.say(self.users[0], "/cambio")
        for user in self.users[1:]:
            await self.tap(user, "➕ Join")

    async def deal(self):
        await self.tap(self.users[0], "▶️ Deal", wait=3)

    async def look(self):
        for user in self.users:
            await self.tap(user, "👀 Look")

    async def start(self):
        await self.lobby()
        await self.deal()
        await self.look()

    @property
    def menu(self):
        """The latest settings menu, in any language."""
        found = [
            post for post in self.posts if any((each.data or "").startswith("1D:") for each in post.buttons)
        ]
        assert found, f"No menu is open. The last message is:\n{self.last.text}"
        return found[-1]

    async def turn_to(self, user, choice):
        """Turn the menu's pages to the button for a choice such as `deals-3`, and give its label."""
        for _ in range(12):
            if makes(button := next_button(self.menu, choice), choice):
                return button and button.label
            shown = self.menu.keyboard
            await self.tap(user, button.label, self.menu, wait=2)
            for _ in range(90):
                if self.menu.keyboard == shown:
                    await asyncio.sleep(1)
        raise AssertionError(f"no page has {choice}:\n{self.menu.text}")

    async def set(self, user, choice, *, wait=3):
        """Make one choice in the open menu. Gives the answer."""
        label = await self.turn_to(user, choice)
        return label and await self.tap(user, label, self.menu, wait=wait)

    async def choose(self, *choices):
        await self.say(self.admin, "/settings")
        for choice in choices:
            await self.set(self.admin, choice)
        await self.tap(self.admin, "Done", wait=3)

    async def draw(self, user):
        """Draw as soon as the slaps allow."""
        while re.search("Draw in|Waiting for", answer := await self.tap(user, "🃏 Draw")):
            pass
        return answer

    async def turn(self, user, then="🗑 Discard"):
        await self.draw(user)
        return await self.tap(user, then)

    async def finish_deal(self):
        """Whoever is to move calls, and the others draw and discard."""
        counted = len(self.counts)
        await self.twice(self.mover, "📣 Cambio!")
        while len(self.counts) == counted:
            await (self.turn(self.mover) if self.mover else asyncio.sleep(1))
        return self.counts[-1]

    async def finish_match(self):
        while "🔁 Rematch" not in (await self.finish_deal()).labels:
            for user in self.users:
                await self.tap(user, "▶️ Deal")
            await asyncio.sleep(3)
            await self.look()
        return self.counts[-1]

    @property
    def mover(self):
        pointed = [line for line in self.board.text.splitlines() if line.startswith("👉")]
        return next((user for user in self.users for line in pointed if line.split()[2] == user.name), None)
