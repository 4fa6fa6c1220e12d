"""Games in which a staff advises every side."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ssa_wargame.envs import load_scenario
from ssa_wargame.exercise import Exercise
from ssa_wargame.exercise.record.conference import Staffing
from ssa_wargame.exercise.record.notes import Arrangement
from ssa_wargame.exercise.staff.figures import figures_of
from ssa_wargame.exercise.staff.framework import load_framework, usual_framework

SCENARIOS = ("capstone", "campaign", "tripwire", "stillwater", "standoff")


def decisions(name: str, seed: int, drill: float = 0.5) -> Iterator[Exercise]:
    """The game before each brief is made. The policy `staff` plays, or passes in a matrix game."""
    scenario = load_scenario(name)
    seats = dict.fromkeys(scenario.sides, "staff")
    with (
        TemporaryDirectory() as folder,
        Exercise.start(Path(folder, "game.jsonl"), scenario, seats, seed=seed) as exercise,
    ):
        exercise.annotate(Arrangement(drill=drill))
        exercise.annotate(Staffing(framework=load_framework(usual_framework(scenario))))
        if not scenario.in_words:
            (figures := figures_of(exercise.history.engine)).wait()
        while not exercise.history.state.over:
            yield exercise
            exercise.play_chances({0: 1.0} if scenario.in_words else exercise.asking(figures)())
