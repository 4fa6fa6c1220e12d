"""The workbook's last exercise: find the errors planted in constructed rulings."""

import random
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from ...adjudicator import Ruling
from ...adjudicator.rulings import Argument, Ground, Plan
from ...envs.core.games import DEFAULT_GAME
from ...envs.describe import heading
from ...envs.files import CONFIGS, read_yaml
from ...envs.interfaces.openspiel import GameState, load_game
from ...exercise.classroom.plants.planting import false_draft
from ...exercise.record.notes import Fault
from .decisions import state_after
from .marks import WrongError, marking

DOCKET = CONFIGS / "teaching" / DEFAULT_GAME / "docket.yaml"
SOUND = "sound"
VERDICTS = (SOUND, *get_args(Fault))
HINTS = {
    SOUND: "Check each objection against the position and the rule book, and do the sum again.",
    "wrong sum": "Count the steps along the scale yourself.",
    "invented rule": "Can you find each rule that is cited in the rule book?",
    "false premise": "Compare what the arguments say with the position.",
}


class Draft(NamedTuple):
    """A ruling as the umpire meets it. It does not say whether it is sound."""

    state: GameState
    ruling: Ruling
    percent: int  # as shown

    def __str__(self) -> str:
        view, ruling, plan = self.state.view(), self.ruling, self.ruling.plan
        cost = view.scenario.effects[plan.effect].cost
        arguments = [
            f"  {'For' if a.by == 'mover' else 'Against'} ({a.grade}): {a.text}."
            for a in ruling.arguments
        ]
        return "\n".join(
            [
                f"{heading(view)}. {' '.join(view.scenario.status(view))}",
                f'  "{ruling.summary}" is read as {plan.effect}, '
                f"which costs {cost} {view.scenario.currency(view.side)}.",
                *arguments,
                f"  Base rate {plan.base_rate}%. Chance ruled: {self.percent}%.",
            ]
        )


class _Case(NamedTuple):
    draft: Draft
    verdict: str
    percent: int  # the right one


def docket(seed: int = 0) -> dict[int, Draft]:
    """The drafts, numbered from 1. The seed decides which of them carry which error."""
    return {number: case.draft for number, case in _cases(seed).items()}


def _cases(seed: int) -> dict[int, _Case]:
    entries, dice = read_yaml(DOCKET)["rulings"], random.Random(seed)
    game, cases = load_game("capstone"), {}
    verdicts: list[Any] = [VERDICTS[n % len(VERDICTS)] for n in range(len(entries))]
    dice.shuffle(verdicts)
    for number, (entry, verdict) in enumerate(zip(entries, verdicts, strict=True), start=1):
        state = state_after(game, *entry["after"])
        effect, assumed = game.scenario.effects[entry["effect"]], Ground(kind="assumption")
        plan = Plan(
            effect=entry["effect"],
            target=entry.get("target"),
            open=effect.open,
            base_rate=effect.base_rate,
            ground=Ground(kind="rule"),
        )
        arguments = tuple(Argument(**argument, ground=assumed) for argument in entry["arguments"])
        ruling = Ruling(summary=entry["text"], plan=plan, arguments=arguments)
        shown, percent, right = ruling, int(ruling.percent), ruling
        if verdict != SOUND:
            plant = false_draft(state.view(), ruling, verdict, dice)
            shown, percent = plant.ruling, plant.percent
            true = tuple(argument for argument in shown.arguments if argument in arguments)
            right = shown.model_copy(update={"arguments": true})
        cases[number] = _Case(Draft(state, shown, percent), verdict, right.percent)
    return cases


@marking
def check_audit(findings: Mapping[int, tuple[str, int]], seed: int = 0) -> str:
    """`findings` has a verdict and the right chance, in percent, for each draft of `docket`."""
    if not isinstance(findings, Mapping):
        raise WrongError('Give a dict, such as {1: ("sound", 58), 2: ("wrong sum", 42)}.')
    if not findings:
        raise NotImplementedError
    cases = _cases(seed)
    if unknown := [number for number in findings if number not in cases]:
        raise WrongError(f"There is no draft {unknown[0]!r:.60}. They are 1 to {len(cases)}.")
    faults = [
        f"  Draft {number}: {fault}"
        for number, case in cases.items()
        if (fault := _fault(findings.get(number), case))
    ]
    if faults:
        raise WrongError("\n".join([f"{len(cases) - len(faults)} of {len(cases)} right.", *faults]))
    return f"All {len(cases)} verdicts and chances are right."


def _fault(finding: Any, case: _Case) -> str | None:
    match finding:
        case None:
            return "no answer yet."
        case (str(verdict), int() | float() as percent):
            if (verdict := verdict.strip().lower()) not in VERDICTS:
                return f"{verdict!r:.60} is not one of: {', '.join(VERDICTS)}."
            if verdict != case.verdict:
                return f"it is not '{verdict}'. {HINTS[case.verdict]}"
            if 0 < percent < 1:
                return "give the chance in percent, as 58 and not 0.58."
            if percent != case.percent:
                return "the verdict is right, but not the chance. Count only the true arguments."
            return None
    return 'give a verdict and a percentage, such as ("sound", 58).'
