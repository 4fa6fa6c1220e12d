"""`ssa-wargame price` and `scenario costs`: what cards are worth."""

import json
from typing import Annotated

import typer

from ...agents.solver.variants import DEFAULT_TARGET
from ...envs.core import load_scenario
from ...envs.core.loading import DEFAULT_SCENARIO
from ..terminal.consoles import console, errors, plain
from ..terminal.rows import print_rows

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ITS_OWN = "the card's or the effect's"


def price(
    name: Annotated[str, typer.Argument(help="One of the scenario's cards, or an effect.")],
    scenario: Annotated[str, typer.Option(help="A name or a path.")] = DEFAULT_SCENARIO,
    chance: Annotated[
        float | None, typer.Option(min=0, max=1, help="From 0 to 1.", show_default=ITS_OWN)
    ] = None,
    cost: Annotated[
        int | None, typer.Option(min=0, help="From its side's budget.", show_default=ITS_OWN)
    ] = None,
    open: Annotated[bool, typer.Option("--open", help="The opponent sees it played.")] = False,
    target: Annotated[
        float, typer.Option(min=1e-6, help="The exploitability to which each game is solved.")
    ] = DEFAULT_TARGET,
    break_even: Annotated[
        bool, typer.Option(help="Also find the chance below which it is not worth a turn.")
    ] = True,
    as_json: Json = False,
) -> None:
    """Price a card: how far it moves the game's value. On capstone, a solve takes minutes."""
    from ...exercise.card_price import price_card

    rules = load_scenario(scenario)
    with errors.status("Pricing") as status:
        found = price_card(
            rules,
            name,
            chance=chance,
            cost=cost,
            open=open or None,
            target=target,
            break_even=break_even,
            on_solve=lambda p: status.update(f"Solving the game with the card at {p:.0%}"),
        )
    if as_json:
        typer.echo(json.dumps({"scenario": rules.name, "price": found.price} | found.model_dump()))
        return
    side = rules.side(found.side)
    title = f"{name} on {rules.name}, at a cost of {found.cost} {rules.currency(side)}"
    console.print(plain("\n".join([title, *found.lines(rules.label(side))])), soft_wrap=True)


def costs(
    source: Annotated[
        str, typer.Argument(help="A scenario's name or path.", metavar="SCENARIO")
    ] = DEFAULT_SCENARIO,
    turns: Annotated[
        int, typer.Option(min=1, help="Price in this many turns, with that share of each budget.")
    ] = 4,
    as_json: Json = False,
) -> None:
    """Work out what each effect should cost, from its price as a card. It changes no file."""
    from ...experiments.evaluation.default_costs import default_costs
    from ..terminal.progress import progress

    rules = load_scenario(source)
    with progress() as report:
        rows = default_costs(rules, turns, lambda n: report("Effects", n, len(rules.effects)))
    print_rows(rows, as_json)
