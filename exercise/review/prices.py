"""A finished game's exceptions, each priced as a card."""

from collections.abc import Callable
from typing import NamedTuple

from ...envs.core import Attempt, InputError, Side
from ...envs.core.effects import Card
from ..card_price import CardPrice, Pricing
from ..record.history import History


class PricedRuling(NamedTuple):
    turn: int
    side: Side
    label: str
    attempt: Attempt
    price: CardPrice | None  # None until it has been worked out

    @property
    def title(self) -> str:
        return f"Turn {self.turn}, {self.label}'s {self.attempt.effect}"

    def lines(self) -> list[str]:
        return (
            self.price.lines(self.label)
            if self.price
            else ["Its price as a card is not worked out yet."]
        )


def known_prices(history: History) -> list[PricedRuling]:
    """With the prices that need no solving. A game that is not over has none, for any reader."""
    return [
        PricedRuling(turn, side, history.scenario.label(side), attempt, pricing.known())
        for turn, side, attempt, pricing in (_pricings(history) if history.state.over else ())
    ]


def work_out_prices(
    history: History, on_solve: Callable[[str], object] = lambda what: None
) -> None:
    """Solve for every price, and keep it. A scenario that is too large raises InputError."""
    if not history.state.over:
        raise InputError("Prices wait until the game is over, since they would advise a player.")
    for _, _, attempt, pricing in _pricings(history):

        def solving(chance: float, effect: str = attempt.effect) -> None:
            on_solve(f"Solving the game with {effect} as a card at {chance:.0%}")

        pricing.price(on_solve=solving)


def unfinished(rulings: list[PricedRuling]) -> bool:
    return not all(ruling.price and ruling.price.searched for ruling in rulings)


def _pricings(history: History) -> list[tuple[int, Side, Attempt, Pricing]]:
    return [
        (
            played.before.position.turn,
            played.side,
            move,
            Pricing(history.scenario, Card(effect=move.effect, chance=move.chance, open=move.open)),
        )
        for played in history.moves
        if isinstance(move := played.move, Attempt) and history.scenario.plays_cards
    ]
