"""`ssa-wargame review --html`."""

from pathlib import Path

from ...envs.core import InputError
from ...envs.core.saving import check_new, write_whole
from ...exercise import replay
from ...exercise.classroom.background.measuring import measure
from ...exercise.classroom.pages.review import review_data
from ..terminal.consoles import errors
from ..terminal.keyboard import say
from ..web.review_page import review_page


def write_review(records: list[Path], out: Path, reveal: bool) -> None:
    if len(records) != 1:
        raise InputError("--html takes one record.")
    check_new(out)
    history = replay(records[0])
    if not (history.state.over or reveal):
        raise InputError(
            f"{records[0]}: the game is not over, and the review shows every side. Use --reveal."
        )
    with errors.status("Working out the equilibrium's figures"):
        page = review_page(review_data(history, measure(history)))
    write_whole(out, page.encode(), new=True)
    say(f"Wrote {out}")
