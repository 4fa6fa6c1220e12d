"""A user's function or torch module as a policy. Torch is used only if they have loaded it."""

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.policy import Policy

from ...envs.core import InputError, Side, View
from ...envs.core.wording import listed
from ...envs.interfaces.openspiel import Game, GameState
from ...envs.tensors import Tensor, layout_of
from .asking import distribution, refused
from .policy import Probabilities, RandomPolicy, asked_side, masked_softmax

Masks = NDArray[np.bool_]
Trail = Sequence[View]  # a side's view at each of its decisions so far, the present one last


def takes(function: Callable[..., object], count: int) -> bool:
    try:
        signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature
        pass
    return True


class _Model:
    """One function or module, behind one way to call it."""

    def __init__(self, model: Any, spec: str) -> None:
        torch = sys.modules.get("torch")
        self._torch: Any = torch if torch and isinstance(model, torch.nn.Module) else None
        self._model, self._spec = model.eval() if self._torch else model, spec
        self._batched = bool(self._torch or getattr(model, "batched", False))
        self.recurrent = hasattr(model, "initial_state")
        if not callable(model):
            raise InputError(
                f"{spec}: returned {type(model).__name__}. Return a function of (observation, "
                "mask), a torch module, or an OpenSpiel Policy with action_probabilities(state)."
            )
        called = model.forward if self._torch else model
        self._masked = self.recurrent or takes(called, 2)
        if not takes(called, 1 + self._masked + self.recurrent):
            wanted = "observation, mask" + ", state" * self.recurrent
            raise InputError(f"{spec}: what it returns must take the arguments ({wanted}).")

    def chances(self, steps: Sequence[tuple[Tensor, Masks]]) -> Probabilities:
        """The chances at the last of these steps, each of which has a row for each game."""
        masks = steps[-1][1]
        if self._torch:
            logits = self._shaped(self._logits(steps), masks.shape)
            with np.errstate(invalid="ignore"):  # logits that are not finite are refused later
                return masked_softmax(logits, masks)
        if self._batched:
            return self._shaped(self._last_answer(steps, len(masks)), masks.shape)
        games = ([(tensors[at], legal[at]) for tensors, legal in steps] for at in range(len(masks)))
        return np.array([self._shaped(self._last_answer(own), masks.shape[1:]) for own in games])

    def _logits(self, steps: Sequence[tuple[Tensor, Masks]]) -> Any:
        torch = self._torch
        like = next((p for p in self._model.parameters() if p.is_floating_point()), torch.zeros(0))
        moved = [
            (torch.from_numpy(tensors).to(like), torch.from_numpy(masks).to(like.device))
            for tensors, masks in steps
        ]
        with torch.no_grad():
            answer = self._last_answer(moved, len(steps[-1][1]))
        return answer.cpu().double() if torch.is_tensor(answer) else answer

    def _last_answer(self, steps: Sequence[tuple[Any, Any]], *games: int) -> Any:
        # A mask is handed over as a copy, since the answer is checked against it.
        steps = [(tensors, masks | False) for tensors, masks in steps]
        if not self.recurrent:
            return self._model(*steps[-1][: 1 + self._masked])
        state = self._model.initial_state(*games)
        for step in steps:
            result = self._model(*step, state)
            if not isinstance(result, tuple) or len(result) != 2:
                raise InputError(
                    f"{self._spec}: a policy with initial_state returns a pair: "
                    "its answer, and its next state."
                )
            answer, state = result
        return answer

    def _shaped(self, answer: Any, shape: tuple[int, ...]) -> Probabilities:
        try:
            array = np.asarray(answer, np.float64)
        except (TypeError, ValueError, RuntimeError):
            array = np.zeros(())
        if array.shape == shape:
            return array
        found = f"the shape {array.shape}" if array.ndim else f"a {type(answer).__name__}"
        raise InputError(
            f"{self._spec}: the policy returns {found}. It must return an array of shape {shape}, "
            f"with a {'logit' if self._torch else 'chance'} for each action."
        )


