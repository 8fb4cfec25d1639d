"""What people do to groups: make them, come and go, manage the bot and the topics, upgrade them."""

import time
from collections.abc import Iterable
from typing import Literal

from .chats import Chat, Status, Topic
from .members import member
from .shapes import Json, User
from .world import World

_SUPERGROUP_IDS = -1_002_000_000_000
_GROUP_IDS = -4_000_000_000


class Groups(World):
    """Where a method takes `by`, that is who does it: by default an admin, or else any member."""

    def add_group(
        self,
        title: str,
        members: Iterable[User],
        admins: Iterable[User] = (),
        kind: Literal["group", "supergroup"] = "supergroup",
        forum: bool = False,
    ) -> Chat:
        """A group without the bot. The first admin is its creator."""
        if forum and kind != "supergroup":
            raise ValueError("Only a supergroup can be a forum")
        id = (_SUPERGROUP_IDS if kind == "supergroup" else _GROUP_IDS) - len(self.chats)
        self.chats[id] = group = Chat(id, kind, title, forum=forum)
        group.members = {user.id: "member" for user in members}
        for rank, admin in enumerate(admins):
            group.members[admin.id] = "administrator" if rank else "creator"
        return group

    def join(self, user: User, group: Chat) -> None:
        self._move(user, group, "member", user)
        self._announce(group, user, {"new_chat_members": [user]})

    def leave(self, user: User, group: Chat, by: User | None = None) -> None:
        """With `by`, the member is thrown out."""
        self._move(user, group, "kicked" if by else "left", by or user)
        self._announce(group, by or user, {"left_chat_member": user})

    def add_bot(self, group: Chat, by: User | None = None, *, admin: bool = False) -> None:
        joins = not group.has_bot
        self._move_bot(group, "administrator" if admin else "member", by)
        if joins:
            self._announce(group, by, {"new_chat_members": [self.bot]})

    def kick_bot(self, group: Chat, by: User | None = None) -> None:
        self._announce(group, by, {"left_chat_member": self.bot})
        self._move_bot(group, "kicked", by)

    def withdraw_bot(self, group: Chat) -> None:
        """The bot leaves of its own accord."""
        self._announce(group, self.bot, {"left_chat_member": self.bot})
        self._move_bot(group, "left", self.bot)

    def mute_bot(self, group: Chat, by: User | None = None) -> None:
        self._move_bot(group, "restricted", by)

    def unmute_bot(self, group: Chat, by: User | None = None) -> None:
        self._move_bot(group, "member", by)

    def delete_group(self, group: Chat) -> None:
        group.deleted = True

    def add_topic(self, group: Chat, name: str = "Games", id: int | None = None) -> int:
        """A topic's id is that of its opening message, so a chosen one must be higher than any so far."""
        if not group.forum:
            raise ValueError(f"{group} is not a forum")
        if id is not None and id <= group.last_id:
            raise ValueError(f"{group} is past message {id}, so no topic can have that id")
        id = id or group.last_id + 1
        group.last_id = id - 1
        created = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        opening = self.write(group, self._actor(group, None), topic=id, extra=created)
        group.topics[id] = Topic(opening)
        self.tell_bot(opening)
        return id

    def close_topic(self, group: Chat, topic: int, by: User | None = None) -> None:
        group.topics[topic].closed = True
        self._announce(group, by, {"forum_topic_closed": {}}, topic)

    def reopen_topic(self, group: Chat, topic: int, by: User | None = None) -> None:
        group.topics[topic].closed = False
        self._announce(group, by, {"forum_topic_reopened": {}}, topic)

    def delete_topic(self, group: Chat, topic: int) -> None:
        """Its messages go with it, and the bot is not told."""
        group.topics[topic].deleted = True
        for message in group.messages:
            if message.topic == topic:
                group.remove(message.id)

    def upgrade(
        self, group: Chat, notices: Literal["old_first", "new_first", "withheld"] = "old_first"
    ) -> Chat:
        """Turns a basic group into a supergroup, which has another id and none of its messages."""
        if group.kind != "group" or group.upgraded_to:
            raise ValueError(f"{group} cannot be upgraded: only a basic group can, once")
        group.upgraded_to = new = self.add_group(group.title, ())
        new.members, new.bot_status = dict(group.members), group.bot_status
        by = self._actor(group, None)
        old_notice = self.write(group, by, extra={"migrate_to_chat_id": new.id})
        new_notice = self.write(new, by, extra={"migrate_from_chat_id": group.id})
        order = {"old_first": (old_notice, new_notice), "new_first": (new_notice, old_notice), "withheld": ()}
        for notice in order[notices]:
            self.tell_bot(notice)
        return new

    def _actor(self, chat: Chat, by: User | None) -> User:
        if by:
            return by
        present = [self.users[id] for id in chat.members if chat.has(self.users[id])]
        if not present:
            raise ValueError(f"Nobody is in {chat}")
        return next(filter(chat.is_admin, present), present[0])

    def _announce(self, group: Chat, by: User | None, content: Json, topic: int | None = None) -> None:
        self.tell_bot(self.write(group, self._actor(group, by), topic=topic, extra=content))

    def _move(self, user: User, group: Chat, status: Status, by: User) -> None:
        before, group.members[user.id] = group.members.get(user.id, "left"), status
        if group.bot_status == "administrator":
            self._report("chat_member", group, by, member(user, before), member(user, status))

    def _move_bot(self, chat: Chat, status: Status, by: User | None) -> None:
        before, chat.bot_status = chat.bot_status, status
        if before != status:
            by = self._actor(chat, by)
            self._report("my_chat_member", chat, by, member(self.bot, before), member(self.bot, status))

    def _report(self, kind: str, chat: Chat, by: User, before: Json, after: Json) -> None:
        content = {
            "chat": chat.wire(),
            "from": by,
            "date": int(time.time()),
            "old_chat_member": before,
            "new_chat_member": after,
        }
        self.updates.add(self.updates.make(kind, content, chat.id))
