"""The drill's plants: a wrong view in one hand-over, which every role downstream then works on."""

import random
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ...envs.core import View
from ..staging import sources_of
from .framework import Role

if TYPE_CHECKING:
    from ...agents.solver.explain import Analyst

TRIED = 8  # plants, in search of one that has an effect
TELLING = 0.7  # the share of briefs for which that search is made, as it favours gross errors


class Slip(NamedTuple):
    sender: str
    receiver: str
    view: View
    shown: str


def views_of(roles: Mapping[str, Role], view: View, slip: Slip | None) -> dict[str, View]:
    """A role that hears from the sender itself is not misled by those who heard wrongly."""
    misled = {slip.receiver} if slip else set()
    for name, role in roles.items() if slip else ():
        if slip and name in misled:
            misled |= set(role.hands_to) - set(roles[slip.sender].hands_to)
    return {name: slip.view if slip and name in misled else view for name in roles}


def slips_in(roles: Mapping[str, Role], view: View, analyst: "Analyst | None") -> Iterator[Slip]:
    sources = sources_of(view.scenario)
    for name, role in roles.items():
        if role.work == "estimate":
            told, wrong = sources.report, sources.misread(view, analyst)
        elif role.work == "resources":
            told, wrong = sources.resources, sources.miscounted(view)
        else:
            continue
        for other in wrong:
            if told(other) != told(view):
                yield from (Slip(name, receiver, other, told(other)) for receiver in role.hands_to)


def one_of(
    slips: list[Slip], dice: random.Random, outcome: Callable[[Slip | None], Hashable]
) -> Slip | None:
    """Mostly one that changes the `outcome`."""
    dice.shuffle(slips)
    sound, tried = outcome(None), slips[:TRIED] if dice.random() < TELLING else []
    return next((s for s in tried if outcome(s) != sound), next(iter(slips), None))
