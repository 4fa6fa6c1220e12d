"""The words in which a policy gives its orders and tries its exceptions."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ...envs.core import InputError, Order, Scenario
from ...envs.core.games import DEFAULT_GAME
from ...envs.files import CONFIGS, Line, Section, locate, read_yaml, shipped_names, validate

NUMBER, NAME = "{k}", "{name}"  # of an order's target
USUAL = "default"
Texts = Annotated[tuple[Annotated[Line, Field(min_length=1)], ...], Field(min_length=1)]


def _key(order: Order) -> str:
    return str(order._replace(target=None))


class Phrasings(Section):
    version: Literal[1]
    orders: dict[Line, Texts]  # by the order without its target's number
    exceptions: dict[Line, Texts] = Field({})  # by effect

    def of(self, order: Order, scenario: Scenario) -> list[str]:
        """The ways to say an order. A card has none."""
        name = scenario.target_name(order.target) if order.target else ""
        texts = self.orders.get(_key(order), ())
        return [text.replace(NUMBER, str(order.target)).replace(NAME, name) for text in texts]

    def check_orders(self, scenario: Scenario) -> None:
        known = _standard_orders(scenario)
        if unknown := [key for key in self.orders if key not in known]:
            raise InputError(f"orders: {unknown[0]!r} is not one of: {', '.join(known)}")
        if missing := [key for key in known if key not in self.orders]:
            raise InputError(f"orders: give a phrasing for each of: {', '.join(missing)}")
        for key, texts in self.orders.items():
            for text in texts:
                if (NUMBER in text or NAME in text) != bool(known[key].target):
                    needs = "needs" if known[key].target else "cannot have"
                    raise InputError(
                        f"orders.{key}: {text!r} {needs} {NUMBER} or {NAME}, for the target"
                    )

    def check_effects(self, scenario: Scenario) -> None:
        if missing := [name for name in scenario.effects if name not in self.exceptions]:
            usual = CONFIGS / "phrasings" / scenario.game / f"{USUAL}.yaml"
            raise InputError(
                f"no exception is phrased for these effects of {scenario.name}: "
                f"{', '.join(missing)}. Add them under `exceptions`"
                + (f", in a copy of {usual}" if usual.is_file() else ".")
            )


def _standard_orders(scenario: Scenario) -> dict[str, Order]:
    orders = (order for side in scenario.sides for order in scenario.orders(side))
    return {_key(order): order for order in orders if order.kind not in scenario.cards}


def load_phrasings(source: str, beside: Path = Path(), game: str = DEFAULT_GAME) -> Phrasings:
    if source == USUAL and not shipped_names(f"phrasings/{game}"):
        raise InputError(
            f"the game {game} comes with none. Name a file that has `version: 1`, a list of "
            f"texts for each kind of order under `orders`, with {NAME} for its target, and one "
            "for each effect under `exceptions`."
        )
    path = locate(source, f"phrasings/{game}", beside)
    return validate(Phrasings, read_yaml(path), path)
