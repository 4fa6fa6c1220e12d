"""A game file of IQT Labs' Snow Globe, as a matrix scenario."""

import io
import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import LiteralScalarString

from ..core.wording import capitalised, listed
from ..files import InputError, listed_if_one, read_yaml, validate
from .game import Matrix
from .parts import key_of, printable

USUAL_TURNS = 3
NO_AIM = "Serve your own interests."
WHY_NOT = {
    "nature": "Nothing here invents events. Write `injects` for them.",
    "mode": "It chooses a narrator's style, and here arguments and dice decide.",
    "infodocs": "Put what they say into the party's `briefing`.",
    "kind": "Seats are chosen when a game begins, with --seat PARTY=human or llm.",
}
Names = Annotated[tuple[str, ...], BeforeValidator(listed_if_one)]


class Person(BaseModel):
    model_config = ConfigDict(extra="allow")

    persona: str | None = None
    goals: Names = ()
    advisors: Names = ()


class SnowGlobe(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    title: str | None = None
    scenario: str
    moves: int | None = None
    timestep: str | None = None
    goals: dict[str, str] | None = None
    players: dict[str, Person | None] = Field(min_length=2)
    advisors: dict[str, Person | None] | None = None


class Imported(NamedTuple):
    text: str  # the scenario's file
    notes: list[str]  # what was left out, or made up for


def imported(path: Path) -> Imported:
    data = read_yaml(path)
    if not data.keys() & {"scenario", "players"}:
        raise InputError(f"{path}: not a Snow Globe game, which has `scenario` and `players`.")
    game, notes = validate(SnowGlobe, data, path), list[str]()
    situation = game.scenario.strip()
    name = key_of(game.title or path.stem).replace("_", "-")[:48].strip("-")
    about = [game.title and f"{game.title}.", game.timestep and f"A turn is one {game.timestep}."]
    scenario = {
        "version": 1,
        "game": Matrix.game_name(),
        "name": name or "imported",
        "description": " ".join(printable(" ".join(filter(None, about))).split())[:300],
        "turns": USUAL_TURNS if game.moves is None else game.moves,
        # Snow Globe's authors give each paragraph one line.
        "situation": LiteralScalarString(re.sub(r"(?<=[.!?'\")])[ \t]*\n\s*", "\n\n", situation)),
        "parties": {name: _party(path, game, name, notes) for name in game.players},
    }
    validate(Matrix, scenario, f"{path}, as a matrix scenario")
    if game.moves is None:
        notes.append(f"moves: none is given, so the game has {USUAL_TURNS} turns.")
    writer, text = YAML(), io.StringIO()
    writer.width = 10_000
    writer.dump(scenario, text)
    return Imported(text.getvalue(), notes + _left_out(game))


def _party(path: Path, game: SnowGlobe, name: str, notes: list[str]) -> dict[str, Any]:
    player, advisors = game.players[name] or Person(), game.advisors or {}
    wanted = player.goals
    if not wanted:
        wanted = tuple(g for a in player.advisors for g in (advisors.get(a) or Person()).goals)
        instead = "its advisers' goals are its aims" if wanted else "write its `aims`"
        notes.append(f"players.{name}: it has no goals, so {instead}.")
    party: dict[str, Any] = {"aims": _aims(f"{path}: players.{name}", game, wanted) or [NO_AIM]}
    if player.persona:
        party["briefing"] = f"You are {player.persona.strip().rstrip('.')}."
    # "We", from the President of a country, is that country.
    ruled = (re.search(r" of (?:the )?(.+?)\.?$", t.strip()) for t in (name, player.persona or ""))
    if called := [found[1] for found in ruled if found and found[1] in game.scenario]:
        party["called"] = list(dict.fromkeys(called))
    for adviser in player.advisors:
        person = advisors.get(adviser) or Person()
        aims = _aims(f"{path}: advisors.{adviser}", game, person.goals)
        party.setdefault("advisers", {})[adviser] = {"persona": person.persona or "", "goals": aims}
    return party


def _aims(where: str, game: SnowGlobe, wanted: tuple[str, ...]) -> list[str]:
    goals = game.goals or {}
    if unknown := [goal for goal in wanted if goal not in goals and " " not in goal.strip()]:
        raise InputError(f"{where}: `goals` has no {unknown[0]!r:.60}.")
    texts = (goals.get(goal, goal).strip() for goal in dict.fromkeys(wanted))
    return [capitalised(text.removeprefix("Your goal is to ")) for text in texts]


def _left_out(game: SnowGlobe) -> list[str]:
    players = [player for player in game.players.values() if player]
    advisors = [advisor for advisor in (game.advisors or {}).values() if advisor]
    extra = {key: None for part in (game, *players) for key in part.model_extra or {}}
    notes = [f"{key}: left out. {WHY_NOT[key]}" for key in extra if key in WHY_NOT]
    if idle := [a for a in game.advisors or {} if all(a not in p.advisors for p in players)]:
        notes.append(f"advisors: left out, since no player has them: {listed(idle)}.")
    used = {goal for person in (*players, *advisors) for goal in person.goals}
    if unused := [goal for goal in game.goals or {} if goal not in used]:
        notes.append(f"goals: left out, since no player has them: {listed(unused)}.")
    if others := [str(key) for key in extra if key not in WHY_NOT]:
        notes.append(f"{', '.join(others)}: left out, having no meaning here.")
    return notes
