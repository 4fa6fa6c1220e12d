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
from .asking import ROUNDING, distribution, normalised, refused
from .policy import Probabilities, RandomPolicy, asked_side, masked_softmax
from .sb3 import sb3_chances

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


def for_each_side(made: Any, game: Game, spec: str) -> list[Any]:
    """From one policy for all, a dict by the sides' keys, or a tuple in their order."""
    keys = [side.key for side in game.engine.sides]
    if isinstance(made, list | tuple) and len(made) == len(keys):
        return list(made)
    if not isinstance(made, Mapping):
        return [made] * len(keys)
    if set(made) != set(keys):
        raise InputError(f"{spec}: a dict of policies has the keys {listed([*map(repr, keys)])}.")
    return [made[key] for key in keys]


class _Model:
    """One function or module, behind one way to call it."""

    def __init__(self, model: Any, spec: str) -> None:
        torch = sys.modules.get("torch")
        self._torch: Any = torch if torch and isinstance(model, torch.nn.Module) else None
        self._model, self._spec = model, spec
        self._batched = bool(self._torch or getattr(model, "batched", False))
        self.recurrent = hasattr(model, "initial_state")
        if not callable(model):
            raise InputError(
                f"{spec}: a {type(model).__name__} is no policy. Give a function of (observation, "
                "mask), a torch module, a Stable-Baselines3 model, or an OpenSpiel Policy with "
                "action_probabilities(state)."
            )
        called = model.forward if self._torch else model
        self._masked = self.recurrent or takes(called, 2)
        if not takes(called, 1 + self._masked + self.recurrent):
            wanted = "observation, mask" + ", state" * self.recurrent
            raise InputError(f"{spec}: the policy must take the arguments ({wanted}).")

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
        # The module may be in the middle of its training.
        training = [module for module in self._model.modules() if module.training]
        self._model.eval()
        try:
            with torch.no_grad():
                answer = self._last_answer(moved, len(steps[-1][1]))
        finally:
            for module in training:
                module.training = True
        return answer.cpu().double() if torch.is_tensor(answer) else answer

    def _last_answer(self, steps: Sequence[tuple[Any, Any]], *games: int) -> Any:
        # A mask is handed over as a copy, since the answer is checked against it.
        steps = [(tensors, masks | False) for tensors, masks in steps]
        if not self.recurrent:
            try:
                return self._model(*steps[-1][: 1 + self._masked])
            except AttributeError as error:
                if error.obj is not steps[-1][0]:
                    raise
                raise InputError(
                    f"{self._spec}: a function is given an observation, which is an array with no "
                    f"{error.name!r}. For states, give an OpenSpiel Policy, or any object with "
                    "action_probabilities(state)."
                ) from error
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

    def __init__(self, game: Game, made: Any, spec: str, normalise: bool = False) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._models = [
            _Model(sb3_chances(own, game) or own, spec) for own in for_each_side(made, game, spec)
        ]
        self._normalise = normalise
        self._legal_mask = RandomPolicy(game).legal_mask

    def action_probabilities(
        self, state: GameState, player_id: int | None = None
    ) -> dict[int, float]:
        mover, state = asked_side(state, player_id), self.game.own_state(state)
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
            if self._normalise:
                found = normalised(found, steps[-1][1])
            chances[rows] = _checked(found, steps[-1][1], [trails[row][-1] for row in rows])
        return chances

    def is_recurrent(self, side: Side) -> bool:
        return self._models[side].recurrent

    def tensor_probabilities(self, side: Side, tensors: Tensor, masks: Masks) -> Probabilities:
        """The same for rows of tensors and masks, if the model is not recurrent."""
        chances = self._models[side].chances([(tensors, masks)])
        legal = normalised(chances, masks)
        if not (self._normalise or abs(chances - legal).max() <= ROUNDING) or np.isnan(legal).any():
            raise InputError(
                f"In a game with an exception, {side.label}'s policy gives chances that are "
                "negative, are for illegal actions, or do not sum to 1."
            )
        return legal

    def _encoded(self, views: Sequence[View]) -> tuple[Tensor, Masks]:
        encode = layout_of(self.game.engine).encode
        # Trails share their earlier views.
        distinct = {id(view): view for view in views}
        encoded = {key: (encode(view), self._legal_mask(view)) for key, view in distinct.items()}
        tensors, masks = zip(*(encoded[id(view)] for view in views), strict=True)
        return np.array(tensors), np.array(masks)


def _checked(chances: Probabilities, masks: Masks, views: Sequence[View]) -> Probabilities:
    chances, totals = chances.copy(), chances.sum(axis=1)
    sound = (chances >= 0).all(axis=1) & ~(chances * ~masks).any(axis=1)
    for row in np.flatnonzero(~(sound & (abs(totals - 1) <= ROUNDING))).tolist():
        answer, legal = dict(enumerate(chances[row])), np.flatnonzero(masks[row])
        try:
            chances[row], chances[row, legal] = 0, distribution(answer, tuple(legal))
        except ValueError as problem:
            raise refused(views[row], problem) from None
    return chances / chances.sum(axis=1, keepdims=True)
