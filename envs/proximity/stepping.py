"""The rules as the engine steps them, with this game's own dice."""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import prod
from typing import Any

from ..core import Engine, Side
from ..core.dice import Roll, pick, uniform
from ..core.engine import CACHED_POSITIONS
from ..core.moves import Move
from ..core.stepping import Stepper
from . import sizes, turns
from .position import Phase, Position
from .scenario import Settings
from .turns import lost_report

MAX_CARDED_POSITIONS = 1_000_000  # a card that lasts some turns multiplies positions by about four


class ProximityStepper(Stepper):
    """The rules log orders and roll for exceptions themselves, since cards roll the same way."""

    scenario: Settings

    def __init__(self, scenario: Settings) -> None:
        super().__init__(scenario)
        vars(self).update(
            mover=turns.mover,
            own=Position.own,
            outcomes=partial(turns.chance_outcomes, scenario),
            can_happen=partial(turns.can_happen, scenario),
            step=partial(turns.advance, scenario),
        )
        # Where Red has many ways to stand, moves seldom repeat, and keeping them costs time.
        stands = (1 + 2 * len(scenario.sentinels)) ** len(scenario.red.vehicles) * scenario.turns
        self.positions_repeat = stands <= CACHED_POSITIONS // 16
        if scenario.cards:
            self.max_positions = MAX_CARDED_POSITIONS
        self._outcomes = lru_cache(1024)(self.outcomes)

    def roll(self, position: Position, history: Sequence[Move], seed: int) -> Roll:
        """A low roll is a success or a contact."""
        if position.phase is Phase.DRAW:
            turn, side, purpose = 0, Side.RED, "target"
        elif position.attempt:
            side = self.scenario.effects[position.attempt.effect].mover
            turn, purpose = position.turn, f"exception {position.slot}"
        else:
            look, chances = position.reports[0]
            value = uniform(seed, position.turn - 1, Side.BLUE, purpose := f"look {look.slot}")
            return Roll(purpose, value, pick_report(self.scenario, chances, value))
        value = uniform(seed, turn, side, purpose)
        return Roll(purpose, value, pick(reversed(self._outcomes(position)), value))

    def event_text(self, event: Any) -> str:
        return repr(event).replace(", target=", ", sentinel=")

    def check_size(self, engine: Engine) -> None:
        sizes.check_size(engine)


def pick_report(scenario: Settings, chances: tuple[float, ...], value: float) -> int:
    """`pick` among a report's outcomes, the highest first, in one step for each SENTINEL."""
    loss, contact = scenario.comms.loss, 1 - prod(1 - chance for chance in chances)
    if value >= contact:
        return 0
    if value < loss * contact:
        return lost_report(scenario)
    found, value = 0, (value - loss * contact) / (1 - loss)
    for bit, chance in reversed(list(enumerate(chances))):
        if value < chance or chance == 1:
            found, value = found | 1 << bit, value / chance
        else:
            value = (value - chance) / (1 - chance)
    return found
