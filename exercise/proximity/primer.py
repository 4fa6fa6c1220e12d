"""The game explained to a first-time player, with the scenario's numbers and standard names."""

from ...envs.core import Side
from ...envs.core.wording import listed
from ...envs.describe import describe_card
from ...envs.proximity.describe import describe_close, describe_comms
from ...envs.proximity.orders import Order
from ...envs.proximity.position import LURKING, Red
from ...envs.proximity.rules import placed, red_order, turn_score
from ...envs.proximity.scenario import Settings
from ...envs.proximity.view import ProximityView

TITLES = {
    "wait": "Wait",
    "optical": "Optical search",
    "radar": "Radar sweep",
    "evade": "Evasive burn",
    "accuse": "Accuse Red",
    "hold": "Hold",
    "shadow": "Shadow",
    "close": "Go close",
    "withdraw": "Withdraw",
}


def order_title(order: Order) -> str:
    return TITLES.get(order.kind, f"Card: {order.kind}")


def button_label(order: Order) -> str:
    """It says what the order does, wherever on the page the button stands."""
    verbs = {"optical": "Search", "evade": "Evade with", "accuse": "Accuse at"}
    verb = verbs.get(order.kind, order_title(order))
    return f"{verb} SENTINEL-{order.sentinel}" if order.sentinel else verb


def order_help(scenario: Settings, order: Order) -> str:
    if order.is_card:
        return describe_card(scenario, order.kind)
    blue, score = scenario.blue, scenario.score
    match order.kind:
        case "optical":
            return (
                f"Finds Red near that SENTINEL {blue.optical.contact:.0%} of the time, with "
                f"{blue.optical.false_alarm:.0%} false alarms. Red does not notice."
            )
        case "radar":
            covered = "the SENTINELs in a radar's view" if blue.radar.stations else "every SENTINEL"
            return (
                f"Covers {covered}. Finds Red {blue.radar.shadowing:.0%} of the time if "
                f"shadowing, {blue.radar.close:.0%} if close. Red notices."
            )
        case "evade":
            return "Throws Red back if it is near that SENTINEL."
        case "accuse":
            return "Ends the game. Your score depends on how near Red is to that SENTINEL."
        case "shadow":
            scored = f"{score.shadowing_target:+g} a turn at your target{_valued(scenario)}"
            return f"Lawful. Scores {scored}."
        case "close":
            return (
                f"Unlawful. Scores {score.close_to_target:+g} a turn at your target, "
                f"{score.close_to_other:+g} at another{_valued(scenario)}."
            )
        case "withdraw":
            return "One step back: close to shadowing, or shadowing to lurking."
    return "Stay where you are." if order.kind == "hold" else "Spend nothing this turn."


def _valued(scenario: Settings) -> str:
    return ", times the SENTINEL's value" * any(s.value != 1 for s in scenario.blue.sentinels)


def payoff(view: ProximityView, order: Order) -> str:
    """What a legal order adds to the side's own score this turn, as far as the side can know."""
    scenario, own, blue = view.scenario, view.own, view.scenario.blue
    if order.is_card:
        return ""
    if isinstance(own, Red):
        after, paid = red_order(scenario, own, view.slot or 0, order)
        without = placed(after, view.slot or 0, LURKING)
        return (
            f"scores {_signed(paid + turn_score(scenario, after) - turn_score(scenario, without))}"
        )
    if order.kind == "accuse":
        close, shadowing, elsewhere = (
            blue.accuse.close,
            blue.accuse.shadowing,
            blue.accuse.elsewhere,
        )
        return (
            f"{_signed(-close)} if close, {_signed(-shadowing)} if shadowing, "
            f"{_signed(-elsewhere)} if not there"
        )
    return f"scores {_signed(0 if order.kind == 'wait' else -getattr(blue, order.kind).payoff)}"


def _signed(points: float) -> str:
    return f"{round(points, 6):+g}".replace("-", "−") if round(points, 6) else "0"


def mission(scenario: Settings, side: Side) -> str:
    vehicles = listed(scenario.red.vehicles)
    if side is Side.BLUE:
        if len(scenario.red.vehicles) > 1:
            return (
                f"{vehicles} are after one of your SENTINELs. Catch one close, or keep them away."
            )
        return f"{vehicles} is after one of your SENTINELs. Catch it close, or keep it away."
    if len(scenario.red.vehicles) > 1:
        vehicles = "a vehicle"
    return f"Get {vehicles} close to your target, and do not be caught there."


def primer(scenario: Settings, side: Side) -> list[tuple[str, str]]:
    blue, red = scenario.blue, scenario.red
    afar = "kilometres away" if scenario.close_metres < 1000 else "farther off"
    ecm = (
        "Red notices only a radar sweep, or a burn that throws it back. Under a sweep it may add "
        f"ECM to its order, which cuts the radar's chance to {blue.radar.ecm_factor:.0%} of normal."
    )
    if (cover := blue.radar.cover_factor) is not None and len(red.vehicles) > 1:
        ecm += f" At a SENTINEL with no jammer, another vehicle's ECM leaves it {cover:.0%}."
    return [
        (
            "Where Red can be",
            f"Lurking, far from every SENTINEL. Shadowing one from {afar}, which is lawful. Or "
            f"close to it, within {describe_close(scenario)}, which is not. Red moves one step a "
            "turn.",
        ),
        (
            "A turn",
            "Blue orders in secret, then Red. A search then reports a contact or none, but never "
            f"a range. After {scenario.turns} turns, Blue makes a final call: wait or "
            "accuse.",
        ),
        *[("Several orders", _several(scenario, side))] * (scenario.orders_a_turn(side) > 1),
        (
            "Budgets",
            f"Blue has {blue.isr} ISR for searches, and {blue.burns} evasive "
            f"burn{'s' * (blue.burns != 1)}. Red has {red.fuel} fuel. Nothing refills. {ecm}",
        ),
        (
            "The score",
            f"Red gains {scenario.score.close_to_target:+g} for each turn close to its secret "
            f"target{_valued(scenario)}, and {blue.accuse.close:+g} if Blue accuses it while it is "
            "close. A wrong "
            f"accusation gives Red {blue.accuse.elsewhere:+g}. Blue's score is the negative of "
            "Red's, and both are hidden until the end.",
        ),
        *[("Communications", describe_comms(scenario))] * bool(scenario.comms.loss),
        *(
            (
                f"{scenario.side(scenario.card(name).effect.side).label}'s card: {name}",
                describe_card(scenario, name),
            )
            for name in scenario.cards
        ),
    ]


def _several(scenario: Settings, side: Side) -> str:
    how = "Give them one at a time, or write them all in one line."
    if side is Side.BLUE:
        return f"You have {scenario.blue.orders_per_turn} orders a turn. {how}"
    return (
        f"Each vehicle takes one order a turn, and they share the fuel. {how} "
        "A SENTINEL scores once a turn, however many are near it."
    )
