"""Photographs a seat in Chromium, for the docs: `python -m benchmarks.screenshots --help`."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated

import typer
from PIL import Image

from ssa_wargame.adjudicator import Settings
from ssa_wargame.app.web.listening import listen, run
from ssa_wargame.app.web.site import site
from ssa_wargame.envs.core import InputError, load_scenario
from ssa_wargame.envs.core.saving import write_whole
from ssa_wargame.exercise import HUMAN, Exercise
from ssa_wargame.exercise.classroom import Classroom, Forces, Models
from ssa_wargame.exercise.command import Command
from ssa_wargame.exercise.record.notes import Arrangement
from ssa_wargame.exercise.staging import chain_of

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def screenshot(
    out: Path,
    scenario: str = "capstone",
    side: str = "blue",
    opponent: str = "mmd",
    command: Annotated[str | None, typer.Option(help="Assets; `opponent` is the partner.")] = None,
    order: Annotated[list[str] | None, typer.Option(help="Given first. May be repeated.")] = None,
    seed: int = 0,
    height: int = 850,
) -> None:
    """Serve one game on loopback, give the orders, and save the seat's page as OUT."""
    rules = load_scenario(scenario)
    own = rules.side(side)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = Settings(precedents=Path(scratch, "precedents.json"))
        seats = dict.fromkeys(rules.sides, opponent) | {own: HUMAN}
        shares = chain_of(rules).read_assets([command]) if command else {}
        commands = {seat: Command(assets=names, partner=opponent) for seat, names in shares.items()}
        path = Path(scratch, "game.jsonl")
        with Exercise.start(path, rules, seats, True, seed, commands=commands) as exercise:
            students = [["Student 1"] if seat is own else [] for seat in rules.sides]
            exercise.annotate(Arrangement.model_validate({"number": 1, "students": students}))
        # No one types a move, so the model is offered and never loaded.
        room = Classroom(Path(scratch), Forces([scenario], [opponent]), Models(settings))
        try:
            (game,) = room.games.values()
            for text in order or ():
                room.settle()
                with game.changing():
                    game.turn.say(text)
                    game.turn.confirm()
            room.settle()
            bound, addresses = listen(0, lan=False)
            Thread(target=run, args=(site(room, addresses), bound), daemon=True).start()
            _photograph(f"{addresses[0].url}/go/{room.link(game, own)}", out, height)
        finally:
            room.close()


def _photograph(link: str, out: Path, height: int) -> None:
    from playwright.sync_api import sync_playwright

    if (browser := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        raise InputError("This needs `chromium` on the PATH.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=OFFLINE)
        page = chromium.new_page(viewport={"width": 1366, "height": height})
        page.goto(link)
        page.get_by_role("button", name="Got it", exact=True).click()
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur()")
        shot = page.screenshot(animations="disabled")
        chromium.close()
    with Image.open(BytesIO(shot)) as image:
        image.save(smaller := BytesIO(), "png", optimize=True)
    write_whole(out, smaller.getvalue())


if __name__ == "__main__":
    typer.run(screenshot)
