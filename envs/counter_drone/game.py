"""The counter-drone game, as the protocol asks for it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from operator import add, sub
from typing import Any, ClassVar

from ..core import CHANCE, OVER, Attempt, Bounds, Engine, Order, Present, Side, Step, View, register
from ..core.events import Event, News
from ..core.rule_book import from_template
from ..core.stepping import Stepper
from ..core.wording import listed
from ..files import CONFIGS, read_yaml
from ..tables import TooLargeError, engine_branches
from . import doctrine, events, rules, words
from .board import (
    CONFIRMED,
    DECIDE,
    EMITTING,
    ENDED,
    FIRE,
    KINDS,
    LAUNCH,
    TALLIES,
    Board,
    Numbers,
    Position,
    Raid,
    Scope,
    track_number,
)
from .picture import picture
from .scenario import Settings
from .tensors import DroneLayout

BLUE, RED = Side.BLUE, Side.RED
WITHHOLD, HOLD = Order("withhold"), Order("hold")
MOVERS = {LAUNCH: RED, DECIDE: BLUE, ENDED: OVER}
TABULATED_TRACKS = 4  # in a game, above which its tables are hopeless
COUNTED_BOARDS = 40_000  # past which a count of positions is no longer quick


class DroneStepper(Stepper):
    scenario: Settings

    def check_size(self, engine: Engine) -> None:
        if (tracks := self.scenario.arrivals) > TABULATED_TRACKS:
            raise TooLargeError(f"up to {tracks} tracks, where {TABULATED_TRACKS} is the most")
        if (found := count_positions(engine)) is None:
            raise TooLargeError("too many positions to count")
        if found > self.max_positions:
            raise TooLargeError(f"over {self.max_positions:,} positions")


@lru_cache(maxsize=8)
def count_positions(engine: Engine) -> int | None:
    """The size of the tables, counted no further than their limit. None if that would be slow.

    Fuel and the tally multiply the positions, but a move only adds to them or takes from them. So
    each board is played once, with full tanks and no tally, for all the stocks that it can have.
    """
    start = engine.opening().position
    tank, blank = start.fuel, {"fuel": start.fuel, "tally": start.tally, "bands": start.bands}
    stages: dict[Numbers, dict[Position, frozenset[Numbers]]] = defaultdict(dict)
    stages[()][start] = frozenset([tank + start.tally])

    @cache
    def moved(stocks: frozenset[Numbers], fuel: Numbers, tally: Numbers) -> frozenset[Numbers]:
        change = (*map(sub, fuel, tank), *tally)
        after = (tuple(map(add, stock, change)) for stock in stocks)
        return frozenset(stock for stock in after if min(stock) >= 0)

    positions = boards = 0
    while stages:
        for board, stocks in stages.pop(min(stages)).items():
            positions += len(stocks)
            if positions > engine.rules.max_positions:
                return positions
            for *_, child in engine_branches(engine, board)[1]:
                if reached := moved(stocks, child.fuel, child.tally):
                    phase = DECIDE if child.phase == FIRE else child.phase  # they alternate
                    stage = stages[child.turn, phase, child.at, child.phase]
                    known = stage.get(child := child._replace(**blank))
                    stage[child] = known | reached if known else reached
                    boards += not known
            if boards > COUNTED_BOARDS:
                return None
    return positions


@cache
def _launches(sectors: tuple[str, ...]) -> dict[Order, int]:
    every = (HOLD, *(Order(kind, None, sector) for kind in KINDS[1:4] for sector in sectors))
    return {order: action for action, order in enumerate(every)}


@cache
def _assignments(kinetic: tuple[int, ...]) -> tuple[Order, ...]:
    verbs = ("intercept" if each else "jam" for each in kinetic)
    return WITHHOLD, *(Order(verb, number) for number, verb in enumerate(verbs, start=1))


@register
class CounterDrone(Settings):
    title: ClassVar[str | None] = "Counter-drone site defence"
    orders_at_once: ClassVar[bool] = False
    extensions: ClassVar[Mapping[str, str]] = {
        "agents": "ssa_wargame.agents.counter_drone.tactics:DroneTactics",
        "adjudicator": "ssa_wargame.adjudicator.counter_drone.reader:DroneReader",
        "exercise": "ssa_wargame.exercise.counter_drone.staging:DroneStaging",
    }

    @classmethod
    def usual(cls) -> str:
        return "tripwire"

    # The rules

    def opening(self) -> Position:
        site = self.site
        places = ([0] * 2 * self.lanes for _ in range(5))
        stocks = [0] * len(TALLIES), [*site.tank], [0] * site.sectors
        board = Board(1, LAUNCH, -1, 0, site.raid, 0, 0, *stocks, *places)
        rules.move_on(site, board)
        return board.position((), (self.blue.favours, self.red.favours))

    def mover(self, position: Position) -> Side | int:
        return MOVERS.get(position.phase, CHANCE)

    def own(self, position: Position, side: Side) -> Scope | Raid:
        p, at = position, position.at if MOVERS.get(position.phase) is side else -1
        if side is RED:
            bands = p.bands if at >= 0 else ()
            return Raid(p.turn, at, p.left, p.last, p.held, bands, p.favours[RED])
        # A drone that is launched but not yet read is not on Blue's scope. Nor is the tally,
        # between moves, since it counts an empty lane before the turn's arrivals are all in.
        sector = tuple([s if seen else 0 for s, seen in zip(p.sector, p.first, strict=True)])
        tracks = sector, p.first, p.second, p.tried, p.tally if at >= 0 else ()
        return Scope(p.turn, at, p.fuel, *tracks, p.decided, p.favours[BLUE])

    def orders(self, side: Side) -> Sequence[Order]:
        return tuple(_launches(self.sectors)) if side is RED else _assignments(self.site.kinetic)

    def orders_a_turn(self, side: Side) -> int:
        return self.lanes if side is RED else 2 * self.lanes

    def refusal(self, present: Present, order: Order) -> str | None:
        return words.refusal(self, present.own, order)

    def chance_outcomes(self, position: Position) -> list[tuple[int, float]]:
        found = [0.0] * self._outcomes
        return [*enumerate(found[: rules.chances(self.site, position, found)])]

    def advance(self, position: Position, move: Order | int) -> Step:
        if isinstance(move, Order):
            move = _launches(self.sectors)[move] if move.manner else move.target or 0
        site, board, decided = self.site, position.board(), position.decided
        payoff = rules.play(site, board, move)
        if board.turn != position.turn or board.phase == ENDED:
            decided = ()
        elif position.phase == DECIDE:
            decided = (*decided, track_number(site, position.turn, position.at))
        after = board.position(decided, position.favours)
        seen = {
            BLUE: events.blues_news(site, position, move),
            RED: events.reds_news(position, after),
        }
        return Step(after, 0.0 - payoff, seen)

    @property
    def _outcomes(self) -> int:
        return max(1 + 2 * len(self.sectors), EMITTING + 1)

    def bounds(self) -> Bounds:
        site, tracks = self.site, self.arrivals
        shot = abs(site.breach) + abs(site.failed) + abs(site.fuel)
        track = max(map(abs, (*site.downed, *site.through))) + 2 * shot
        score = tracks * track + self.turns * abs(site.degraded)
        return Bounds(3 * tracks, 5 * tracks, self._outcomes, score)

    def stepper(self) -> DroneStepper:
        return DroneStepper(self)

    def script(self, view: View) -> Mapping[Order, float]:
        orders = view.orders
        if view.side is RED:
            doctrine.scripted_launch(self.site, view.own, weights := [0.0] * len(orders))
            return dict(zip(orders, weights, strict=True))
        doctrine.apply_rules(self.site, view.own, actions := [0] * doctrine.RULE_COUNT)
        return {orders[actions[doctrine.scripted_rule(self.site, view.own, actions)]]: 1.0}

    # Exceptions

    def budget(self, own: Scope | Raid) -> int:
        return own.favours

    def currency(self, side: Side) -> str:
        return "favour"

    def exception_refusal(self, view: View, attempt: Attempt) -> str | None:
        kind, own = self.effects[attempt.effect].success.kind, view.own
        if refusal := super().exception_refusal(view, attempt):
            return refusal
        if view.side is RED and not rules.may_launch(self.site, own, 0):
            return "The whole raid must fly, so this order must be a launch."
        if kind == "identify" and own.at < self.lanes:
            return "A track in the inner ring would be gone before it was identified."
        k = (attempt.target or 1) - 1
        if kind == "reload" and own.fuel[k] == self.site.tank[k]:
            return f"{self.targets[k]} is full."
        return None

    def resolve(self, position: Position, effect: Any, change: Any, target: int | None) -> Step:
        """The exception takes the place of an order to withhold, or to hold."""
        side, board, turn = self.side(effect.side), position.board(), position.turn
        kind, at, told = change and change.kind, position.at, {}
        if kind in ("reload", "drain") and target:
            k, amount = target - 1, change.amount * (1 if kind == "reload" else -1)
            board.fuel[k] = min(max(board.fuel[k] + amount, 0), self.site.tank[k])
            if board.fuel[k] != position.fuel[k]:
                told[BLUE] = f"{self.targets[k]}'s fuel is now {board.fuel[k]}."
        elif kind == "identify":
            board.second[at] = CONFIRMED + board.kind[at]
            name = words.track_name(self, turn, at)
            told[BLUE] = f"{name} is {words.a(KINDS[board.kind[at]])}."
        elif kind == "learn":
            fuel = [f"{name} {left}" for name, left in zip(self.targets, board.fuel, strict=True)]
            told[RED] = f"Fuel left: {listed(fuel)}."
        favours = tuple(n - effect.cost * (s == side) for s, n in enumerate(position.favours))
        after, payoff, seen = self.advance(board.position(position.decided, favours), 0)
        first = {each: [News(turn, told[each])] if each in told else [] for each in Side}
        return Step(after, payoff, {each: [*first[each], *seen[each]] for each in Side})

    # Words, tensors and pictures

    @property
    def targets(self) -> Sequence[str]:
        return [effector.name for effector in self.blue.effectors]

    def example_moves(self, side: Side) -> Mapping[str, Sequence[str]]:
        return read_yaml(CONFIGS / "prompts" / "counter_drone" / "orders.yaml")

    def describe_order(self, order: Order) -> str:
        return words.describe_order(self, order)

    def describe_event(self, side: Side, event: Event) -> str:
        return words.describe_event(self, event) or super().describe_event(side, event)

    def describe_change(self, change: Any, side: Side, target: int | None) -> str:
        own = change and words.describe_change(self, change, target)
        return own or super().describe_change(change, side, target)

    def event_fact(self, side: Side, event: Event) -> str | None:
        if told := words.describe_event(self, event):
            return told.rstrip(".").replace("Track", "track").replace("The ", "the ", 1)
        return super().event_fact(side, event)

    def status(self, view: View) -> list[str]:
        return words.status(self, view)

    def secrets(self, position: Position, side: Side) -> dict[str, str]:
        return dict(words.secrets(self, position, side))

    def order_cost(self, side: Side, order: Order) -> str:
        return "1 fuel" if order.target else "1 drone" if order.manner else ""

    def tracks_this_turn(self, scope: Scope) -> list[int]:
        """Those that have had their order, the one in hand, and those that wait."""
        waiting = (at for at in words.places(scope) if at >= scope.at >= 0)
        return [*scope.decided, *(track_number(self.site, scope.turn, at) for at in waiting)]

    def orders_this_turn(self, view: View) -> int:
        return self.lanes if view.side is RED else len(self.tracks_this_turn(view.own))

    def unit_up(self, view: View) -> str | None:
        if view.side is RED or view.slot is None:
            return None
        return f"Track {self.tracks_this_turn(view.own)[view.slot]}"

    def rules_text(self) -> str:
        return from_template("counter_drone/book.md", self, doctrine=doctrine, lawful=words.LAWFUL)

    def layout(self, engine: Engine) -> DroneLayout:
        return DroneLayout(engine, self.site)

    def picture(self, views: Sequence[View]) -> str:
        return picture(self, views)
