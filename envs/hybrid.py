"""The AEC environment that takes plain English as well as action numbers."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from .core import Attempt, IllegalMoveError, InputError, Order, Scenario, Side, View
from .core.engine import State
from .core.events import Attempted
from .core.facts import Ledgers, joined, no_rulings
from .core.knowledge import known_facts, quoted
from .core.loading import DEFAULT_SCENARIO, ScenarioSource
from .core.moves import Move
from .describe import describe_view
from .interfaces.action_space import Actions
from .interfaces.aec import SidesEnv

MAX_MOVE_CHARACTERS = 4000


class Verdict(NamedTuple):
    """What a text comes to. With no move, the message says why, and the side tries again."""

    move: Order | Attempt | None
    message: str


class Argued(Verdict):
    """A verdict on an exception, with what its shortfall and its success leave each side with."""

    sequels: tuple[Ledgers, Ledgers]


class Adjudicator(Protocol):
    def adjudicate(self, view: View, text: str) -> Verdict:
        """Turn a text into a move, knowing only what the moving side knows."""


def check_length(text: str) -> None:
    if len(text) > MAX_MOVE_CHARACTERS:
        raise IllegalMoveError(
            f"A move may have {MAX_MOVE_CHARACTERS:,} characters, and this one has "
            f"{len(text):,}. Shorten it."
        )


def addressed(scenario: Scenario, sender: Side, line: str) -> tuple[Side, str] | None:
    """The reader and the text of a message, such as `to PARTY: TEXT`. None for any other line.

    One to nobody is refused, since to play it would show it to everyone.
    """
    if not scenario.in_words:
        return None
    check_length(line)
    line = re.sub(r"(?i)^(?:open|publish): ?", "", " ".join(line.split()))
    others = scenario.repliers(sender)
    if found := re.match(r"(?i)(?:(?:message(?: to)?|to|tell) |@)([^:]{1,64}):(.*)", line):
        with suppress(InputError):
            if (reader := scenario.side(found[1])) in others and (text := found[2].strip()):
                return reader, text
    else:
        party = "|".join(re.escape(name) for side in others for name in scenario.party_names(side))
        near = rf"(?:(?:message(?: to)?|to) |@)(?:the )?(?:{party})\b|(?:the )?(?:{party}) ?:"
        if not re.match(near, line, re.IGNORECASE):
            return None
    names = ", ".join(map(scenario.label, others))
    raise IllegalMoveError(f"A message is 'to PARTY: TEXT', for one of: {names}.")


class OrderOrText(Actions):
    """Action numbers, or any text within the limit. Samples are numbers."""

    def contains(self, x: Any) -> bool:
        return len(x) <= MAX_MOVE_CHARACTERS if isinstance(x, str) else super().contains(x)


class HybridEnv(SidesEnv):
    """`step` also takes a text.

    Each agent's info has its `briefing`, its `facts`, the `message` about its last text, and
    whether that text was `accepted`. After one that was not, the same agent is still to move.
    """

    _ledgers: Ledgers

    def __init__(
        self,
        adjudicator: Adjudicator,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        render_mode: str | None = None,
        render_side: str | None = None,
    ) -> None:
        super().__init__(scenario, render_mode, render_side)
        self.adjudicator = adjudicator
        self.action_spaces = {agent: OrderOrText(self.engine.num_actions) for agent in self._keys}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._ledgers = no_rulings(self.engine.sides)
        super().reset(seed, options)

    def view(self, agent: str) -> View:
        view = super().view(agent)
        return replace(view, ledger=self._ledgers[view.side])

    def step(self, action: Move | str | None) -> None:
        if self.game_state.over:
            return super().step(action)  # type: ignore[arg-type]
        agent = self.agent_selection
        if isinstance(action, str):
            check_length(action)
            view = self.view(agent)
            move, message = verdict = self.adjudicator.adjudicate(view, action)
            accepted = move is not None
            if accepted:
                super().step(move)
            if isinstance(verdict, Argued):
                since = self.view(agent).log[len(view.log) :]
                rolled = next(event for event in since if isinstance(event, Attempted))
                self._ledgers = joined(self._ledgers, verdict.sequels[rolled.succeeded])
                self._brief()
        else:
            super().step(action)
            accepted, message = True, ""
        self.infos[agent] = self.infos[agent] | {"accepted": accepted, "message": message}
        return None

    def _enter(self, state: State) -> None:
        super()._enter(state)
        self._brief()

    def _brief(self) -> None:
        for agent in self._keys:
            view, last = self.view(agent), {"accepted": True, "message": ""} | self.infos[agent]
            briefing = f"{view.scenario.force(view.side).briefing}\n{describe_view(view)}"
            facts = [quoted(view, fact) for fact in known_facts(view)]
            self.infos[agent] = last | {"briefing": briefing.strip(), "facts": facts}
