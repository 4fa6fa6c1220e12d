"""The model in a party's seat. It writes an action and a result, and the judge finds reasons."""

import random
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...adjudicator import Adjudicator
from ...adjudicator.matrix.cutting import cut
from ...adjudicator.matrix.player_prompt import QUESTION, player_prompt
from ...adjudicator.matrix.procedure import MatrixAdjudicator
from ...adjudicator.reading.encoder import each_alone
from ...adjudicator.reading.reader import reader_of
from ...adjudicator.reading.text import clean
from ...adjudicator.rulings import MAX_REASONS, Plan
from ...adjudicator.voting.voters import Transcript, Voters
from ...envs.core import IllegalMoveError
from ...envs.core.knowledge import known_facts
from ...envs.matrix.game import reports
from ...envs.matrix.prose import whole_sentences
from ...envs.matrix.rules import whole
from ..record.history import History
from ..seats.talker import Speech
from .discretion import Discretion, secrets_of
from .story import game_of

TRIES = 4  # after which the party passes
TOKENS = 48
NEWS, MESSAGES, CHARACTERS = 4, 2, 200  # how many the model is told of, and how much of each
BRIEFING = 1500  # characters
SECRET_SHARE = 0.12  # of tries
REPEATS_FROM, ON_THE_SUBJECT = 0.8, 0.3  # cosines
TRACK_FROM = 0.6  # the probability that a result moves a track one way
_PUBLICITY = re.compile(r"(?i)\b(?:press|publi|television|announc|report|newspaper)")


class Player:
    """One move. All that it needs of the game is taken now, so it may be asked on any thread."""

    def __init__(self, history: History) -> None:
        self._game, self._view = game_of(history), history.mover_view()
        view, notes = self._view, history.notes
        self._dice = random.Random(f"{history.seed}/{view.turn}/{view.side.key}/player")
        self._first_aim = random.Random(f"{history.seed}/{view.side.key}/aim").randrange(8)
        self._letters = [
            (self._game.label(self._game.side(sender)) if sender else "The umpire", message.text)
            for _, message in notes.messages
            if message.reaches(view.side)
            and (sender := getattr(message, "sender", "")) != view.side.key
        ]
        self._secrets = secrets_of(history, view.side)  # for `Discretion`. They reach no prompt

    def speech(self, adjudicator: Adjudicator, log: Transcript) -> Speech | None:
        assert isinstance(adjudicator, MatrixAdjudicator)
        view, voters, file = self._view, adjudicator.voters(log), player_prompt()
        openly, secretly = (
            Discretion(adjudicator.encoder, self._secrets, known)
            for known in (self._secrets.public, self._secrets.own)
        )
        indiscreet = False  # once it has been, it writes open moves without its briefing
        for number, means in enumerate(self._dice.sample(file.means, TRIES)):
            secret = self._dice.random() < SECRET_SHARE
            written = self._written(
                voters, number, file.secret_means if secret else means, secret or not indiscreet
            )
            if not (secret or openly.allows(written)):  # it may still be done in secret
                secret = indiscreet = True
            if secret and (_PUBLICITY.search(written) or not secretly.allows(written)):
                continue
            text = "secret: " * secret + written
            try:
                plan = adjudicator.propose(view, text, log).plan
                aimless = plan and plan.stake and plan.stake.result == plan.stake.action
                if not (plan and self._is_fresh(adjudicator, plan)) or (aimless and not number):
                    continue
                steps = "".join(
                    f", {name} {by:+}" for name, by in self._steps(adjudicator, voters, plan)
                )
                reasons = " ".join(self._reasons(adjudicator, voters, plan))
                text = f"{text}{steps}. {reasons}".strip()
                proposal = adjudicator.propose(view, text, log)
            except IllegalMoveError:
                continue
            if proposal.plan:
                return Speech(text, proposal)
        return None

    def _written(self, voters: Voters, number: int, means: str, briefed: bool) -> str:
        """Players' words stand only in the last message."""
        game, view, file = self._game, self._view, player_prompt()
        party, other = game.party(view.side), self._dice.choice(game.repliers(view.side))
        injects = [
            r.text[: 2 * CHARACTERS]
            for r in reports(view)
            if r.kind == "inject" and (briefed or r.text in self._secrets.public)
        ]
        tracks = " ".join(fact.text for fact in game.board_facts(view.own))
        context = file.context.format(
            name=view.label,
            briefing=" ".join(party.briefing[: BRIEFING * briefed].split()),
            board=" ".join([tracks[: 3 * CHARACTERS], *injects[-1:]]),
        )
        results = [fact for r in reports(view) if r.kind == "succeeded" for fact in r.facts]
        # With names for "we", or the model would copy them as its own.
        news = [reader_of(game).impersonal(fact.text, fact.author) for fact in results[-NEWS:]]
        news += [f"{sender} writes: {text}" for sender, text in self._letters[-MESSAGES:]]
        fields = {
            "name": view.label,
            "news": f"News: {' '.join(clean(line[:CHARACTERS]) for line in news)}" * bool(news),
            "aim": party.aims[(self._first_aim + view.turn + number) % len(party.aims)],
            "means": means.format(other=game.label(other)),
        }
        written = "".join(whole_sentences(voters.write(QUESTION, fields, TOKENS, context))[:1])
        action, result, _ = cut(re.sub(r"^\W+", "", written))
        return f"{action} so that {result}" if result else action

    def _is_fresh(self, adjudicator: Adjudicator, plan: Plan) -> bool:
        """On the subject, and no repeat of any party's earlier move."""
        assert plan.stake
        encoder, view = adjudicator.encoder, self._view
        earlier = [text for r in reports(view) if r.wanted for text in r.wanted]
        parts = encoder.encode([plan.stake.result, plan.stake.action])
        subject = [fact.text for fact in known_facts(view) if fact.source == "fact"]
        subject += self._game.party(view.side).aims
        nearest = np.max(each_alone(encoder, subject) @ encoder.encode([whole(plan.stake)])[0])
        repeats = np.any(each_alone(encoder, earlier) @ parts.T >= REPEATS_FROM)
        return not repeats and nearest >= ON_THE_SUBJECT

    def _steps(
        self, adjudicator: MatrixAdjudicator, voters: Voters, plan: Plan
    ) -> list[tuple[str, int]]:
        """The one track that the result most surely moves, if any."""
        assert plan.stake
        result = adjudicator.reader.impersonal(plan.stake.result, self._view.side)
        found = []
        for name, track in self._game.tracks.items() if not plan.stake.steps else ():
            about, said = adjudicator.encoder.encode([f"{name}. {track.about}", whole(plan.stake)])
            if about @ said < ON_THE_SUBJECT:
                continue
            vote = voters.judged("relevance", f"{result}.", f"{name} rises. {track.about}".strip())
            lean = vote["helps"] - vote["hinders"]
            found += [(abs(lean), name, track.step if lean > 0 else -track.step)]
        return [(name, by) for sure, name, by in sorted(found)[-1:] if sure >= TRACK_FROM]

    def _reasons(self, adjudicator: MatrixAdjudicator, voters: Voters, plan: Plan) -> Iterator[str]:
        """In the open it cites only public facts."""
        citable = adjudicator.scales(self._view, plan, voters).citable("helps", not plan.open)
        for fact, _ in islice(citable, MAX_REASONS - 1):
            own = fact.source == "result" and fact.author == self._view.side
            yield fact.text if own else adjudicator.reader.impersonal(fact.text, fact.author)
