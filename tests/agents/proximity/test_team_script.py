import numpy as np
import pytest

from benchmarks.proximity.teams import without_cover
from ssa_wargame.agents import ViewPolicy, load_policy
from ssa_wargame.agents.learning.opponents import scores_of
from ssa_wargame.agents.proximity.suspicion import Tracker
from ssa_wargame.envs import Attempt, Order, Side, load_game

GAME = load_game("campaign")
WAIT, RADAR, HOLD = Order("wait"), Order("radar"), Order("hold")


def view_after(*moves, game=GAME):
    """In a game where Red's target is SENTINEL-2, which the first two sweeps cover."""
    state = game.engine.opening()
    for move in (1, *moves):
        state = game.engine.apply(state, move)
    return game.engine.view(state, state.mover)


def orders(*moves, game=GAME, allowed=None):
    view, doctrine = view_after(*moves, game=game), load_policy("doctrine", game)
    chances = doctrine.commanding(view, allowed) if allowed else doctrine.probabilities(view)
    return {str(view.orders[action]) for action in np.flatnonzero(chances)}


class Always(ViewPolicy):
    """The first of its orders that is legal."""

    def __init__(self, choose):
        super().__init__(GAME)
        self.choose = choose

    def probabilities(self, view):
        order = next(o for o in (*self.choose(view), view.orders[0]) if not view.refusal(o))
        return np.eye(GAME.engine.num_actions)[view.orders.index(order)]


def score(blue="doctrine", red="doctrine", game=GAME, games=64):
    policies = [load_policy(p, game) if isinstance(p, str) else p for p in (blue, red)]
    return scores_of(game, dict(zip(Side, policies, strict=True)), games).mean()


def test_the_striker_stays_silent_and_one_escort_jams_elsewhere():
    assert orders(RADAR, WAIT) == {"shadow 2"}
    assert orders(RADAR, WAIT, Order("shadow", 2)) == {f"shadow {k} ecm" for k in (1, 3, 4, 5, 6)}
    jamming = (Order("shadow", 2), Order("shadow", 1, ecm=True))
    assert orders(RADAR, WAIT, *jamming) == {f"shadow {k}" for k in (3, 4, 5, 6)}


def test_without_cover_the_striker_jams_for_itself():
    game = load_game(without_cover(GAME.scenario))
    assert orders(RADAR, WAIT, game=game) == {"shadow 2 ecm"}


def test_another_vehicle_strikes_if_a_person_holds_the_first_back():
    assert orders(WAIT, WAIT, HOLD) == {"shadow 2"}


def test_blue_takes_a_radar_contact_for_an_escort_only_where_escorts_give_cover():
    def target_chance(game):
        view = view_after(RADAR, WAIT, Order("shadow", 3), HOLD, HOLD, 0b100, game=game)
        suspicions = Tracker(game.scenario).suspicions(view)
        assert sum(each.target for each in suspicions.values()) == pytest.approx(1)
        assert suspicions[3].ranges[1] > 0.8
        return suspicions[3].target

    assert target_chance(GAME) < 0.5 < target_chance(load_game(without_cover(GAME.scenario)))


def test_blue_believes_intelligence_of_the_target():
    view = view_after(Attempt("learn_target", None, 1.0), 1, WAIT, HOLD, HOLD, HOLD)
    assert Tracker(GAME.scenario).suspicions(view)[2].target == pytest.approx(1)


def test_as_a_partner_blue_uses_the_assets_that_it_has():
    assert "optical 1" in orders(WAIT, WAIT, *[HOLD] * 3, allowed=[WAIT, Order("optical", 1)])


@pytest.mark.slow
def test_no_trivial_plan_does_as_well_as_doctrine():
    both = score(games=256)
    accuse_at_once = Always(lambda view: [Order("accuse", 1)])
    rush = Always(lambda view: [Order("close"), Order("shadow", view.own.target)])
    idle = Always(lambda view: [])
    assert all(score(blue=blue) > both + 1.5 for blue in (accuse_at_once, idle, "random"))
    assert all(score(red=red) < both - 1.5 for red in (rush, idle, "random"))


@pytest.mark.slow
def test_cover_is_worth_much_to_scripted_red():
    assert score(games=256) > score(game=load_game(without_cover(GAME.scenario)), games=256) + 1
