"""The proximity game's vocabulary, as the adjudicator asks for it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ...envs.core import IllegalMoveError, Order, Side, View
from ...envs.files import InputError
from ...envs.proximity import orders
from ...envs.proximity.changes import FalseContact
from ...envs.proximity.scenario import Settings
from ..reading.encoder import SentenceEncoder
from ..reading.examples import Examples
from ..reading.phrases import as_digits, numbers
from ..reading.reader import BANK, Reader, example_bank
from ..reading.text import clean
from ..rulings import Proposal, Reading, Screening
from ..voting.voters import Voters
from ..weighing.voice import in_voice
from . import mentions, own_state, sightlines
from .addressing import addressed, parts
from .answers_to_which import completed, names_alone
from .asset_names import readable
from .menu import menu_order, order_refusal
from .omissions import Omissions
from .read import read
from .references import with_target

SHIPPED_ADAPTER = BANK / "adapter.safetensors"

_NAMED = re.compile(r"(?:\b[Tt]he )?SENTINEL-(\d+)")
_OF_ALL = re.compile(r"(?:every|each) SENTINEL|(?<!of the )SENTINELs", re.IGNORECASE)
_OF_ALL_RENAMED = re.compile(r"(?:every|each) satellite|(?<!of the )satellites", re.IGNORECASE)
_NUMBERED_NAME = re.compile(r"\b(?:sentinel|nomad|rso)[ -]?\d+", re.IGNORECASE)
_ORDER_WORDS = {
    "optical": r"optic|telescope|camera|\b(see|look|search|blind|los|sight)",
    "radar": r"radar|sweep|\bpass(es)?\b",
    "evade": r"evad|evasi|dodg|\bburn",
    "accuse": r"accus",
    "shadow": r"shadow|follow|\btail",
    "close": r"\bclos(e|ing)\b",
    "withdraw": r"withdr|retreat|(back|pull) (off|away|back|out)",
}


@lru_cache(maxsize=2)
def _open_adapter(encoder: SentenceEncoder, path: Path | None) -> Any:
    from .adapter import Adapter

    adapter = Adapter.load(encoder, path or SHIPPED_ADAPTER)
    if path and not adapter:
        raise InputError(f"{path} was tuned from another encoder than {encoder.name}.")
    return adapter


class ProximityReader(Reader):
    """What comes in is put under the standard names, and what goes out under the scenario's."""

    scenario: Settings
    prompts = BANK
    noun, unit = "SENTINEL", r"nomad\S*"
    tables = sightlines.TABLES

    def __init__(self, scenario: Settings) -> None:
        self.scenario, self._names = scenario, scenario.names

    # Names

    def standard(self, text: str) -> str:
        return self._names.standard(text)

    def shown(self, text: str) -> str:
        return self._names.shown(text)

    def readable(self, side: Side, text: str) -> str:
        return readable(self.scenario, side, text)

    def spelled(self, text: str) -> str:
        return mentions.standard_names(self.standard(text))

    def generic(self, text: str) -> str:
        return mentions.generic(self.standard(text))

    def gist(self, text: str) -> str:
        names = r"\b(red|blue|nomad(-?\d+)?|(a |the )?sentinels?)\b('s)?"
        return " ".join(re.sub(names, "", self.generic(text)).split())

    def voiced(self, text: str, side: Side, author: int | None = None) -> str:
        craft = "|".join([*map(re.escape, self.scenario.red.vehicles), r"nomad(?:[ -]?\d+)?"])
        names = [(rf"(?:(?:red's|our|their|the) )?(?:{craft})", "Red's spacecraft")]
        return in_voice(self.spelled(clean(text)), side, author, names)

    def targets(self, text: str, bare: bool = False) -> list[int]:
        return mentions.sentinels(self.standard(text), bare)

    def ends_a_list(self, words: str) -> bool:
        named = as_digits(mentions.standard_names(words))
        return bool(re.fullmatch(r"and (SENTINEL-)?\d{1,2}\W*", named, re.IGNORECASE))

    # What the voters learn from

    def adapter(self, encoder: Any, path: Path | None) -> Any:
        return _open_adapter(encoder, path) if isinstance(encoder, SentenceEncoder) else None

    def bank(self) -> dict[str, Any]:
        return example_bank()

    # Orders

    def typed_order(self, view: Any, line: str) -> Order | None:
        with self.under_its_names():
            return menu_order(view, self.standard(line))

    @contextmanager
    def under_its_names(self) -> Iterator[None]:
        """For code that refuses a move in the standard names."""
        try:
            yield
        except IllegalMoveError as error:
            error.args = (self.shown(str(error)),)
            raise

    def answer_to_which(self, view: Any, order: Order, text: str) -> str | None:
        return completed(view, order, self.standard(text))

    def read(self, voters: Voters, examples: Examples, view: Any, screening: Screening) -> Reading:
        reading = read(voters, examples, self.scenario, view.side, screening)
        aimed = screening.reworded(partial(with_target, view))
        if aimed != screening and reading.kind != "exception":
            # Only the order takes the target's name. The words that may be quoted stay as typed.
            reread = read(voters, examples, self.scenario, view.side, aimed)
            return reread if reread.kind == "order" else reading
        return reading

    def order_read(self, view: Any, reading: Reading) -> tuple[Order, str | None]:
        kind = str(reading.order)
        order = orders.Order(kind, None if kind == "close" else reading.target, reading.manner)
        return order, order_refusal(view, order, reading.target)

    def is_grave(self, order: Order) -> bool:
        return order.kind == "accuse"

    def replaceable(self, view: View, reading: Reading) -> bool:
        too_early = reading.order == "evade" and view.turn < self.scenario.blue.evade.from_turn
        plain = reading.model_copy(update={"manner": ""})
        return self.order_read(view, plain)[1] is not None and not too_early

    def manner_name(self, manner: str) -> str:
        return "ECM"

    def manner_in(self, side: Side, text: str) -> str:
        return orders.ECM if side is Side.RED and mentions.jamming(text) else ""

    def only_names(self, text: str) -> bool:
        found = names_alone(self.standard(text))
        return found is not None and not found["more"]

    def no_exceptions(self, view: View) -> str | None:
        return "This is the final call: wait or accuse." if view.final_call else None

    def obvious_target(self, view: Any, effect: Any) -> int:
        """Where the side's attention is or, for a decoy, where it is not."""
        if view.side is Side.BLUE:
            return int(view.approaches[-1].sentinel) if view.approaches else 1
        here: int = view.own.places[view.slot or 0].sentinel or view.own.target
        others = [k for k in self.scenario.sentinels if k not in (here, view.own.target)]
        return others[0] if isinstance(effect.success, FalseContact) and others else here

    def finished(
        self, voters: Voters, examples: Examples, view: Any, text: str, proposal: Proposal
    ) -> Proposal:
        screening = proposal.screening
        with self.under_its_names():
            proposal = addressed(view, self.standard(text), proposal)
        omissions = Omissions(voters, examples, view, proposal.screening)
        if proposal.order or proposal.plan:
            return proposal.noting(*omissions.notes(proposal))
        if proposal.reading.kind == "unclear" and proposal.refusal == proposal.reading.why_unclear:
            reading = omissions.explained(proposal.reading)
            return Proposal(screening=screening, reading=reading, refusal=reading.why_unclear)
        return proposal

    def at_opening(self, view: View, text: str) -> View:
        vehicles = self.scenario.red.vehicles
        if view.side is Side.RED and len(vehicles) > 1:
            named = parts(self.scenario, view.side, self.standard(text))[0].asset
            return replace(view, slot=vehicles.index(named)) if named in vehicles else view
        return view

    def reading_json(self, reading: Reading) -> dict[str, Any]:
        fields = reading.model_dump(include={"kind", "order", "target"})
        return fields | {"ecm": bool(reading.manner)}

    # Statements and questions

    def confirmed(self, view: Any, clause: str) -> bool | None:
        return own_state.confirmed(view, clause)

    def checked(self, view: Any, clause: str, speaker: Side | None = None) -> str | None:
        return sightlines.check(view, clause, speaker)

    def generalised(
        self, reason: str, fact: str, is_rule: bool, voiced: Callable[[str], str]
    ) -> str:
        of_all = _OF_ALL if self._names.noun == "SENTINEL" else _OF_ALL_RENAMED
        if not _NAMED.search(fact) and (is_rule or of_all.search(fact)):
            return voiced(_NAMED.sub(f"the {self._names.noun}", reason))
        return reason

    def every_target(self, text: str) -> set[int]:
        return set(map(int, _NAMED.findall(self.spelled(clean(text)))))

    def quantities(self, text: str) -> set[float]:
        return numbers(_NUMBERED_NAME.sub("", self.spelled(clean(text))))

    def about_orders(self, view: Any, question: str) -> list[str]:
        lines, named = [], mentions.sentinels(question, bare=True)
        for order in view.orders:
            words = _ORDER_WORDS.get(order.kind)
            if order.manner or not (words and re.search(words, question, re.IGNORECASE)):
                continue
            if order.target is None or order.target in named:
                lines.append(self.availability(view, order))
        if view.side is Side.RED and re.search(_ORDER_WORDS["optical"], question, re.IGNORECASE):
            lines += [
                f"SENTINEL-{k} has {'no ' * (k not in view.in_sight)}line of sight "
                f"on turn {view.turn}."
                for k in named
                if k in view.scenario.sentinels
            ]
        return lines
