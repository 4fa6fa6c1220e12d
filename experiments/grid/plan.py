"""A config, checked whole, as the cells and blocks of games that it asks for."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.policies.loading import SOLVERS, spec_beside
from ...agents.policies.openspiel_tree import check_size
from ...agents.policies.policy_file import CARRY
from ...agents.policies.tactics import tactics_of
from ...agents.solver.memory import check_scenario
from ...envs.core import InputError, Scenario, load_engine, load_scenario
from ...envs.core.games import DEFAULT_GAME
from ...envs.core.loading import PRESETS
from ...envs.core.user_code import module_file
from ...envs.files import CONFIGS, locate, read_yaml, validate
from ...envs.interfaces.openspiel import load_game
from ...envs.tables import check_two_sides
from ...exercise.players import MODEL_PLAYERS, load_player
from .config import OWN_PRESET, RunConfig
from .phrasings import Phrasings, load_phrasings

BLOCK = 250  # games, which are saved together
Rules = tuple[str, str]  # a scenario's name, and a preset


class Cell(NamedTuple):
    """One condition. `side` is the agent's."""

    scenario: str
    preset: str
    talk: str
    agent: str
    opponent: str
    side: str

    @property
    def rules(self) -> Rules:
        return self.scenario, self.preset

    @property
    def seats(self) -> dict[str, str]:
        pair = (self.agent, self.opponent) if self.side == "blue" else (self.opponent, self.agent)
        return dict(zip(("blue", "red"), pair, strict=True))

    def __str__(self) -> str:
        condition = f"{self.scenario}, preset {self.preset}, talk {self.talk}"
        return f"{self.agent} as {self.side} against {self.opponent} ({condition})"


class Block(NamedTuple):
    name: str
    cell: Cell
    seed: int
    games: range


