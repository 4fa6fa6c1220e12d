"""What cannot stand beside a result: facts that it would supersede, and this turn's rivals.

This looks at every party's secrets, so it asks only the judge, and changes no chance.
"""

from collections.abc import Sequence

import numpy as np

from ...envs.core import View
from ...envs.core.facts import Known
from ...envs.core.knowledge import known_facts
from ...envs.core.stakes import Overturned, Stake
from ...envs.matrix.game import reports
from ..reading.encoder import Encoder, each_alone
from ..voting.voters import Voters
from .reader import MatrixReader
from .voice import sentence

CANDIDATES = 4  # of the mover's facts, and again of the others', nearest to the result
NEAR_FROM = 0.3  # cosine
CONFLICTS_FROM, OVERTURNS_FROM = 0.5, 0.9  # probabilities
SURE, UNTRUE_FROM = 0.97, 0.3  # below the first, the question of support must agree


def with_contradictions(
    voters: Voters,
    encoder: Encoder,
    reader: MatrixReader,
    view: View,
    views: Sequence[View],
    stake: Stake,
) -> Stake:
    if stake.clash:
        return stake
    result = sentence(reader.impersonal(stake.result, view.side))

    def against(text: str) -> float:
        chance = voters.judged("overturn", result, text)["against"]
        doubted = CONFLICTS_FROM <= chance < SURE
        return (
            0
            if doubted and voters.judged("support", result, text)["untrue"] < UNTRUE_FROM
            else chance
        )

    def nearest(facts: Sequence[Known]) -> list[Known]:
        texts = [sentence(reader.impersonal(fact.text, fact.author)) for fact in facts]
        nearness = each_alone(encoder, texts) @ encoder.encode([result])[0]
        near = (
            i for i in np.argsort(-nearness, kind="stable")[:CANDIDATES] if nearness[i] >= NEAR_FROM
        )
        return [facts[i] for i in near if against(texts[i]) >= OVERTURNS_FROM]

    knowers: dict[str, list[str]] = {}
    facts: dict[str, Known] = {}
    for each in views:
        for fact in (fact for fact in known_facts(each) if fact.source != "log"):
            facts[fact.name] = fact
            knowers.setdefault(fact.name, []).append(each.side.key)
    overturns = [
        Overturned(name=fact.name, text=fact.text, known_to=tuple(knowers[fact.name]))
        for known in (True, False)
        for fact in nearest(
            [f for f in facts.values() if (view.side.key in knowers[f.name]) == known]
        )
    ]
    rivals = {
        report.side.key: sentence(reader.impersonal(report.wanted[-1], report.side))
        for each in views
        for report in reports(each)
        if report.turn == view.turn and report.wanted and report.side is not None
    }
    conflicts = [key for key, wanted in rivals.items() if against(wanted) >= CONFLICTS_FROM]
    return stake.model_copy(update={"conflicts": tuple(conflicts), "overturns": tuple(overturns)})
