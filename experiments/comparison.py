"""Differences between agents, conditions or runs, with 95% intervals and Welch's test."""

import os
from collections.abc import Iterable, Iterator
from math import nan

import pandas as pd

from ..envs.core import InputError
from ..exercise.welch import welch
from .grid.episodes import Line
from .results import CELL, Results
from .sampling import estimate

AXES = ("source", "agent", "talk", "preset", "scenario", "opponent")  # as tried by default
DICE = ["seed", "game"]


def compare(results: Results, by: str | None = None, baseline: str | None = None) -> pd.DataFrame:
    """Each value of the column `by`, less the baseline, wherever all else is the same.

    By default, `by` is the first of AXES in which anything differs, and the baseline is its first
    value in each group. The table's `attrs["by"]` names it.
    """
    if by not in (None, *AXES):
        raise InputError(f"--by is one of {', '.join(AXES)}, and not {by!r:.40}.")
    axes = [by] if by else list(AXES)
    if not by and results.episodes["record"].notna().any():
        axes.remove("source")  # people's games are pooled, whichever file each is in
    if baseline is not None and not results.episodes.empty:
        if "source" in axes:
            baseline = _as_loaded(baseline, results.episodes["source"].unique())
        if not (holding := [axis for axis in axes if baseline in set(results.episodes[axis])]):
            known = ", ".join(results.episodes[by or "agent"].unique())
            raise InputError(f"--baseline {baseline!r:.60} played no game here. Try: {known}.")
        axes = holding
    for axis in axes:
        if rows := list(_differences(results, axis, baseline)):
            table = pd.DataFrame(rows)
            table.attrs["by"] = axis
            return table
    return pd.DataFrame()


def _as_loaded(baseline: str, sources: Iterable[str]) -> str:
    """A source as the tables spell it, since a shell completes `runs/a` to `runs/a/`."""
    path = os.path.realpath(os.path.expanduser(baseline))  # noqa: PTH111 (as in load_policy)
    return next((source for source in sources if os.path.realpath(source) == path), baseline)


def _differences(results: Results, by: str, baseline: str | None) -> Iterator[Line]:
    episodes = results.episodes.merge(results.report[["source", *CELL, "exact"]], how="left")
    if by != "source":
        _check_alike(results)
        episodes = _pooled(episodes)
    same = [column for column in CELL if column != by]
    for key, group in episodes.groupby(same, sort=False):
        samples = {str(name): sample for name, sample in group.groupby(by, sort=False)}
        first = baseline or next(iter(samples))
        for name, sample in samples.items() if first in samples else ():
            if name != first:
                names = dict(zip(same, key, strict=True)) | {by: name, "baseline": first}
                yield names | difference(sample, samples[first])


def _check_alike(results: Results) -> None:
    """Two runs may give one name to different things, such as a policy file before and after."""
    for cell, runs in results.meanings.items():
        (first, meant), *others = runs.items()
        for source, meaning in others:
            if differing := [key for key in meant if meant[key] != meaning.get(key)]:
                raise InputError(
                    f"{first} and {source} differ in the {differing[0]} for {cell}, so they "
                    "cannot be pooled. Compare them with --by source."
                )


def _pooled(episodes: pd.DataFrame) -> pd.DataFrame:
    """Each game once, and other rules under another name, whatever their source."""
    clash = episodes.groupby(["scenario", "preset"])["rules"].transform("nunique") > 1
    marked = episodes["scenario"] + "@" + episodes["rules"].str[:6]
    episodes = episodes.assign(scenario=marked.where(clash, episodes["scenario"]))
    game = [*CELL, *DICE, "record"]
    episodes = episodes.drop_duplicates([*game, "score"])
    if (again := episodes[episodes.duplicated(game, keep=False)]).size:
        sources = " and ".join(again["source"].unique()[:2])
        raise InputError(
            f"{sources} play the same games with other results, so they cannot be pooled. "
            "Compare them with --by source."
        )
    return episodes


def difference(sample: pd.DataFrame, baseline: pd.DataFrame) -> Line:
    """Two tables of episodes, compared by score. What cannot be had is NaN."""
    ours, theirs = (table["score"].to_numpy(float) for table in (sample, baseline))
    low, high, p = welch(ours, theirs)
    paired = paired_differences(sample, baseline)
    _, paired_low, paired_high = estimate(paired) if len(paired) > 1 else (nan, nan, nan)
    exact = [table["exact"].max() if "exact" in table else nan for table in (sample, baseline)]
    return {
        "games": len(ours),
        "baseline_games": len(theirs),
        "mean": ours.mean(),
        "baseline_mean": theirs.mean(),
        "difference": ours.mean() - theirs.mean(),
        "low": low,
        "high": high,
        "p": p,
        "paired_low": paired_low,
        "paired_high": paired_high,
        "exact": exact[0] - exact[1],
    }


def paired_differences(sample: pd.DataFrame, baseline: pd.DataFrame) -> list[float]:
    """Game by game, if the two were played with the very same dice; else none."""
    ours, theirs = (table.set_index(DICE)["score"].sort_index() for table in (sample, baseline))
    recorded = sample["seed"].isna().any() or baseline["seed"].isna().any()
    return [] if recorded or not ours.index.equals(theirs.index) else (ours - theirs).tolist()
