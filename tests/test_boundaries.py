"""What keeps shared code free of any one game. The import rules are in pyproject.toml."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ("envs", "agents", "adjudicator", "exercise", "experiments", "app", "configs/prompts")
ENTRY_POINTS = {"envs/orbits/build.py", "envs/orbits/recipe.py"}
TEXT = {".py", ".js", ".css", ".html", ".yaml", ".md", ".txt", ".jsonl"}
WORDS = re.compile(r"sentinel|nomad|radar|(?<![a-z])(?:ecm|isr)(?![a-z])", re.IGNORECASE)


def test_only_the_proximity_games_own_files_name_its_things():
    files = [path.relative_to(ROOT) for folder in SOURCE for path in (ROOT / folder).rglob("*")]
    shared = [path for path in files if path.suffix in TEXT and "proximity" not in path.parts]
    assert len(shared) > 150
    naming = {p.as_posix() for p in shared if WORDS.search((ROOT / p).read_text(encoding="utf-8"))}
    assert naming <= ENTRY_POINTS
