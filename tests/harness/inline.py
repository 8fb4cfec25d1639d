"""A table on an inline message, in a chat that the bot is not in."""

import asyncio

from .club import FIVES
from .group import Group


class InlineTable(Group):
    """Its one message is the person's who posted it."""

    def __init__(self, club, message, users, onlooker=None):
        super().__init__(club, message.chat, users, None, onlooker)
        self._id, self.inline_id, self._counts = message.id, message.inline_id, []
        self._counting = False
        message.chat.subscribe(self._note_count)

    @property
    def posts(self):
        return [self.chat.message(self._id)]

    @property
    def counts(self):
        """Each deal's, as it was last shown."""
        return self._counts

    @property
    def calls(self):
        return [call for call in self.tg.calls if call.params.get("inline_message_id") == self.inline_id]

    @property
    def mover(self):
        return super().mover if "🃏 Draw" in self.last.labels else None

    async def lobby(self):
        for user in self.users:
            await self.tap(user, "➕ Join")

    async def choose(self, *choices):
        await self.tap(self.users[0], "⚙️ Settings", wait=3)
        for choice in choices:
            await self.set(self.users[0], choice)
        await self.tap(self.users[0], "Done", wait=3)

    def _note_count(self, change):
        if change.message.id != self._id:
            return
        if change.message.text.startswith("🏁"):
            self._counts[len(self._counts) - self._counting :] = [change.message]
        self._counting = change.message.text.startswith("🏁") or (
            self._counting and "Done" in change.message.labels
        )


async def post(here, chat, users, onlooker=None):
    """The first of the users types the bot's name in the chat, and sends its result."""
    here.tg.inline_mode = True
    (result,) = await here.tg.ask_inline(users[0], chat)
    message = here.tg.post_result(users[0], chat, result)
    await asyncio.sleep(1)
    return InlineTable(here, message, users, onlooker)


async def between_two(here, stack=FIVES, **options):
    here.stack(stack)
    users = await here.people(2, **options)
    return await post(here, here.tg.pair_chat(*users), users)


async def in_a_group(here, count=2):
    users, onlooker = await here.people(count), here.tg.add_user("Onlooker")
    return await post(here, here.tg.add_group("No bots", [*users, onlooker]), users, onlooker)
