"""The adjudicator of a matrix game. Code reads a move, and the judge weighs it."""

import re

from ...envs.core import IllegalMoveError, Side, View
from ...envs.core.stakes import Floor, Reply, Stake
from ...envs.core.wording import listed
from ...envs.matrix.game import Matrix
from ...envs.matrix.rules import whole
from .. import gate
from ..explain import declaration
from ..procedure import Adjudicator, unlogged
from ..reading.questions import only_asks
from ..reading.quoting import answer
from ..reading.text import Words, declared
from ..rulings import Ground, Plan, Proposal, Reading, Ruling, Screening, stepped
from ..voting.voters import Transcript, Voters
from ..weighing.scales import Counter
from .contradictions import with_contradictions
from .cutting import stance
from .player_prompt import add_players_prompt
from .reader import NO_RESULT, MatrixReader, refusal, screening_of
from .scales import MatrixScales
from .scope import OF_THE_GAME, RATES, WORDS, is_void, level

CLASH_RATE = 72  # that two forces meet
# The least levels of a result that moves a track, and of one that only says what the party has.
TRACKS_FROM, HAVING_FROM = 2, 3
HAVING = re.compile(r"We (?:now |already )?(?:have|own|possess|control)\b")
ACTION_ALLOWANCE = 2  # levels by which an action may be more sweeping than its result, for free


class MatrixAdjudicator(Adjudicator):
    scenario: Matrix
    reader: MatrixReader

    def _prepare(self) -> None:
        add_players_prompt(self.prompts, self.scenario)

    @property
    def adapter_digest(self) -> None:
        return None

    def warm_up(self) -> None:
        _ = self._library.vectors

    def proposal(self, voters: Voters, view: View, text: str) -> Proposal:
        if only_asks(cleaned := Words(text).cleaned) and "?" in cleaned:
            told = answer(self.encoder, view, cleaned)
            return Proposal(screening=Screening(), reading=Reading(kind="question"), answer=told)
        proposal = self.reader.by_hand(view, text)
        if not (proposal.plan and (stake := proposal.plan.stake)):
            return proposal
        rate, why = CLASH_RATE, "forces that seek each other"
        if not stake.clash:
            parts = stake.result, stake.action, whole(stake)
            result, action, both = (self.reader.voiced(part, view.side) for part in parts)
            if is_void(voters, result) and (is_void(voters, both) or OF_THE_GAME.search(result)):
                return refusal(NO_RESULT)
            place = round(max(level(voters, result), level(voters, action) - ACTION_ALLOWANCE))
            place = max(
                place, TRACKS_FROM * bool(stake.steps), HAVING_FROM * bool(HAVING.match(result))
            )
            rate, why = RATES[place], f"a {WORDS[place]} result"
        if more := len(stake.steps[1:]):
            why += f", and {more + 1} tracks"
        ground = Ground(kind="rule", source=why)
        return proposal.replanned(base_rate=stepped(rate, -more), ground=ground)

    def declaration(self, view: View, text: str) -> list[str]:
        """What the other parties read of a text. Empty unless it is an open action."""
        try:
            text, open, _ = declared(text)
            proposal = self.propose(view, text)
        except IllegalMoveError:
            return []
        heard = proposal.plan and (open or proposal.plan.open)
        return declaration(self.scenario, proposal) if heard else []

    def reply(self, side: Side, text: str) -> Reply:
        """Raises IllegalMoveError for a text that cannot be an argument."""
        text, _, publishes = declared(text)
        return Reply(side, self.reader.reply(text), publishes)

    def weigh(
        self,
        view: View,
        proposal: Proposal,
        counter: str | None = None,
        transcript: Transcript = unlogged,
        opponent: View | None = None,
    ) -> Ruling:
        replies = [] if counter is None else [Reply(view.side.opponent, counter, bool(opponent))]
        views = [view, opponent] if opponent else []
        return self.hear(view, proposal, Floor(views, replies), transcript)

    def hear(
        self, view: View, proposal: Proposal, floor: Floor, transcript: Transcript = unlogged
    ) -> Ruling:
        plan, voters = proposal.plan, self.voters(transcript)
        assert plan and plan.stake
        views = {each.side: each for each in (view, *floor.views)}
        counters = []
        for side, text, publishes in floor.replies:
            supports, reasons = stance(Words(text).cleaned)
            own = views.get(side) if publishes else None
            counters.append(Counter(screening_of(reasons), own, side, supports))
        scales = self.scales(view, plan, voters)
        automated = [views[side] for side in floor.automated if plan.open]
        arguments, published = scales.weigh(proposal.screening, counters, objects=not automated)
        arguments += tuple(scales.automated(automated))
        stake = with_contradictions(
            voters, self.encoder, self.reader, view, list(views.values()), plan.stake
        )
        ruling = Ruling(
            summary=stake.action if stake.clash else whole(stake),
            plan=plan.model_copy(update={"stake": stake}),
            arguments=arguments,
            published=published,
        )
        holds = (*gate.holds(ruling, self.settings.min_confidence), *self._for_umpire(view, stake))
        return ruling.model_copy(update={"holds": holds})

    def scales(self, view: View, plan: Plan, voters: Voters) -> MatrixScales:
        return MatrixScales(voters, self.encoder, self._library, view, plan)

    def _for_umpire(self, view: View, stake: Stake) -> list[str]:
        game = self.scenario
        rivals = [f"{game.label(game.side(key))}'s" for key in stake.conflicts]
        return [
            *(
                f"It conflicts with {listed(rivals)} action: only one can stand."
                for _ in rivals[:1]
            ),
            *(
                f'It supersedes fact {n}: "{f.text}"'
                for n, f in enumerate(stake.overturns, start=1)
            ),
            *game.odds(view, stake),
        ]
