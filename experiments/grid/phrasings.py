"""The words in which a policy gives its orders and tries its exceptions."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ...envs.core import Order, Side
from ...envs.files import Line, Section, locate, read_yaml, validate
from ...envs.proximity.orders import numbered_orders

NUMBER = "{k}"
Texts = Annotated[tuple[Annotated[Line, Field(min_length=1)], ...], Field(min_length=1)]


def _key(order: Order) -> str:
    return str(order._replace(sentinel=None))


class Phrasings(Section):
    version: Literal[1]
    orders: dict[Line, Texts]  # by the order without its number, such as `shadow ecm`
    exceptions: dict[Line, Texts] = Field({})  # by effect

    @model_validator(mode="after")
    def _fit_their_orders(self) -> Self:
        known = {_key(order): order for side in Side for order in numbered_orders(side, 1)}
        if unknown := [key for key in self.orders if key not in known]:
            raise ValueError(f"orders: {unknown[0]!r} is not one of: {', '.join(known)}")
        if missing := [key for key in known if key not in self.orders]:
            raise ValueError(f"orders: give a phrasing for each of: {', '.join(missing)}")
        for key, texts in self.orders.items():
            for text in texts:
                if (NUMBER in text) != bool(known[key].sentinel):
                    needs = "needs" if known[key].sentinel else "cannot have"
                    raise ValueError(f"orders.{key}: {text!r} {needs} {NUMBER}, for the SENTINEL")
        return self

    def of(self, order: Order) -> list[str]:
        """The ways to say an order. A card has none."""
        texts = self.orders.get(_key(order), ())
        return [text.replace(NUMBER, str(order.sentinel)) for text in texts]


def load_phrasings(source: str, beside: Path = Path()) -> Phrasings:
    path = locate(source, "phrasings", beside)
    return validate(Phrasings, read_yaml(path), path)
