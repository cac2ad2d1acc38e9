"""Which comments are to be answered, and in what order."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.commands.catalogue import TAKING_TEXT
from bot.commands.parser import Typed, find_commands
from bot.plan import blocks
from bot.plan.observed import Post

LOOK_BACK = timedelta(days=7)
OUTSIDER_WINDOW = timedelta(days=1)
_OUTSIDER_REPLIES = 10  # in any window
_OUTSIDER_REPLIES_PER_THREAD = 3
# A server with a finer clock than GitHub's may stamp a new comment twice, and under load as far apart as a quick edit.
# So the wider margin is only for threads where a webhook saw a command in a new comment.
_AT_ONCE = timedelta(milliseconds=2)
_AT_ONCE_IF_HINTED = timedelta(milliseconds=999)


class Pending(NamedTuple):
    number: int
    comment: Post
    typed: list[Typed]
    allowed: bool | None  # whether its author has triage rights; None if GitHub would not say

    @property
    def key(self) -> str:
        return f"{blocks.REPLY}{self.comment.id}"


def pending(
    comments: Mapping[int, Sequence[Post]],
    accounts: Collection[str],
    now: datetime,
    has_rights: Callable[[str], bool | None],
    hinted: Collection[int],
) -> list[Pending]:
    """`comments` are by thread, and include Stopgap's replies. Oldest first."""
    posts = sorted(((number, post) for number in comments for post in comments[number]), key=lambda row: row[1].id or 0)
    replies = {post.block.key: (n, post.block) for n, post in posts if post.block and post.author.login in accounts}
    to_outsiders = [(number, reply.asked) for number, reply in replies.values() if reply.outsider and reply.asked]
    found = []
    for number, post in posts:
        # An edited comment does not run: someone else may have edited it.
        margin = _AT_ONCE_IF_HINTED if number in hinted else _AT_ONCE
        edited = post.updated_after > margin
        is_new = now - post.created_at <= LOOK_BACK and not edited and f"{blocks.REPLY}{post.id}" not in replies
        is_a_persons = not post.author.is_bot and not (post.block and post.author.login in accounts)
        if not (is_new and is_a_persons and (typed := find_commands(post.body, TAKING_TEXT))):
            continue
        allowed = has_rights(post.author.login)
        if allowed is False:
            # This goes by the comment's time and not by today's, so one that is passed over stays passed over.
            near = [other for other, asked in to_outsiders if abs(asked - post.created_at) < OUTSIDER_WINDOW]
            if len(near) >= _OUTSIDER_REPLIES or near.count(number) >= _OUTSIDER_REPLIES_PER_THREAD:
                continue
            to_outsiders.append((number, post.created_at))
        found.append(Pending(number, post, typed, allowed))
    return found
