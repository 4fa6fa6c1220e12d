import auction  # noqa: F401 (it registers its game)
import pytest

from ssa_wargame.adjudicator.reading.reader import WhichTargetError, reader_of
from ssa_wargame.adjudicator.rulings import Clause, Screening
from ssa_wargame.envs import Side, load_scenario
from ssa_wargame.exercise.turn.dry_run import opening_view


@pytest.mark.parametrize("typed", ["2", "patrol 2", "Patrol seal", "patrol off Seal Rock."])
def test_an_order_is_typed_by_number_name_or_its_own_words(example, typed):
    view = opening_view(example, Side.BLUE)
    assert str(reader_of(example).typed_order(view, typed)) == "patrol 2"


@pytest.mark.parametrize("typed", ["patrol", "patrol 9"])
def test_an_order_without_a_real_target_asks_which(example, typed):
    with pytest.raises(WhichTargetError, match=r"Gull Bay \(1\), Seal Rock \(2\)"):
        reader_of(example).typed_order(opening_view(example, Side.BLUE), typed)


@pytest.mark.parametrize(
    ("game", "text", "read"),
    [("smugglers", "Don't patrol Gull Bay", "wait"), ("auction", "We will not bid", None)],
)
def test_a_move_that_only_forbids_never_plays_what_it_forbids(game, text, read):
    scenario = load_scenario(game)
    screening = Screening(clauses=(Clause(text=text, role="action"),))
    view = opening_view(scenario, scenario.sides[0])
    assert reader_of(scenario).read(None, None, view, screening).order == read
