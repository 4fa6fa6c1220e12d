import re
from typing import NamedTuple

import pytest

from ssa_wargame.envs import (
    Attempt,
    Engine,
    IllegalMoveError,
    Side,
    State,
    load_engine,
    load_scenario,
)
from ssa_wargame.envs.orbits.build import build
from ssa_wargame.envs.orbits.recipe import load_recipe


class Game(NamedTuple):
    """A game played from a script of moves between commas.

    `shadow 2 ecm` is an order. `dash 2 wins` and `protest fails open` are exceptions with their
    rolls. `saw 1 3` and `saw none` are the outcomes of Blue's reports.
    """

    engine: Engine
    state: State

    def then(self, script):
        state = self.state
        for words in filter(None, map(str.strip, script.split(","))):
            for move in self._moves(words):
                state = self.engine.apply(state, move)
        return Game(self.engine, state)

    def _moves(self, words):
        name, numbers = words.split()[0], [int(n) for n in re.findall(r" (\d+)", words)]
        if name == "saw":
            return [sum(1 << (k - 1) for k in numbers)]
        if " wins" in words or " fails" in words:
            sentinel = numbers[0] if numbers else None
            return [Attempt(name, sentinel, 0.5, words.endswith(" open")), int(" wins" in words)]
        return [{str(o): o for orders in self.engine.orders for o in orders}[words]]

    def refusal(self, script):
        with pytest.raises(IllegalMoveError) as caught:
            self.then(script)
        return str(caught.value)

    @property
    def blue(self):
        return self.engine.view(self.state, Side.BLUE)

    @property
    def red(self):
        return self.engine.view(self.state, Side.RED)

    @property
    def score(self):
        return round(self.state.score, 9)

    @property
    def places(self):
        return [str(place) for place in self.red.own.places]

    @property
    def legal(self):
        orders = self.engine.orders[self.state.mover]
        return [str(orders[a]) for a in self.engine.legal_actions(self.state.position)]

    @property
    def contacts(self):
        """The chance that the report now due shows a contact, at each SENTINEL."""
        outcomes = self.engine.chance_outcomes(self.state.position)
        return [
            round(sum(p for found, p in outcomes if found >> (k - 1) & 1), 9)
            for k in self.engine.scenario.sentinels
        ]


@pytest.fixture(scope="session")
def play():
    """`play(script, target, **changes)`: a Game of the capstone scenario, with any changes."""

    def start(script="", target=2, **changes):
        engine = load_engine(load_scenario().changed(**changes))
        return Game(engine, engine.apply(engine.opening(), target - 1)).then(script)

    return start


@pytest.fixture(scope="session")
def crowd():
    """Changes that give four SENTINELs, two Blue orders a turn and two Red vehicles."""
    return {
        "blue": {"orders_per_turn": 2, "burns": 2, "sentinels": [{}, {}, {}, {}]},
        "red": {"vehicles": ["NOMAD-7", "NOMAD-8"]},
    }


@pytest.fixture(scope="session")
def carded():
    """Two turns under heavy comms, with cards that are aimed, open, certain, and write amounts."""
    cards = {
        "hack": {"effect": "drain_fuel", "cost": 1, "chance": 0.5},
        "spy": {"effect": "learn_target", "cost": 1, "open": True},
        "dash": {"effect": "dash", "cost": 3, "uses": 2},
        "top_up": {"effect": "refuel", "cost": 0, "chance": 1.0},
    }
    return load_scenario("drill+heavy").changed(cards=cards)


@pytest.fixture(scope="session", params=["drill", "capstone", "crowded", "carded", "published"])
def scenario(request, crowd, carded):
    if request.param == "published":
        return build(load_recipe(request.config.rootpath / "examples/orbits/recipe.yaml")).scenario
    if request.param == "carded":
        return carded
    if request.param == "crowded":
        return load_scenario("skirmish").changed(**crowd)
    return load_scenario(request.param)
