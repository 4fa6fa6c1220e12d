"""Who a request is from, by the link in its address."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from ...exercise.classroom import Classroom
from ...exercise.classroom.games.seat import Seat
from .addresses import Address
from .guards import Allowance
from .live import Live

UNKNOWN = (
    "This link is wrong, or has been revoked, or its game is removed. Ask the instructor for yours."
)
TOO_OFTEN = "Too many requests. Wait a moment, and try again."


class Admission:
    """`addresses` are where the class can reach this server, the likeliest first."""

    def __init__(self, room: Classroom, addresses: Sequence[Address]) -> None:
        self.room, self.addresses, self.live = room, addresses, Live(room)
        room.changed = self.live.changed
        self._strangers = Allowance(30, 2)
        self._posts, self._staff_posts = Allowance(30, 5), Allowance(300, 50)
        self._reads = Allowance(300, 60)

    def holder(self, token: str) -> str | Seat:
        if (holder := self.room.holder(token)) is None:
            raise HTTPException(404, UNKNOWN)
        return holder

    def seat(self, token: str) -> Seat:
        seat = self.holder(token)
        assert isinstance(seat, Seat)
        return seat

    def admit(self, request: Request, token: str, *roles: str) -> str | Seat:
        """Limits go by link, since a whole classroom may share one address."""
        holder = self.room.holder(token)
        if holder is None:
            patient = self._strangers.take(request.client.host if request.client else "")
            raise HTTPException(404, UNKNOWN) if patient else HTTPException(429, TOO_OFTEN)
        seated = isinstance(holder, Seat)
        posts = self._posts if seated else self._staff_posts
        if not (posts if request.method == "POST" else self._reads).take(token):
            raise HTTPException(429, TOO_OFTEN)
        if ("seat" if seated else holder) not in roles:
            raise HTTPException(403, f"That needs the {roles[0]}'s link.")
        return holder


def admission_of(request: Request) -> Admission:
    admission: Admission = request.app.state.admission
    return admission


# These are coroutines so that they run on the event loop, where the allowances need no lock.
async def _umpires(request: Request, token: str) -> Classroom:
    admission_of(request).admit(request, token, "umpire", "instructor")
    return admission_of(request).room


async def _instructors(request: Request, token: str) -> Classroom:
    admission_of(request).admit(request, token, "instructor")
    return admission_of(request).room


UmpiresRoom = Annotated[Classroom, Depends(_umpires)]
InstructorsRoom = Annotated[Classroom, Depends(_instructors)]
