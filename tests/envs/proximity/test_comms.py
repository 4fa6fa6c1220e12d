import pyspiel
import pytest

from ssa_wargame.envs import InputError, load_engine, load_scenario
from ssa_wargame.envs.proximity.turns import lost_report
from ssa_wargame.envs.tables import engine_tables


@pytest.mark.parametrize(("preset", "kept"), [("none", 1), ("light", 0.9), ("heavy", 0.7)])
def test_a_preset_loses_its_share_of_reports(play, preset, kept):
    assert play("optical 1, shadow 1", comms=preset).contacts == pytest.approx([0.9 * kept, 0, 0])
    assert play("optical 1, hold", comms=preset).contacts == pytest.approx([0.05 * kept, 0, 0])


def test_a_report_is_lost_whole(play, crowd):
    game = play("wait, wait, shadow 1, shadow 2, radar, wait, hold, hold", comms="heavy", **crowd)
    outcomes = dict(game.engine.chance_outcomes(game.state.position))
    assert outcomes == pytest.approx({0: 0.04, 1: 0.112, 2: 0.112, 3: 0.448, 16: 0.288})


def test_neither_side_can_tell_a_lost_report_from_an_empty_one(play):
    game = play("optical 1, shadow 1", comms="light")
    lost, empty = (game.engine.apply(game.state, n) for n in (lost_report(game.engine.scenario), 0))
    assert (lost.logs, lost.position) == (empty.logs, empty.position)


def test_loss_adds_no_position():
    plain, heavy = (engine_tables(load_engine(name)) for name in ("drill", "drill+heavy"))
    assert set(plain.positions) == set(heavy.positions)


def test_every_way_to_choose_a_preset_gives_the_same_rules(tmp_path):
    heavy = load_scenario("drill").under("heavy")
    files = {
        "word": "extends: drill\ncomms: Heavy",
        "number": "extends: drill\ncomms: {loss: 0.3}",
        "parent": "extends: drill+heavy",
        "light": "extends: drill\ncomms: light",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    sources = ["drill+heavy", "word.yaml", "number.yaml", "parent.yaml", "light.yaml+heavy"]
    assert {load_scenario(source, tmp_path).digest for source in sources} == {heavy.digest}
    assert pyspiel.load_game("ssa_proximity", {"scenario": heavy.name}).scenario == heavy
    assert (heavy.under("light").name, heavy.comms.preset) == ("drill+light", "heavy")
    assert heavy.under("none") == load_scenario("drill+none") == load_scenario("drill")


def test_an_unknown_preset_names_the_known_ones():
    with pytest.raises(InputError, match="none, light, heavy"):
        load_scenario("drill+severe")
    with pytest.raises(InputError, match="none, light, heavy"):
        load_scenario("drill").under("severe")
