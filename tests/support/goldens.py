"""What the proximity game gives through its public interface, to be held against stored copies.

To store new ones, after a change that is meant to alter them: python tests/support/goldens.py NAME
"""

import hashlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from typer.testing import CliRunner

from ssa_wargame.agents import load_policy
from ssa_wargame.envs import (
    Attempt,
    Side,
    load_game,
    load_scenario,
    ssa_proximity_v0,
)
from ssa_wargame.envs.describe import describe_view
from ssa_wargame.envs.files import CONFIGS
from ssa_wargame.envs.proximity.migrations import COSTS_AT_BASE_RATES

HERE = Path(__file__).parents[1] / "goldens"
CARDS = {"peek": {"effect": "extra_pass"}, "rush": {"effect": "dash", "cost": 2, "open": True}}
COSTS = {name: {"cost": cost} for name, cost in COSTS_AT_BASE_RATES.items()}


def as_stored(name):
    """The scenario at the stored games' costs, so that tuning the catalogue changes none."""
    return load_scenario(name).changed(effects=COSTS)


def scenarios():
    carded = as_stored("skirmish").changed(name="carded", cards=CARDS)
    return [*map(as_stored, ("drill", "capstone+heavy", "campaign")), carded]


def digest(values):
    found = hashlib.sha256()
    for value in values:
        found.update(value.tobytes() if isinstance(value, np.ndarray) else str(value).encode())
    return found.hexdigest()[:16]


def states(scenario, games, exceptions):
    """The environment at each decision of some seeded games, and at their ends."""
    env, dice = ssa_proximity_v0.env(scenario), random.Random(0)
    for seed in range(games):
        env.reset(seed=seed)
        while not env.game_state.over:
            yield env
            view = env.view(env.agent_selection)
            tries = [
                Attempt(name, k, 0.6, dice.random() < 0.3)
                for name in scenario.effects
                for k in (None, 1, 2)
            ]
            tries = [move for move in tries if not view.refusal(move)]
            orders = [o for o in view.legal_orders if o.kind != "accuse" or view.final_call]
            env.step(dice.choice(tries if tries and dice.random() < exceptions else orders))
        yield env


def _stepped(env):
    for seed in range(3):
        env.reset(seed=seed)
        for number, agent in enumerate(env.agent_iter()):
            seen, reward, over, _, _ = env.last()
            yield from (agent, reward, *seen.values())
            legal = np.flatnonzero(seen["action_mask"])
            env.step(None if over else legal[(7 * number + seed) % min(len(legal), 4)])


def _batched(env):
    batch = env.reset()
    for _ in range(30):
        yield from (*batch, env.keys[:, None] == env.keys)
        batch = env.step(env.sample())


def environments():
    found = {}
    for scenario in scenarios():
        game, tensors, words, strings, refusals = load_game(scenario), [], [], [], []
        for env in states(scenario, 3 if scenario.name == "campaign" else 40, 0.2):
            state = game.wrap(env.game_state)
            strings += [state, env.game_state.returns]
            for side in Side:
                view = env.view(side.key)
                tensors += env.observe(side.key).values()
                words.append(describe_view(view))
                strings += [state.information_state_string(side), state.observation_string(side)]
                refusals += map(view.refusal, view.orders)
        found[scenario.name] = {
            "digest": scenario.digest,
            "game": [game.max_game_length(), game.max_chance_outcomes(), game.max_utility()],
            "tensors": digest(tensors),
            "words": digest(words),
            "strings": digest(strings),
            "refusals": digest(refusals),
            "by asset": digest(_stepped(ssa_proximity_v0.env(scenario, control="asset"))),
            "batch": digest(_batched(ssa_proximity_v0.batch_env(scenario, 16, 0))),
            "batch with exceptions": digest(
                _batched(ssa_proximity_v0.batch_env(scenario, 8, 0, exceptions=0.2))
            ),
        }
    return found


def _decisions(game, games, exceptions):
    for env in states(game.scenario, games, exceptions):
        if not env.game_state.over:
            yield game.wrap(env.game_state)


def _chances(spec, scenario, games, exceptions):
    policy = load_policy(spec, game := load_game(as_stored(scenario)))
    return [
        [round(p, 6) for p in policy.action_probabilities(state).values()]
        for state in _decisions(game, games, exceptions)
    ]