class OwnPolicy(Policy):
    """It keeps nothing between questions: a recurrent model is run from the game's start each time.

    So it may be asked about any decision in any order, as evaluation and resumed games need.
    """

    def __init__(self, game: Game, made: Any, spec: str) -> None:
        super().__init__(game, list(range(game.num_players())))
        if not isinstance(made, Mapping):
            made = dict.fromkeys((side.key for side in game.engine.sides), made)
        elif set(made) != {side.key for side in game.engine.sides}:
            keys = listed([repr(side.key) for side in game.engine.sides])
            raise InputError(f"{spec}: a dict of policies has the keys {keys}.")
        self._models = [_Model(made[side.key], spec) for side in game.engine.sides]
        self._legal_mask = RandomPolicy(game).legal_mask

    def action_probabilities(
        self, state: GameState, player_id: int | None = None
    ) -> dict[int, float]:
        mover = asked_side(state, player_id)
        earlier = (
            self._earlier(state, self.game.engine.sides[mover])
            if self._models[mover].recurrent
            else []
        )
        (chances,) = self.trail_probabilities([[*earlier, state.view()]])
        return {action: float(chances[action]) for action in state.legal_actions()}

    def _earlier(self, state: GameState, side: Side) -> list[View]:
        engine, views = self.game.engine, []
        replayed = engine.opening()
        for move in state.state.history:
            if replayed.mover is side:
                views.append(engine.view(replayed, side))
            replayed = engine.apply(replayed, move)
        return views

    def trail_probabilities(self, trails: Sequence[Trail]) -> Probabilities:
        """One row for each trail, checked to be a distribution over the legal actions."""
        alike = defaultdict(list)
        for row, trail in enumerate(trails):
            side = trail[-1].side
            alike[side, len(trail) if self._models[side].recurrent else 1].append(row)
        chances = np.zeros((len(trails), self.game.engine.num_actions))
        for (side, length), rows in alike.items():
            steps = [self._encoded([trails[row][at] for row in rows]) for at in range(-length, 0)]
            found = self._models[side].chances(steps)
            chances[rows] = _checked(found, steps[-1][1], [trails[row][-1] for row in rows])
        return chances

    def is_recurrent(self, side: Side) -> bool:
        return self._models[side].recurrent

    def tensor_probabilities(self, side: Side, tensors: Tensor, masks: Masks) -> Probabilities:
        """The same for rows of tensors and masks, if the model is not recurrent."""
        chances = self._models[side].chances([(tensors, masks)])
        totals = chances.sum(axis=1, keepdims=True)
        if (chances < 0).any() or chances[~masks].any() or not (abs(totals - 1) <= 1e-5).all():
            raise InputError(
                f"After an exception, {side.label}'s policy gives chances that are negative, are "
                "for illegal actions, or do not sum to 1."
            )
        return chances / totals

    def _encoded(self, views: Sequence[View]) -> tuple[Tensor, Masks]:
        encode = layout_of(self.game.engine).encode
        # Trails share their earlier views.
        distinct = {id(view): view for view in views}
        encoded = {key: (encode(view), self._legal_mask(view)) for key, view in distinct.items()}
        tensors, masks = zip(*(encoded[id(view)] for view in views), strict=True)
        return np.array(tensors), np.array(masks)


def _checked(chances: Probabilities, masks: Masks, views: Sequence[View]) -> Probabilities:
    totals = chances.sum(axis=1, keepdims=True)
    sound = (chances >= 0).all(axis=1) & ~(chances * ~masks).any(axis=1)
    for row in np.flatnonzero(~(sound & (abs(totals[:, 0] - 1) <= 1e-5))).tolist():
        try:
            distribution(dict(enumerate(chances[row])), tuple(np.flatnonzero(masks[row])))
        except ValueError as problem:
            raise refused(views[row], problem) from None
    return chances / totals
