import pytest

from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.files import CONFIGS
from ssa_wargame.envs.orbits.build import build
from ssa_wargame.envs.orbits.recipe import SHIPPED, load_recipe
from ssa_wargame.envs.proximity.orbits.scenario_file import scenario_text


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_scenario_is_what_its_recipe_builds(name):
    """If not: ssa-wargame scenario build NAME > configs/scenarios/NAME.yaml"""
    scenario, notes = build(load_recipe(name))
    shipped = (CONFIGS / "scenarios" / f"{name}.yaml").read_text(encoding="utf-8")
    assert scenario_text(scenario) == shipped
    assert scenario == load_scenario(name)
    assert ["deep-space radars" in note for note in notes] == [True] * (name == "inspector")


def test_the_campaign_has_a_team_two_radars_and_windows_that_matter():
    campaign = load_scenario("campaign")
    blue = campaign.blue
    assert campaign.turns >= 12
    assert (len(blue.sentinels), len(campaign.red.vehicles), len(blue.radar.stations)) == (6, 3, 2)
    assert campaign.turns / 2 < len(blue.radar.passes) < campaign.turns
    assert all(0 < len(sentinel.blind_turns) < campaign.turns / 2 for sentinel in blue.sentinels)
