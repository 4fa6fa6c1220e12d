"""Playing a plan's games, and finding its exact values. Each process has one of these."""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from ...adjudicator import Adjudicator, Ruling
from ...agents.policies.policy import Probabilities, ViewPolicy
from ...envs.core import Attempt, InputError, Order, Side, View
from ...envs.interfaces.openspiel import load_game
from ...exercise.players import load_player
from ...exercise.seats.talker import chosen_attempt
from ..evaluation.scoring import Exact, too_slow
from ..sampling import game_seed, played
from .episodes import Line, move_line, outcome
from .memo import by_view
from .plan import Block, Cell, Plan, Rules
from .talk import Said, Talker, with_rulings


class _Remembered(ViewPolicy):
    def __init__(self, policy: ViewPolicy) -> None:
        super().__init__(policy.game)
        self._answer = by_view(lambda view: policy.batch_probabilities([view])[0])
        self._attempts = by_view(policy.attempts)

    def probabilities(self, view: View) -> Probabilities:
        return self._answer(view)

    def attempts(self, view: View) -> Mapping[Attempt, float]:
        return self._attempts(view)


class Players:
    """`model` is any adjudicator on the run's model. Only cells that need one may go without."""

    def __init__(self, plan: Plan, model: Adjudicator | None = None) -> None:
        self._plan, self._model = plan, model
        self._game = cache(lambda rules: load_game(plan.scenarios[rules]))
        self._adjudicator = cache(self._new_adjudicator)
        self._talker = cache(self._new_talker)
        self._policy = cache(self._load)
        self._seated = cache(self._seat)
        self._exact = lru_cache(1)(self._new_exact)  # the cells come a scenario at a time

    def prepare(self, cell: Cell) -> None:
        """Load the cell's policies, and so solve its scenario if they need that."""
        for name in (cell.agent, cell.opponent):
            self._policy(cell.rules, name)

    def play(self, block: Block) -> bytes:
        """The block's lines of `episodes.jsonl`."""
        cell, side = block.cell, self._plan.scenario(block.cell).side(block.cell.side)
        head = cell._asdict() | cell.seats | {"seed": block.seed}
        lines = (
            head | {"game": number} | self._episode(cell, side, game_seed(block.seed, number))
            for number in block.games
        )
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()

    def _episode(self, cell: Cell, side: Side, seed: int) -> Line:
        rules, talk, moves = cell.rules, self._plan.config.talk[cell.talk], []
        policies = [self._seated(rules, name) for name in cell.seats.values()]
        rulings: dict[tuple[int, int | None, Side], Ruling] = {}

        def say(view: View, order: Order, seed: int) -> Order | Attempt:
            said, share = Said(order, order), talk.agent if view.side is side else talk.opponent
            if share is not None:
                talker, policy = self._talker(rules), policies[view.side]
                view = with_rulings(view, rulings)
                attempt = isinstance(policy, ViewPolicy) and chosen_attempt(policy, view, seed)
                if attempt and (argued := talker.argue(view, attempt)):
                    said = argued
                else:
                    said = said if share == "chosen" else talker.say(view, order, share, seed)
                    said = said._replace(refused=said.refused + bool(attempt))
                if said.ruling:
                    rulings[view.turn, view.slot, view.side] = said.ruling
            words = {"text": said.text, "refused": said.refused, "misread": said.misread}
            meant = said.text and str(said.meant)
            moves.append(move_line(view.turn, view.side, said.move, meant=meant, **words))
            return said.move

        return outcome(side, played(self._game(rules), policies, seed, say).returns, moves)

    def exact(self, cell: Cell) -> dict[str, float]:
        """The agent's exact scores under the rules alone: none where they cannot be had."""
        if self._plan.needs_model(cell):
            return {}
        policies = [self._policy(cell.rules, name) for name in cell.seats.values()]
        if too_slow(policies) or not (exact := self._exact(cell.rules)):
            return {}
        found, sign = exact.evaluate(*policies), 1 if cell.side == "red" else -1
        worst = found.floor if sign > 0 else -found.ceiling
        figures = {"exact": sign * found.value, "worst": worst}
        if (value := exact.game_value()) is not None:
            figures["game_value"] = sign * value
        return {key: round(figure, 9) + 0.0 for key, figure in figures.items()}

    def _new_exact(self, rules: Rules) -> Exact | None:
        try:
            return Exact(self._game(rules))
        except InputError:
            return None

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
        config, phrasings = self._plan.config, self._plan.phrasings
        return Talker(
            self._adjudicator(rules), phrasings, config.rulings == "once", config.objections
        )
