"""Playing a plan's games, and finding its exact values. Each process has one of these."""

import json
from functools import cache, lru_cache
from typing import Any

from ...adjudicator import Adjudicator
from ...agents.policies.policy import Probabilities, ViewPolicy
from ...envs.core import InputError, Side, View
from ...envs.interfaces.aec import side_named
from ...envs.interfaces.openspiel import Game, load_game
from ...exercise.players import load_player
from ..sampling import drawn_order, game_seed
from .episodes import Line, move_line, outcome
from .memo import by_view
from .plan import Block, Cell, Plan, Rules
from .talk import Said, Talker

STRATEGIES = 32  # kept for exact values; each has a number for every sequence


class _Remembered(ViewPolicy):
    def __init__(self, policy: ViewPolicy) -> None:
        super().__init__(policy.game)
        self._answer = by_view(lambda view: policy.batch_probabilities([view])[0])

    def probabilities(self, view: View) -> Probabilities:
        return self._answer(view)


class Players:
    """`model` is any adjudicator on the run's model. Only cells that need one may go without."""

    def __init__(self, plan: Plan, model: Adjudicator | None = None) -> None:
        self._plan, self._model = plan, model
        self._game = cache(lambda rules: load_game(plan.scenarios[rules]))
        self._adjudicator = cache(self._new_adjudicator)
        self._talker = cache(self._new_talker)
        self._policy = cache(self._load)
        self._seated = cache(self._seat)
        self._strategy = lru_cache(STRATEGIES)(self._find_strategy)
        self._too_large: set[Rules] = set()

    def prepare(self, cell: Cell) -> None:
        """Load the cell's policies, and so solve its scenario if they need that."""
        for name in (cell.agent, cell.opponent):
            self._policy(cell.rules, name)

    def play(self, block: Block) -> bytes:
        """The block's lines of `episodes.jsonl`."""
        cell, side = block.cell, side_named(block.cell.side)
        head = cell._asdict() | cell.seats | {"seed": block.seed}
        lines = (
            head | {"game": number} | self._episode(cell, side, game_seed(block.seed, number))
            for number in block.games
        )
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()

    def _episode(self, cell: Cell, side: Side, seed: int) -> Line:
        rules, talk = cell.rules, self._plan.config.talk[cell.talk]
        game: Game = self._game(rules)
        engine, moves = game.engine, []
        state, _ = engine.settle(engine.opening(), seed)
        while (mover := state.mover) is not None:
            name, share = (
                (cell.agent, talk.agent) if mover is side else (cell.opponent, talk.opponent)
            )
            order = drawn_order(game, state, self._seated(rules, name), seed)
            said = Said(order, order)
            if share is not None:
                said = self._talker(rules).say(engine.view(state, mover), order, share, seed)
            words = {"text": said.text, "refused": said.refused, "misread": said.misread}
            meant = said.text and str(said.meant)
            moves.append(move_line(state.position.turn, mover, said.move, meant=meant, **words))
            state, _ = engine.settle(engine.apply(state, said.move), seed)
        return outcome(side, state.returns, moves)

    def exact(self, cell: Cell) -> dict[str, float]:
        """The agent's exact scores under the rules alone: none where they cannot be had."""
        from ...agents.solver.form import form_of
        from ...agents.solver.library import known_solution

        rules, side = cell.rules, side_named(cell.side)
        if self._plan.needs_model(cell) or rules in self._too_large:
            return {}
        if any(getattr(self._policy(rules, name), "slow", False) for name in cell.seats.values()):
            return {}
        try:
            form = form_of(self._game(rules).engine)
        except InputError:
            self._too_large.add(rules)
            return {}
        blue, red = cell.seats.values()
        profile = self._strategy(rules, blue, Side.BLUE), self._strategy(rules, red, Side.RED)
        found, sign = form.evaluate(profile), 1 if side else -1
        figures = {"exact": sign * found.value, "worst": found.floor if side else -found.ceiling}
        if solution := known_solution(self._plan.scenarios[rules]):
            figures["game_value"] = sign * form.value(solution.profile)
        return {key: round(value, 9) + 0.0 for key, value in figures.items()}

    def _find_strategy(self, rules: Rules, name: str, side: Side) -> Any:
        from ...agents.solver.form import form_of
        from ...agents.solver.profiles import strategy_of

        game = self._game(rules)
        return strategy_of(self._policy(rules, name), game, form_of(game.engine), side)

    def _load(self, rules: Rules, name: str) -> Any:
        return load_player(
            self._plan.specs[name], self._game(rules), opened=lambda: self._adjudicator(rules)
        )

    def _seat(self, rules: Rules, name: str) -> Any:
        policy = self._policy(rules, name)
        return _Remembered(policy) if isinstance(policy, ViewPolicy) else policy

    def _new_adjudicator(self, rules: Rules) -> Adjudicator:
        model, scenario = self._model, self._plan.scenarios[rules]
        assert model
        if model.scenario == scenario:
            return model
        return model.for_scenario(scenario)

    def _new_talker(self, rules: Rules) -> Talker:
        assert self._plan.phrasings
        config, phrasings = self._plan.config, self._plan.phrasings
        return Talker(
            self._adjudicator(rules), phrasings, config.rulings == "once", config.objections
        )
