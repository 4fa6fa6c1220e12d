from ssa_wargame.envs import load_scenario
from ssa_wargame.envs.files import CONFIGS
from ssa_wargame.envs.orbits.build import build
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.envs.orbits.scenario_file import scenario_text


def test_the_shipped_campaign_is_what_its_recipe_builds():
    """If not: ssa-wargame scenario build campaign > configs/scenarios/campaign.yaml"""
    scenario, notes = build(load_recipe("campaign"))
    shipped = (CONFIGS / "scenarios" / "campaign.yaml").read_text(encoding="utf-8")
    assert scenario_text(scenario) == shipped
    assert scenario == load_scenario("campaign")
    assert notes == []


def test_the_campaign_has_a_team_two_radars_and_windows_that_matter():
    campaign = load_scenario("campaign")
    blue = campaign.blue
    assert campaign.turns >= 12
    assert (len(blue.sentinels), len(campaign.red.vehicles), len(blue.radar.stations)) == (6, 3, 2)
    assert campaign.turns / 2 < len(blue.radar.passes) < campaign.turns
    assert all(0 < len(sentinel.blind_turns) < campaign.turns / 2 for sentinel in blue.sentinels)
