from types import SimpleNamespace

import pytest
from classes import BUY

from ssa_wargame.app.terminal.umpire import UmpireSeat, parse_decision


@pytest.mark.parametrize("interactive", [True, False])
def test_the_gate_shows_the_price_only_where_the_umpire_has_the_screen(
    new_game, capsys, interactive
):
    game = new_game()
    game.to_gate(game.blue, BUY)
    keyboard = SimpleNamespace(
        interactive=interactive, hand_to=lambda seat: True, ask=lambda prompt: "accept: fair"
    )
    UmpireSeat(game.hosted.turn, keyboard, "Kim").decide()
    assert ("Price: " in capsys.readouterr().out) == interactive


@pytest.mark.parametrize("line", ["grant 1, 3", "Grant 1 and 3: fair", "change grant 1 3: fair"])
def test_one_line_grants_reasons(blue_view, line):
    decision = parse_decision(line, "Kim", blue_view)
    assert (decision.kind, decision.grant, decision.chance) == ("change", (1, 3), None)