def values():
    from ssa_wargame.agents.solver.explain import Analyst
    from ssa_wargame.exercise.card_price import price_card
    from ssa_wargame.exercise.price import price
    from ssa_wargame.experiments.exploitability import evaluate

    found = {}
    for scenario, specs in [("skirmish", "random doctrine cfr"), ("capstone", "cfr mmd-medium")]:
        for spec in specs.split():
            policy = load_policy(spec, game := load_game(scenario))
            figures = evaluate(game, policy, policy)
            found[f"{spec} on {scenario}"] = [figures.value, figures.floor, figures.ceiling]
    for spec, scenario, games in [
        ("cfr", "capstone", 5),
        ("cfr-nearest", "capstone", 8),
        ("doctrine", "capstone", 8),
        ("mmd-medium", "capstone", 3),
        ("doctrine", "campaign", 1),
        ("mappo-selfplay", "campaign", 1),
        ("cfr+carry", scenarios()[-1], 8),
        ("mmd-medium+carry", "capstone+heavy", 3),
    ]:
        name = getattr(scenario, "name", scenario)
        found[f"{spec} plays {name}"] = _chances(spec, scenario, games, 0.2)
    found["search"] = _chances("openspiel-ismcts", "drill", 2, 0)
    policy = load_policy("cfr", game := load_game(as_stored("capstone")))
    analyst = Analyst(policy)
    found["explanations"] = [
        [each.beliefs, [option[1:] for option in each.options], each.estimate]
        for each in (analyst.explain(state.view()) for state in _decisions(game, 4, 0.1))
    ]
    found["prices"] = [
        price(policy, state.state, name, None)
        for state in list(_decisions(game, 2, 0.15))[2::3]
        for name in ("extra_pass", "mask")
        if not state.view().refusal(Attempt(name, None, 1))
    ]
    card = price_card("drill", "extra_pass", chance=0.72)
    found["card"] = [card.low, card.high, card.break_even]
    return found


def _run(*arguments, typed=None):
    from ssa_wargame.app.cli import app

    result = CliRunner().invoke(app, list(map(str, arguments)), typed, {"COLUMNS": "100"})
    assert result.exit_code == 0, result.output
    return result.stdout


def _entries(path):
    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [[e["type"], e["result"]] for e in lines if "result" in e]


GAMES = {
    "capstone": "rules\norders\noptical 1\nhint\nradar\nevade 2\nwait\noptical 3\n0\naccuse 2\ny\n",
    "campaign": "rules\norders\n" + "S1 and S4 search\ndone\n" * 30 + "wait\n",
}


def games():
    """Seeded games at the terminal: the screens, and what the records say happened."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for scenario, typed in GAMES.items():
            path = Path(folder, f"{scenario}.jsonl")
            options = ["--scenario", scenario, "--red", "doctrine", "--seed", 3, "--record", path]
            screens = _run("play", *options, typed=typed).splitlines()
            found[f"{scenario} screens"] = [
                line.rstrip() for line in screens if "Record:" not in line and "hash" not in line
            ]
            found[f"{scenario} record"] = digest(_entries(path))
    return found


def rulings():
    """The real models' rulings on some of the development moves."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        moves = []
        for name, step in [("moves", 2), ("typed", 2), ("reasons", 16)]:
            text = (CONFIGS / "qualification" / "proximity" / "dev" / f"{name}.jsonl").read_text(
                encoding="utf-8"
            )
            for line in map(json.loads, text.splitlines()[::step]):
                said = line.get("text") or f"{line['act']} {line['reason']}"
                moves.append(json.dumps({"side": line["side"], "text": said}))
        (path := Path(folder, "moves.jsonl")).write_text("\n".join(moves), encoding="utf-8")
        command = [sys.executable, "-m", "ssa_wargame.app", "rule", path, "--backend", "embedded"]
        rules = {"version": 1, "extends": "capstone", "name": "capstone", "effects": COSTS}
        (scenario := Path(folder, "stored.yaml")).write_text(json.dumps(rules), encoding="utf-8")
        command += ["--scenario", scenario]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        for line in map(json.loads, output.splitlines()):
            found.append({key: line[key] for key in line if "seconds" not in key})
    return dict(enumerate(found))


def stored(name):
    return json.loads((HERE / f"{name}.json").read_text(encoding="utf-8"))


def measured(name):
    return json.loads(json.dumps(globals()[name]()))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        lines = [f"{json.dumps(key)}: {json.dumps(v)}" for key, v in measured(name).items()]
        (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
