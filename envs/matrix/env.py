"""A matrix game as a PettingZoo AEC environment, with texts for actions and observations."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, ClassVar, Protocol

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from ..core import IllegalMoveError, InputError, Scenario, Side, State, View, load_engine
from ..core.facts import joined, no_rulings
from ..core.knowledge import known_facts, quoted
from ..core.loading import ScenarioSource
from ..core.stakes import Floor, Reply
from ..describe import describe_truth, describe_view
from ..hybrid import MAX_MOVE_CHARACTERS, Argued, Verdict, addressed, check_length
from .game import PASS, Matrix

TRIES = 3  # texts that come to nothing, after which the party passes
MESSAGES = 20  # from one party at one decision, after which each counts as a try


class Hearing(Protocol):
    """What `Adjudicator.open` gives for a matrix scenario."""

    scenario: Scenario

    def for_scenario(self, scenario: Scenario) -> "Hearing": ...

    def declaration(self, view: View, text: str) -> list[str]:
        """What the other parties read of a text. Empty unless it is an open action."""

    def reply(self, side: Side, text: str) -> Reply: ...

    def adjudicate(self, view: View, text: str, floor: Floor) -> Verdict: ...


class AnyText(spaces.Text):
    """Any text within the limit, whatever its characters. Samples are short and meaningless."""

    def __init__(self, limit: int) -> None:
        super().__init__(20, min_length=0)
        self.limit = limit

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.limit


class MatrixEnv(AECEnv):
    """An agent is a party's name, and its action is a move as a player would type it.

    With `arguments`, each other party has a step after an open action, in which it may argue.
    With no `adjudicator`, the user's own is opened at the first move that needs it.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "matrix_v0",
        "render_modes": ["human", "ansi"],
        "is_parallelizable": False,
    }

    # The decision in hand
    _mover: Side
    _text: str
    _declaration: list[str]  # while others are asked to argue
    _replies: list[Reply]
    _tries: int
    _sent: int

    def __init__(
        self,
        scenario: ScenarioSource = "debris",
        adjudicator: Hearing | None = None,
        arguments: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.engine = load_engine(scenario)
        if not isinstance(game := self.engine.scenario, Matrix):
            raise InputError(f"{game.name} is a scenario of {game.game}, and not of matrix.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is one of {self.metadata['render_modes']}, or None.")
        if adjudicator and adjudicator.scenario != game:
            adjudicator = adjudicator.for_scenario(game)
        self.scenario, self._adjudicator = game, adjudicator
        self.arguments, self.render_mode = arguments, render_mode
        self.possible_agents = list(game.parties)
        low, high = np.array([(t.min, t.max) for t in game.tracks.values()]).reshape(-1, 2).T
        self.observation_spaces = {
            agent: spaces.Dict(text=AnyText(10**8), tracks=spaces.Box(low, high, dtype=np.int64))
            for agent in self.possible_agents
        }
        self.action_spaces = {a: AnyText(MAX_MOVE_CHARACTERS) for a in self.possible_agents}
        self._seeds: np.random.Generator | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def adjudicator(self) -> Hearing:
        if self._adjudicator is None:  # by name, since the environments import no model
            opener = resolve_name("ssa_wargame.adjudicator:Adjudicator")
            self._adjudicator = opener.open(self.scenario)
        return self._adjudicator

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None or self._seeds is None:
            self._seeds, _ = seeding.np_random(None if seed is None else int(seed))
        self._seed = int(self._seeds.bit_generator.random_raw())
        self.agents = agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(agents, False) for _ in range(2))
        self.infos = {agent: dict[str, Any](accepted=True, message="") for agent in agents}
        self._ledgers = no_rulings(self.engine.sides)
        self._letters: list[list[str]] = [[] for _ in agents]
        self._enter(self.engine.opening())
        self._brief()

    def view(self, agent: str) -> View:
        side = self.scenario.side(agent)
        return replace(self.engine.view(self.game_state, side), ledger=self._ledgers[side])

    def observe(self, agent: str) -> dict[str, Any]:
        view, game = self.view(agent), self.scenario
        asked = self._declaration * (agent == self.agent_selection)
        parts = (
            game.public_prose(),
            f"You are {view.label}. {game.force(view.side).briefing}",
            describe_view(view),
            "\n".join(self._letters[view.side]),
            "\n".join(asked and [f"{game.label(self._mover)} declares:", *asked]),
        )
        tracks = np.array(view.own.tracks, np.int64)
        return {"text": "\n\n".join(filter(None, parts)), "tracks": tracks}

    def step(self, action: str | None) -> None:
        if self.game_state.over:
            return self._was_dead_step(action)
        if not isinstance(action, str):
            raise IllegalMoveError(f"An action is a text, not {action!r:.60}. To pass, give ''.")
        check_length(action)
        agent, side = self.agent_selection, self.scenario.side(self.agent_selection)
        self.infos[agent] = self.infos[agent] | {"accepted": True, "message": ""}
        try:
            letter = addressed(self.scenario, side, action)
            if letter and self._sent >= MESSAGES:
                raise IllegalMoveError(f"That is {MESSAGES} messages at one decision.")
            if self._declaration and not letter:
                self.adjudicator.reply(side, action)
        except IllegalMoveError as error:
            self._refuse(agent, str(error))
        else:
            self._send(side, *letter) if letter else self._play(agent, side, action)
        self._brief()
        return None

    def _send(self, side: Side, reader: Side, text: str) -> None:
        label, self._sent = self.scenario.label, self._sent + 1
        line = f'Turn {self.game_state.turn}, {label(side)} to {label(reader)}: "{text}"'
        for each in (side, reader):
            self._letters[each].append(line)

    def _play(self, agent: str, side: Side, text: str) -> None:
        if self._declaration:
            self._replies.append(self.adjudicator.reply(side, text))
            self._tries = self._sent = 0
        elif text.strip(" .\n").lower() in ("", PASS.kind):
            self._enter(self.engine.apply(self.game_state, PASS))
            return
        else:
            self._text = text
            if self.arguments:
                self._declaration = self.adjudicator.declaration(self.view(agent), text)
            if self._declaration:
                self._tries = self._sent = 0
        waiting = self.scenario.repliers(self._mover)[len(self._replies) :]
        if self._declaration and waiting:
            self.agent_selection = self.scenario.label(waiting[0])
        else:
            self._rule(self.scenario.label(self._mover))

    def _rule(self, agent: str) -> None:
        floor = Floor([self.view(each) for each in self.possible_agents], self._replies)
        move, message = verdict = self.adjudicator.adjudicate(self.view(agent), self._text, floor)
        self.agent_selection, self._declaration, self._replies = agent, [], []
        if move is None:
            self._refuse(agent, message)
            return
        self.infos[agent] = self.infos[agent] | {"accepted": True, "message": message}
        if isinstance(verdict, Argued):  # the rules make a result a fact, so the two are alike
            self._ledgers = joined(self._ledgers, verdict.sequels[0])
        self._enter(self.engine.apply(self.game_state, move))

    def _refuse(self, agent: str, message: str) -> None:
        self._tries += 1
        if self._tries >= TRIES:
            message += f" That was try {TRIES}, so the party passes."
            self._play(agent, self.scenario.side(agent), "")
        self.infos[agent] = self.infos[agent] | {"accepted": False, "message": message}

    def _enter(self, state: State) -> None:
        self.game_state, _ = self.engine.settle(state, self._seed)
        self._text, self._tries, self._sent = "", 0, 0
        self._declaration, self._replies = [], []
        if (mover := self.game_state.mover) is not None:
            self._mover, self.agent_selection = mover, self.scenario.label(mover)
        else:
            self.rewards = dict(zip(self.agents, self.game_state.returns, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def _brief(self) -> None:
        for agent in self.agents:
            view = self.view(agent)
            self.infos[agent] = self.infos[agent] | {
                "facts": [quoted(view, fact) for fact in known_facts(view)],
                "arguing": bool(self._declaration) and agent == self.agent_selection,
            }

    def render(self) -> str | None:
        """The umpire's picture, with every party's secrets."""
        text = self.render_mode and describe_truth(self.engine, self.game_state)
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
