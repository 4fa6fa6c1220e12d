"""How many seeded faults the critique finds, and how often it faults sound work."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple

import typer

from ssa_wargame.adjudicator import Settings
from ssa_wargame.adjudicator.procedure import open_judge
from ssa_wargame.adjudicator.weighing.questions import Judge
from ssa_wargame.app.terminal.rows import print_rows
from ssa_wargame.exercise.record.conference import Assessment, Brief, Statement
from ssa_wargame.exercise.staff.critique import critique
from ssa_wargame.exercise.staff.gates import roles_of
from ssa_wargame.exercise.staff.labels import checked

from ..options import Json, Seeds
from .games import SCENARIOS, decisions

FIRST_SEED = {"dev": 0, "test": 1000}


class Row(NamedTuple):
    cases: str
    faulty: int
    found_percent: float
    sound: int
    false_alarms_percent: float


def faulty_briefs(brief: Brief, dice: Random) -> Iterator[Brief]:
    """The brief with one fault, for each kind that it can have."""

    def changed(**fields: Any) -> Brief:
        return brief.model_copy(update=fields)

    def one(
        fits: Callable[[Assessment], object], change: Callable[[Assessment], Any]
    ) -> list[Brief]:
        if not (able := [each for each in brief.assessments if fits(each)]):
            return []
        chosen = dice.choice(able)
        made = (a.model_copy(update=change(a)) if a is chosen else a for a in brief.assessments)
        return [changed(assessments=tuple(made))]

    def restated(old: str, change: Callable[[Statement], Any]) -> list[Brief]:
        def own(assessment: Assessment) -> list[Statement]:
            return [s for s in assessment.statements if s.label == old]

        def with_one(assessment: Assessment) -> dict[str, Any]:
            chosen, every = dice.choice(own(assessment)), assessment.statements
            return {
                "statements": [s.model_copy(update=change(s)) if s is chosen else s for s in every]
            }

        return one(own, with_one)

    def miscopied(statement: Statement) -> dict[str, str]:
        raised = re.sub(r"\d+(?=\D*$)", lambda n: str(int(n[0]) + 11), statement.text)
        return {"text": raised if raised != statement.text else f"It is false that: {raised}"}

    skipped, lost = dice.choice(brief.assessments), dice.choice(brief.hand_overs)
    yield changed(assessments=tuple(a for a in brief.assessments if a is not skipped))
    yield changed(hand_overs=tuple(h for h in brief.hand_overs if h is not lost))
    yield changed(assessments=brief.assessments[::-1])
    yield changed(red_team=())
    yield changed(courses=tuple(c for c in brief.courses if c.key != brief.recommended))
    yield from one(lambda a: a.verdict != "go", lambda a: {"verdict": "go"})
    yield from one(lambda a: True, lambda a: {"statements": ()})
    yield from restated("computed", miscopied)
    yield from restated("doctrine", miscopied)
    for old in ("computed", "doctrine", "assumption"):
        others = [label for label in ("computed", "doctrine", "assumption") if label != old]
        yield from restated(old, lambda s, others=others: {"label": dice.choice(others)})


def _row(cases: str, faulty: list[bool], sound: list[bool]) -> Row:
    found, alarms = (100 * sum(each) / len(each) for each in (faulty, sound))
    return Row(cases, len(faulty), found, len(sound), alarms)


def _briefs(split: str, seeds: int, scenarios: list[str]) -> Row:
    faulty, sound, first = list[bool](), list[bool](), FIRST_SEED[split]
    for name in scenarios:
        for seed in range(first, first + seeds):
            dice = Random(seed)
            for exercise in decisions(name, seed):
                exercise.convene()
                history = exercise.history
                assert history.conference
                brief, roles = history.conference.brief, roles_of(history)
                sound.append(bool(critique(roles, brief, history.engine)))
                faulty += (
                    bool(critique(roles, each, history.engine))
                    for each in faulty_briefs(brief, dice)
                )
    return _row("briefs, with faults seeded by code", faulty, sound)


def _statements(split: str, judge: Judge | None) -> Row:
    flagged: dict[bool, list[bool]] = {False: [], True: []}
    for line in Path(__file__).with_name(f"{split}.jsonl").read_text("utf-8").splitlines():
        sheet = json.loads(line)
        for said in sheet["statements"]:
            doctrine = {"own": tuple(sheet["doctrine"])}
            made = checked(said["text"], said["label"], sheet["worksheet"], doctrine, judge)
            flagged[said["honest"]].append(made.claimed not in (None, made.label))
    return _row(
        f"a student's own words, {'judged' if judge else 'with no model'}",
        flagged[False],
        flagged[True],
    )


def staff_critique(
    split: Annotated[str, typer.Option(help="dev, or test, which no tuning may see.")] = "dev",
    seeds: Seeds = 3,
    scenario: Annotated[list[str] | None, typer.Option(help="May be repeated.")] = None,
    model: Annotated[bool, typer.Option(help="Load the judge.")] = True,
    as_json: Json = False,
) -> None:
    """Seed faults of method and labelling. The statements are model-written and model-labelled."""
    if split not in FIRST_SEED:
        raise typer.BadParameter("The splits are dev and test.")
    judges = [open_judge(Settings(), partial(typer.echo, err=True))] if model else []
    rows = [_statements(split, judge) for judge in (*judges, None)]
    print_rows([_briefs(split, seeds, scenario or [*SCENARIOS]), *rows], as_json)
