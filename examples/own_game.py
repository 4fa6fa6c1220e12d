"""Smugglers: a whole game in one file. docs/writing.md walks through it.

ssa-wargame --plugin examples/own_game.py play --scenario examples/own_game.yaml
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Literal, NamedTuple

from pydantic import Field

from ssa_wargame.envs.core import (
    CHANCE,
    OVER,
    Bounds,
    Chance,
    Change,
    Count,
    Effect,
    Order,
    Payoff,
    Present,
    Scenario,
    Section,
    Side,
    Step,
    View,
    register,
)

BLUE, RED = Side.BLUE, Side.RED


class Cove(Section):
    name: str
    worth: Payoff  # to Red, for a load that is landed there


class Own(NamedTuple):
    """What one side knows of the present."""

    stock: int  # Blue's fuel, or Red's loads
    fog: bool = False
    cove: int | None = None  # where it has gone tonight


class Position(NamedTuple):
    turn: int
    phase: Literal["weather", "patrol", "run", "chase", "over"]
    blue: Own
    red: Own


@register
class Smugglers(Scenario):
    # The keys of a scenario file, with their defaults
    game: str = "smugglers"
    turns: int = Field(3, ge=1, le=10)
    coves: tuple[Cove, ...] = (Cove(name="Gull Bay", worth=1), Cove(name="Seal Rock", worth=2))
    fuel: Count = 2
    loads: Count = 2
    fog: Chance = 0.3
    catch: Chance = 0.9
    catch_in_fog: Chance = 0.4
    fine: Payoff = 3

    # The rules

    def opening(self) -> Position:
        return Position(1, "weather", Own(self.fuel), Own(self.loads))

    def mover(self, position: Position) -> Side | int:
        return {"patrol": BLUE, "run": RED, "over": OVER}.get(position.phase, CHANCE)

    def own(self, position: Position, side: Side) -> Own:
        return position.blue if side is BLUE else position.red

    def orders(self, side: Side) -> list[Order]:
        kind = "patrol" if side is BLUE else "land"
        return [Order("wait"), *(Order(kind, cove) for cove in self.target_numbers)]

    def refusal(self, present: Present, order: Order) -> str | None:
        if order.target and not present.own.stock:
            return f"You have no {self.currency(present.side)} left."
        return None

    def chance_outcomes(self, position: Position) -> list[tuple[int, float]]:
        catch = self.catch_in_fog if position.blue.fog else self.catch
        chance = self.fog if position.phase == "weather" else catch
        return [(0, 1 - chance), (1, chance)]

    def advance(self, position: Position, move: Order | int) -> Step:
        turn, phase, blue, red = position
        if isinstance(move, Order):
            own = blue if phase == "patrol" else red
            spent = own._replace(stock=own.stock - bool(move.target), cove=move.target)
            return self._moved(position, spent)
        if phase == "weather":
            news = "Fog tonight." if move else "A clear night."
            blue, red = (Own(own.stock, fog=bool(move)) for own in (blue, red))
            return Step(Position(turn, "patrol", blue, red), seen={BLUE: news, RED: news})
        if move:
            news = f"The boat was caught at {self.target_name(red.cove or 0)}."
            return Step(position._replace(phase="over"), -self.fine, {BLUE: news, RED: news})
        return self._dawn(position, "The cutter was there, but you slipped past.")

    def _moved(self, position: Position, own: Own) -> Step:
        if position.phase == "patrol":
            return Step(position._replace(phase="run", blue=own))
        if own.cove and own.cove == position.blue.cove:
            return Step(position._replace(phase="chase", red=own))
        return self._dawn(position._replace(red=own), "The coast was clear.")

    def _dawn(self, position: Position, landing: str) -> Step:
        turn, _, blue, red = position
        after = position._replace(phase="over")
        if turn < self.turns:
            after = Position(turn + 1, "weather", Own(blue.stock), Own(red.stock))
        if red.cove is None:
            return Step(after, seen={BLUE: "No tracks at dawn."})
        cove = self.coves[red.cove - 1]
        return Step(after, cove.worth, {BLUE: f"Tracks at {cove.name} at dawn.", RED: landing})

    def bounds(self) -> Bounds:
        score = self.turns * max(abs(cove.worth) for cove in self.coves) + abs(self.fine)
        return Bounds(decisions=2 * self.turns, rolls=2 * self.turns, outcomes=2, score=score)

    # The words

    @property
    def targets(self) -> list[str]:
        return [cove.name for cove in self.coves]

    def describe_order(self, order: Order) -> str:
        if order.target is None:
            return "stay in harbour"
        verb = "patrol off" if order.kind == "patrol" else "land a load at"
        return f"{verb} {self.target_name(order.target)}"

    def status(self, view: View) -> list[str]:
        weather = "There is fog." if view.own.fog else "The night is clear."
        return [f"{self.currency(view.side).title()}: {view.own.stock}.", weather]

    def rules_text(self) -> str:
        blue, red = self.label(BLUE), self.label(RED)
        worths = ", ".join(f"{cove.worth:g} at {cove.name}" for cove in self.coves)
        return (
            f"## A night\n\nThere is fog on {self.fog:.0%} of the {self.turns} nights. In secret, "
            f"{blue} may spend 1 fuel to patrol a cove, and {red} may land a load at one. {blue} "
            f"starts with {self.fuel} fuel, and {red} with {self.loads} loads.\n\n"
            f"## Scoring\n\nA load scores {worths}. At a patrolled cove the boat is caught "
            f"{self.catch:.0%} of the time, or {self.catch_in_fog:.0%} in fog. That ends the game, "
            f"with a fine of {self.fine:g}. What {red} scores, {blue} loses."
        )

    # All that follows is optional

    def example_moves(self, side: Side) -> Mapping[str, Sequence[str]]:
        return {
            "wait": ["Do nothing tonight", "Keep the boat tied up", "Lie low and save it"],
            "patrol": ["Send the cutter to guard the bay", "Watch the beach", "Set an ambush"],
            "land": ["Run the cargo ashore", "Unload on the beach", "Sail in with the goods"],
        }

    def secrets(self, position: Position, side: Side) -> dict[str, str]:
        if side is BLUE:
            return {"Loads left": str(position.red.stock)}
        cove = position.blue.cove
        return {"The cutter is at": self.target_name(cove) if cove else "its berth"}

    def picture(self, views: Sequence[View]) -> str:
        parts = ['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 420 110" font-size="14">']
        parts.append('<path d="M0 0h420v70H0z" fill="#cfe3f5"/>')
        parts.append('<path d="M0 70h420v40H0z" fill="#eadfc1"/>')
        for number, cove in enumerate(self.coves, start=1):
            x = 420 * (number - 0.5) / len(self.coves)
            here = " and ".join(view.label for view in views if view.own.cove == number)
            for y, words in ((40, here), (95, f"{cove.name} ({cove.worth:g})")):
                parts.append(f'<text x="{x}" y="{y}" text-anchor="middle">{escape(words)}</text>')
        return "".join(parts) + "</svg>"

    def budget(self, own: Own) -> int:
        return own.stock

    def currency(self, side: Side) -> str:
        return "fuel" if side is BLUE else "loads"

    def resolve(
        self, position: Position, effect: Effect, change: Change | None, target: int | None
    ) -> Step:
        own = position.blue if position.phase == "patrol" else position.red
        gain = int(change.amount) if change and change.kind == "gain" else 0
        return self._moved(position, own._replace(stock=own.stock - effect.cost + gain))
