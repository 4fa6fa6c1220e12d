"""The scenarios, agents and staffs that a class may use. A page can only choose them by name."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import Any

from ...agents import POLICY_NAMES
from ...agents.policies.loading import able_player, usual_player
from ...agents.policies.tactics import SCRIPT, SOLVER
from ...envs.core import InputError, Scenario, Side, load_scenario
from ...envs.core.loading import DEFAULT_SCENARIO
from ...envs.files import shipped_names
from ..command import Command
from ..players import MODEL_PLAYERS, PLAYER_NAMES, check_side, seated_player
from ..seats.stand_in import StandIn
from ..staff.framework import FOLDER, Framework, load_framework
from ..staging import chain_of


class Forces:
    """`scenarios` and `agents` come from the command line, so they may be files or code."""

    def __init__(
        self,
        scenarios: Sequence[str] = (),
        agents: Sequence[str] = (),
        default: str = SOLVER,
        model: bool = True,
        frameworks: Sequence[str] = (),
    ) -> None:
        self.frameworks: dict[str, Framework] = {}
        for framework in map(load_framework, (*frameworks, *shipped_names(FOLDER))):
            if self.frameworks.setdefault(framework.name, framework) != framework:
                raise InputError(f"Two staffs are called {framework.name}. Rename yours.")
        self.scenarios: dict[str, Scenario] = {}  # the first is the default
        for source in (*scenarios, DEFAULT_SCENARIO, *shipped_names("scenarios")):
            scenario = load_scenario(source)
            if self.scenarios.setdefault(scenario.name, scenario) != scenario:
                raise InputError(f"Two scenarios are called {scenario.name}. Rename yours.")
        built_in = PLAYER_NAMES if model else POLICY_NAMES
        self.agents = tuple(dict.fromkeys([*agents, default, *built_in]))
        self._policies: dict[tuple[str, str], Any] = {}
        self._loading = Lock()

    def scenario(self, name: str) -> Scenario:
        if name not in self.scenarios:
            raise InputError(
                f"No scenario here is called {name!r:.60}. To add a file: serve --scenario FILE"
            )
        return self.scenarios[name]

    def framework(self, name: str) -> Framework:
        if name not in self.frameworks:
            raise InputError(
                f"No staff here is called {name!r:.60}. To add a file: serve --staff FILE"
            )
        return self.frameworks[name]

    def seated(self, spec: str, scenario: Scenario, side: Side) -> str:
        """The agent that takes a seat offered to `spec`, once it is known to load and to fit."""
        spec = self._able(spec, scenario)
        check_side(spec, self.policy(spec, scenario), side)
        return spec

    @cached_property
    def usual(self) -> dict[str, str]:
        """The agent that each scenario gets if none is chosen."""
        return {name: self._able(self.agents[0], s) for name, s in self.scenarios.items()}

    def _able(self, spec: str, scenario: Scenario) -> str:
        """In a game that is played in words, the model stands in for any policy."""
        if not scenario.in_words:
            return able_player(spec, scenario)
        if spec in (SCRIPT, *MODEL_PLAYERS) or spec not in self.agents:
            return spec
        return usual_player(scenario) if MODEL_PLAYERS.keys() <= set(self.agents) else SCRIPT

    def command(
        self, scenario: Scenario, side: Side, assets: Sequence[str], partner: str | None
    ) -> Command | None:
        """The students' share of a side. They have all of it unless `assets` are named."""
        every = chain_of(scenario).assets(side)
        if partner is None and set(assets) in (set(), set(every)):
            return None
        if not every:
            raise InputError(f"In {scenario.name} a side cannot be shared with a partner.")
        spec = self.seated(partner or self.agents[0], scenario, side)
        command = Command(assets=tuple(dict.fromkeys(assets)) or every, partner=spec)
        chain_of(scenario).check({side: command})
        return command

    def policy(self, spec: str, scenario: Scenario) -> Any:
        if spec not in self.agents:
            raise InputError(
                f"{spec!r:.80} is not one of this class's agents. "
                "To allow a policy file or code: serve --agent SPEC"
            )
        if (key := (spec, scenario.digest)) not in self._policies:
            with self._loading:
                if key not in self._policies:
                    self._policies[key] = _loaded(spec, scenario)
        return self._policies[key]


def _loaded(spec: str, scenario: Scenario) -> Any:
    policy = seated_player(spec, scenario)
    if isinstance(policy, StandIn):
        policy.start()
    return policy