@dataclass(frozen=True)
class Plan:
    name: str
    config: RunConfig
    cells: list[Cell]
    scenarios: dict[Rules, Scenario]
    specs: dict[str, str]  # each player as the config names it, and as it loads from anywhere
    phrasings: Phrasings | None
    code: dict[str, str]  # for each player that is a factory, a digest of its module

    def scenario(self, cell: Cell) -> Scenario:
        return self.scenarios[cell.rules]

    def needs_model(self, cell: Cell) -> bool:
        talks = self.config.talk[cell.talk].speaks
        return bool(talks or MODEL_PLAYERS.keys() & {cell.agent, cell.opponent})

    def blocks(self) -> dict[Cell, list[Block]]:
        """Their names change with a factory's code, so a mended one plays its cells afresh."""
        games, blocks = range(self.config.games), {}
        for number, cell in enumerate(self.cells):
            code = "".join(f"-{self.code[n][:12]}" for n in cell.seats.values() if n in self.code)
            blocks[cell] = [
                Block(f"{number}-{seed}-{first}{code}", cell, seed, games[first : first + BLOCK])
                for seed in self.config.seeds
                for first in games[::BLOCK]
            ]
        return blocks

    def inputs(self) -> dict[str, Any]:
        """Digests of all that the config only names. A run resumes only with the same ones."""
        files = {name: Path(spec.removesuffix(CARRY)) for name, spec in self.specs.items()}
        found: dict[str, Any] = {
            "scenarios": {"/".join(key): rules.digest for key, rules in self.scenarios.items()},
            "policy_files": {
                name: _digest(path.read_bytes())
                for name, path in files.items()
                if path.is_absolute() and path.is_file()
            },
        }
        if any(map(self.needs_model, self.cells)):
            prompts = sorted((CONFIGS / "prompts").rglob("*.yaml"))
            found["prompts"] = _digest(b"".join(path.read_bytes() for path in prompts))
            facts = [rules.model_dump(include={"facts"}) for rules in self.scenarios.values()]
            found["facts"] = _digest(json.dumps(facts).encode())
            found["phrasings"] = self.phrasings and _digest(
                json.dumps(self.phrasings.model_dump()).encode()
            )
        return found


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def load_plan(source: str | PathLike[str], **changes: Any) -> Plan:
    """A shipped config's name or a path, with `changes` to its keys. An error lists each fault."""
    path = locate(source, "experiments")
    config = validate(RunConfig, read_yaml(path) | changes, path)
    problems: dict[str, None] = {}

    @contextmanager
    def checking(key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            problems[f"{path}: {key}: {error}"] = None

    written = _scenarios(config, path.parent, checking)
    scenarios = {rules_of(scenario): scenario for scenario in written.values()}
    with checking("skip"):
        _check_skips(config)
    cells = [
        Cell(*rules_of(written[cell.rules]), *cell[2:])
        for cell in map(Cell._make, product(*config.axes.values()))
        if cell.rules in written and not _skipped(config, cell)
    ]
    specs = {
        name: name if name in MODEL_PLAYERS else spec_beside(name, path.parent)
        for name in (*config.agents, *(config.opponents or ()))
    }
    seated = ((cell.rules, name) for cell in cells for name in (cell.agent, cell.opponent))
    for rules, name in dict.fromkeys(seated):
        with checking("agents" if name in config.agents else "opponents"):
            _check_player(specs[name], scenarios[rules])
    phrasings = None
    if any(talk.shares for talk in config.talk.values()):
        with checking("phrasings"):
            game = next((scenario.game for scenario in scenarios.values()), DEFAULT_GAME)
            phrasings = load_phrasings(config.phrasings, path.parent, game)
            for rules, talk in dict.fromkeys((cell.rules, cell.talk) for cell in cells):
                if shares := config.talk[talk].shares:
                    phrasings.check_orders(scenarios[rules])
                if any(shares):
                    phrasings.check_effects(scenarios[rules])
    if problems or not cells:
        raise InputError("\n".join(problems) or f"{path}: skip: no cell is left to play.")
    modules = {name: module_file(spec.removesuffix(CARRY)) for name, spec in specs.items()}
    code = {name: _digest(file.read_bytes()) for name, file in modules.items() if file}
    return Plan(path.stem, config, cells, scenarios, specs, phrasings, code)


def rules_of(scenario: Scenario) -> Rules:
    """A scenario's name and preset, as the tables give them."""
    preset = scenario.preset
    return scenario.name.removesuffix(f"+{preset}"), preset


def _scenarios(
    config: RunConfig, folder: Path, checking: Callable[[str], Any]
) -> dict[tuple[str, str], Scenario]:
    """The scenario for each source and preset, as the config writes them."""
    found: dict[tuple[str, str], Scenario] = {}
    presets = (*PRESETS, OWN_PRESET)
    with checking("presets"):
        if unknown := set(config.presets) - set(presets):
            raise InputError(f"{min(unknown)!r} is not one of: {', '.join(presets)}.")
    for source, preset in product(config.scenarios, config.presets):
        with checking("scenarios"):
            scenario = load_scenario(source, folder)
            check_two_sides(load_engine(scenario))
            if preset in PRESETS:
                scenario = scenario.under(preset)
            for (other, its_preset), earlier in found.items():
                if rules_of(earlier) != rules_of(scenario) or {preset, its_preset} & unknown:
                    continue
                raise InputError(
                    f"the presets {its_preset} and {preset} are the same for {source}. Drop one."
                    if other == source
                    else f"two are called {scenario.name}. Give {source} a `name` of its own."
                )
            found[source, preset] = scenario  # with an unknown preset too, to check its players
    return found


def _check_skips(config: RunConfig) -> None:
    for skip in config.skip:
        for key, values in skip:
            if unknown := [value for value in values or () if value not in config.axes[key]]:
                listed = ", ".join(config.axes[key])
                raise InputError(f"{key}: {unknown[0]!r} is not one of this run's: {listed}.")


def _skipped(config: RunConfig, cell: Cell) -> bool:
    return any(
        all(values is None or getattr(cell, key) in values for key, values in skip)
        for skip in config.skip
    )


def _check_player(spec: str, scenario: Scenario) -> None:
    """Load it, unless that would mean solving the scenario."""
    game = load_game(scenario)
    if (solver := spec.removesuffix(CARRY)) in SOLVERS:
        plainest = next(iter(tactics_of(scenario).plainer()))
        solved = load_engine(scenario if solver == spec else plainest)
        (check_size if solver.startswith("openspiel") else check_scenario)(solved)
    else:
        try:
            load_player(spec, game)
        except InputError:
            raise
        except Exception as error:  # a factory is the user's own code
            raise InputError(f"{spec} fails to load: {type(error).__name__}: {error}") from None


def side_names(scenarios: Iterable[Scenario]) -> dict[str, dict[str, str]]:
    """By each scenario's name in the tables, the names that it gives its sides, by their keys."""
    return {
        rules_of(each)[0]: {s.key: each.label(s) for s in each.sides if each.label(s) != s.label}
        for each in scenarios
    }
