"""The price of a card: how far the game's value moves when both sides know that one side holds it.

Each game's value lies between the two best responses to a solution, so the price is an interval
that is certain. It is for umpires and designers. A player sees it only once the game is over.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from ..agents.policies.policy_file import SOLVED, digest_for
from ..agents.policies.tactics import tactics_of
from ..agents.solver.memory import check_scenario, naming
from ..agents.solver.stored_solutions import known_solution
from ..agents.solver.variants import DEFAULT_TARGET, MAX_ITERATIONS
from ..envs.core import Engine, InputError, Scenario, Side, load_engine, load_scenario
from ..envs.core.effects import Card
from ..envs.core.loading import ScenarioSource
from ..envs.core.saving import write_whole
from ..envs.files import home, validate
from ..envs.tables import Tables, engine_tables

if TYPE_CHECKING:
    from ..agents.solver.form import SequenceForm

WORTH_A_TURN = 0.01  # a price that is no higher counts as none
STEPS = 20  # the break-even chance is found to one part in this many
GLANCES = (0.03, 0.01, 0.003)  # exploitabilities at which a solve may already answer yes or no
Interval = tuple[float, float]
OnSolve = Callable[[float], object]  # given the card's chance in the game about to be solved


class CardPrice(BaseModel):
    """What a card is worth to its holder. The true price lies from `low` to `high`."""

    model_config = ConfigDict(frozen=True)

    version: Literal[1] = 1
    side: Literal["blue", "red"]
    effect: str
    cost: int
    chance: float
    open: bool
    low: float
    high: float
    target: float  # the exploitability to which both games were solved
    searched: bool = False  # for the break-even chance
    break_even: float | None = None  # the least chance that is worth a turn; None if none is

    @property
    def price(self) -> float:
        return (self.low + self.high) / 2

    def lines(self, holder: str | None = None) -> list[str]:
        lines = [
            f"As a card at {self.chance:.0%}, known to both sides, it is worth {self.price:.3f} to "
            f"{holder or self.side.title()} (certainly from {self.low:.3f} to {self.high:.3f})."
        ]
        if self.searched and self.break_even is None:
            lines.append("It is not worth a turn at any chance.")
        elif self.searched and self.break_even == 0:
            lines.append("It is worth a turn even if it always falls short.")
        elif self.searched:
            lines.append(f"It stops being worth a turn below {self.break_even:.0%}.")
        return lines


def price_card(
    scenario: ScenarioSource,
    name: str,
    *,
    chance: float | None = None,
    cost: int | None = None,
    open: bool | None = None,
    target: float = DEFAULT_TARGET,
    break_even: bool = True,
    on_solve: OnSolve = lambda chance: None,
) -> CardPrice:
    """The price of one of the scenario's cards, or of an effect as a card with one use.

    It takes a solve, and about four shorter ones for `break_even`. The answer is kept on disk.
    """
    scenario = load_scenario(scenario)
    if name not in scenario.cards and name not in scenario.effects:
        names = ", ".join(dict.fromkeys([*scenario.cards, *scenario.effects])) or "none"
        raise InputError(f"{scenario.name} has no card or effect {name!r:.60}. It has: {names}.")
    given = {"chance": chance, "cost": cost, "open": open}
    fields = scenario.cards[name].model_dump() if name in scenario.cards else {"effect": name}
    card = validate(Card, fields | {k: v for k, v in given.items() if v is not None}, name)
    if name in scenario.cards:
        scenario = scenario.changed(cards={name: None})
    return Pricing(scenario, card, target).price(break_even, on_solve)


class Pricing:
    """A scenario beside the same scenario with one more card."""

    def __init__(self, scenario: Scenario, card: Card, target: float = DEFAULT_TARGET) -> None:
        if not scenario.plays_cards:
            raise InputError(f"The game {scenario.game} has no cards to price.")
        if not target > 0:
            raise InputError(f"The target is an exploitability above 0, not {target}.")
        self._scenario, self._target = scenario, target
        self._terms = terms = card.terms(scenario.effects[card.effect])
        self._name = next(n for i in range(99) if (n := f"priced{i}") not in scenario.cards)
        # Spelled out, so that equal cards share their place on disk.
        spelled = {"cost": terms.cost, "chance": terms.chance, "open": terms.open}
        self._card = {"effect": card.effect, "uses": card.uses} | spelled
        # Not validated, so that a review of a scenario with no room for a card can still ask.
        cards = scenario.cards | {self._name: Card.model_validate(self._card)}
        self._extended = scenario.model_copy(update={"cards": cards})
        self._tables: Tables | None = None

    @property
    def _path(self) -> Path:
        return home() / "prices" / f"{digest_for(SOLVED, self._extended)[:24]}-{self._target}.json"

    def known(self) -> CardPrice | None:
        """The price, if it needs no solving."""
        try:
            return CardPrice.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):  # what is missing or damaged is worked out again
            return None

    def price(self, break_even: bool = True, on_solve: OnSolve = lambda chance: None) -> CardPrice:
        terms, found = self._terms, self.known()
        if found is None:
            on_solve(terms.chance)
            low, high = self.interval(terms.chance)
            fields = {key: value for key, value in self._card.items() if key != "uses"}
            fields |= {"side": terms.effect.side, "low": low, "high": high, "target": self._target}
            found = self._keep(CardPrice.model_validate(fields))
        if not break_even:
            return found.model_copy(update={"searched": False, "break_even": None})
        if not found.searched:
            least = self._break_even(found, on_solve)
            found = self._keep(found.model_copy(update={"searched": True, "break_even": least}))
        return found

    def _keep(self, found: CardPrice) -> CardPrice:
        with suppress(OSError):  # a folder that cannot be written costs only a second solve
            write_whole(self._path, found.model_dump_json().encode())
        return found

    def _break_even(self, found: CardPrice, on_solve: OnSolve) -> float | None:
        """By bisection, which takes it that a better chance never lowers the price."""
        if self._target > DEFAULT_TARGET:  # so wide an interval makes any card look worth a turn
            finer = Pricing(self._scenario, Card.model_validate(self._card))
            return finer.price(on_solve=on_solve).break_even
        idle, worthy = -1, STEPS + 1  # the steps known to be worth nothing, and worth a turn
        if found.price > WORTH_A_TURN:
            worthy = int(np.ceil(round(found.chance * STEPS, 9)))
        else:
            idle = int(round(found.chance * STEPS, 9))
        while worthy - idle > 1:
            # Many a card is worth nothing at any chance, which one solve shows.
            step = STEPS if worthy > STEPS else (idle + worthy) // 2
            on_solve(step / STEPS)
            if sum(self.interval(step / STEPS, WORTH_A_TURN)) / 2 > WORTH_A_TURN:
                worthy = step
            else:
                idle = step
        return worthy / STEPS if worthy <= STEPS else None

    def interval(self, chance: float, against: float | None = None) -> Interval:
        """The price at a chance. The solve ends early once that lies to one side of `against`."""
        from ..agents.solver.anytime import run
        from ..agents.solver.cfr import Solver

        form = self._form(chance)
        floor, ceiling = _value_bounds(load_engine(self._scenario), self._target)
        solver = Solver(form)
        glances = [] if against is None else [g for g in GLANCES if g > self._target]
        for target in (*glances, self._target):
            run(solver, target, iterations=MAX_ITERATIONS)
            with_floor, with_ceiling = form.bounds(solver.profile())
            low, high = with_floor - ceiling, with_ceiling - floor
            if self._terms.effect.belongs_to(Side.BLUE):
                low, high = -high, -low
            if against is not None and not low <= against <= high:
                break
        # The holder need never play the card, so its price is not below zero. Nor may a float's
        # last bit lift it above.
        return max(0.0, round(low, 12)), max(0.0, round(high, 12))

    def _form(self, chance: float) -> "SequenceForm":
        """The games at all chances have one set of tables, and differ in the card's rolls alone."""
        from ..agents.solver.form import SequenceForm
        from ..agents.solver.memory import paused_collector

        engine = load_engine(self._extended.changed(cards={self._name: {"chance": 0.5}}))
        with paused_collector():
            if self._tables is None:
                check_scenario(engine)
            with naming(engine):
                tables = self._tables = self._tables or engine_tables(engine)
                card_rolled = tactics_of(engine.scenario).card_rolled
                rolling = np.array(
                    [card_rolled(position) == self._name for position in tables.positions]
                )
                rolls = np.repeat(rolling, np.diff(tables.first_edge))
                chances = np.where(rolls, np.where(tables.move, chance, 1 - chance), tables.chance)
                return SequenceForm(replace(tables, chance=chances))


@lru_cache(maxsize=8)
def _value_bounds(engine: Engine, target: float) -> Interval:
    """Red's value lies between these."""
    from ..agents.solver.anytime import run
    from ..agents.solver.cfr import Solver
    from ..agents.solver.form import form_of

    form = form_of(engine)
    if target >= DEFAULT_TARGET and (solution := known_solution(engine.scenario)):
        return form.bounds(solution.profile)
    solver = Solver(form)
    run(solver, min(target, DEFAULT_TARGET), iterations=MAX_ITERATIONS)
    return form.bounds(solver.profile())
