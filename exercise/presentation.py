"""What a class's pages show of one game. Any game can do with these defaults."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ..envs.core import Order, Scenario, Side, View
from ..envs.core.rule_book import chapters
from ..envs.core.wording import capitalised

if TYPE_CHECKING:
    from .record.cases import Played
    from .record.history import History
    from .review.costs import Decision


class MannerBox(NamedTuple):
    """A box that a player ticks to add a manner to the next order, however that is given."""

    manner: str
    name: str
    purpose: str  # completes "Add NAME ..."


class Presentation:
    # A built-in game's scripts, styles and templates, under app/web/static and app/web/templates.
    folder: ClassVar[str] = ""
    box: ClassVar[MannerBox | None] = None  # with none, each manner has buttons of its own

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    # What every player may know

    def mission(self, side: Side) -> str:
        """The side's aim, in a line."""
        return ""

    def primer(self, side: Side) -> list[tuple[str, str]]:
        """What a first-time player reads, as titles and texts."""
        _, *book = chapters(self.scenario)
        own = {line.removeprefix("## ").strip() for line in self.scenario.rules_text().split("\n")}
        return [
            (f"You are {self.scenario.label(side)}", self.scenario.description),
            *((title, "\n\n".join(texts)) for title, texts in book if title in own),
            *[self.anything_else()] * bool(self.scenario.effects_of(side)),
        ]

    def anything_else(self) -> tuple[str, str]:
        return (
            "Anything else",
            "In place of an order, describe a move in your own words, and give reasons why it "
            "will work. You confirm how it was read. Up to three reasons raise its chance, if they "
            "are among your facts and bear on the move. A die decides. Questions cost nothing.",
        )

    def stakes(self) -> list[str]:
        """Whose each target is, and how much it counts."""
        return []

    def calendar(self, turn: int, over: bool) -> dict[str, Any]:
        """What is fixed for this turn and those to come, for the game's own script to draw."""
        return {}

    def diagram(self, name: str, turn: int | None) -> str | None:
        """An SVG that the game's own script asks for. It must follow from the scenario alone."""
        return None

    # What views show

    def situation(self, views: Sequence[View]) -> dict[str, Any]:
        """A seat's one view, or the umpire's of every side."""
        return {
            "picture": self.scenario.picture(views),
            "status": {view.side.key: self.scenario.status(view) for view in views},
        }

    def budgets(self, view: View) -> str:
        """A few words that stay at the top of a seat's page."""
        currency = capitalised(self.scenario.currency(view.side))
        return f"{currency} {view.budget}" if self.scenario.effects_of(view.side) else ""

    # Orders

    def order_name(self, order: Order) -> str:
        """In a list, or in the review."""
        return self.scenario.describe_order(order)

    def offered(self, view: View, order: Order) -> bool:
        """Whether an order has a button now, be it legal or not."""
        return True

    def order_group(self, order: Order) -> tuple[str, str]:
        """The title and the help over the buttons of this order's kind."""
        return capitalised(order.kind.replace("_", " ")), ""

    def button_label(self, order: Order) -> str:
        return capitalised(self.scenario.describe_order(order))

    def payoff(self, view: View, order: Order) -> str:
        """What a legal order adds to the side's score at once, as far as the side can know."""
        return ""

    def warning(self, view: View, order: Order) -> tuple[str, str] | None:
        """For an order whose button must be confirmed: why, and the words that confirm it."""
        return None

    def slot(self, view: View, slot: int) -> tuple[str | None, str]:
        """The asset that takes one of the turn's orders, if each has its own, and where it is."""
        return self.scenario.unit_up(replace(view, slot=slot)), ""

    def several_orders(self, side: Side, assets: Sequence[str]) -> str:
        """An example of one line with orders for two of these assets."""
        return ""

    # The review

    def turn_truth(self, history: "History", moves: Sequence["Played"]) -> list[str]:
        """How things really stood in one turn: here, each side's status as it first moved."""
        views = {p.side: history.engine.view(p.before, p.side) for p in reversed(moves)}
        return [
            f"{views[s].label}: {' '.join(self.scenario.status(views[s]))}" for s in sorted(views)
        ]

    def account(self, history: "History", played: "Played") -> tuple[str, list[str]] | None:
        """A move's title and what came of it, in place of its order and its side's news."""
        return None

    def charts(self, history: "History", decisions: Sequence["Decision | None"]) -> dict[str, Any]:
        """For the game's own template. There is a decision for each move, if the game is solved."""
        return {}
