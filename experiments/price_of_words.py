"""What words did in a run: each condition against the same games under the rules alone."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from ..envs.core import InputError
from ..envs.core.games import DEFAULT_GAME
from ..envs.files import CONFIGS, read_yaml
from .comparison import DICE
from .grid.config import CHOSEN, NO_TALK
from .grid.folder import MANIFEST, read_json
from .results import Results, load_results
from .sampling import estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BOTH = "both"
PAIRING = ["agent", "opponent"]
GAME = [*PAIRING, "side", *DICE]
COLOURS = ("#2f6690", "#d1495b", "#66a182", "#edae49", "#6b4e9b")
PANELS = {"agent": "The policy speaks", "opponent": "Its opponent speaks"}
SHIPPED = CONFIGS / "results" / DEFAULT_GAME / "hybrid"
Talks = dict[str, dict[str, float | str]]


class Words(NamedTuple):
    """A run's tables `benchmark`, `misread`, `rulings` and, if it has exceptions, `effects`."""

    tables: dict[str, pd.DataFrame]
    panels: Talks  # for each title, the conditions in which that player alone speaks

    @property
    def overall(self) -> pd.DataFrame:
        """The rows of `benchmark` for both seats together, if the run has both."""
        table = self.tables["benchmark"]
        return table[table["side"] == table["side"].iloc[-1]]


def words_of(run: Path) -> Words:
    panels = _panels(read_json(run.expanduser(), MANIFEST)["config"]["talk"])
    if not panels:
        raise InputError(f"{run}: no one speaks alone in this run. Try: ssa-wargame run hybrid")
    results, shares = load_results(run), panels.get(PANELS["agent"], {})
    tables = {"benchmark": changes(results), "misread": misreadings(results)}
    tables["rulings"] = rulings(results)
    if chosen := [talk for talk, share in shares.items() if share == CHOSEN]:
        tables["effects"] = by_effect(results, chosen[0], NO_TALK)
    elif len(spoken := sorted(shares, key=shares.__getitem__)) > 1:
        tables["effects"] = by_effect(results, spoken[1], spoken[0])
    return Words(tables, panels)


def shipped_words() -> Words:
    """The tables of the run that the docs report."""
    tables = {path.stem: pd.read_csv(path) for path in SHIPPED.glob("*.csv")}
    return Words(tables, _panels(read_yaml(CONFIGS / "experiments" / "hybrid.yaml")["talk"]))


def _panels(talks: Talks) -> Talks:
    panels: Talks = {title: {} for title in PANELS.values()}
    for name, talk in talks.items():
        if len(speakers := [who for who, share in talk.items() if share is not None]) == 1:
            panels[PANELS[speakers[0]]][name] = talk[speakers[0]]
    return {title: shares for title, shares in panels.items() if shares}


def changes(results: Results) -> pd.DataFrame:
    """A row for each pairing, talk and side, with the agent's score and its paired change.

    The side `both` averages the two seats game by game, so the game's own value cancels.
    """
    played, report = _against(results, NO_TALK), results.report
    exact = report[report["talk"] == NO_TALK].set_index([*PAIRING, "side"])["exact"]
    rows = []
    for (agent, opponent, talk), cell in played.groupby([*PAIRING, "talk"], sort=False):
        sides = {str(side): games for side, games in cell.groupby("side", sort=False)}
        for side, games in (sides | {BOTH: cell} if len(sides) == 2 else sides).items():
            seats = [(agent, opponent, seat) for seat in games["side"].unique()]
            truth = exact.reindex(seats).mean(skipna=False)
            rows.append(
                {"agent": agent, "opponent": opponent, "talk": talk, "side": side}
                | {
                    "games": len(games),
                    "exact_rules_only": truth,
                    "rules_only": games["before"].mean(),
                }
                | _interval(games, "before", "rules_only_")
                | {"score": games["score"].mean()}
                | _interval(games, "score", "score_")
                | {"change": games["change"].mean()}
                | _interval(games, "change")
                | games[["texts", "refused", "misread", "exceptions"]].sum().to_dict()
            )
    return pd.DataFrame(rows)


def by_effect(results: Results, talk: str, plain: str) -> pd.DataFrame:
    """The change from `plain` to `talk`, by the first exception that the agent meant to try.

    Up to that move the two games are the same, so choosing games by it biases nothing.
    """
    played = _against(results, plain)
    moves = results.moves.merge(played.loc[played["talk"] == talk, ["episode", "side"]])
    tried = moves[moves["meant"].isin(_effects(results.moves))].drop_duplicates("episode")
    games = tried[["episode", "meant", "chance"]].merge(played)
    return pd.DataFrame(
        {"opponent": opponent, "side": side, "effect": effect, "games": len(own)}
        | {"chance": own["chance"].mean(), "change": own["change"].mean()}
        | _interval(own, "change")
        for (opponent, side, effect), own in games.groupby(["opponent", "side", "meant"])
    )


def _effects(moves: pd.DataFrame) -> set[str]:
    """Of all that speakers meant, what was rolled for, or is of no kind that was ever ordered."""
    kinds = {move.split()[0] for move in moves.loc[moves["effect"].isna(), "move"].unique()}
    unordered = {name for name in moves["meant"].dropna() if name.split()[0] not in kinds}
    return unordered | set(moves["effect"].dropna())


def misreadings(results: Results) -> pd.DataFrame:
    """Each text that was played as something else, the commonest first."""
    wrong = results.moves[results.moves["misread"].fillna(False)]
    wrong = wrong.assign(read=wrong["effect"].fillna(wrong["move"]))
    return wrong.value_counts(["side", "text", "meant", "read"]).reset_index(name="times")


def rulings(results: Results) -> pd.DataFrame:
    """Each text that was rolled for, with its effect and chance, the commonest first."""
    ruled = results.moves.dropna(subset="effect")
    return ruled.value_counts(["side", "effect", "chance", "text"]).reset_index(name="times")


def _against(results: Results, baseline: str) -> pd.DataFrame:
    """Each episode, with the score `before`: that of the same game under the baseline's talk."""
    episodes = results.episodes.reset_index()
    before = episodes.loc[episodes["talk"] == baseline, [*GAME, "score"]]
    if before.empty or before["seed"].isna().any() or before.duplicated(GAME).any():
        raise InputError(
            f"This needs a run of one scenario and preset, with a talk called "
            f"{baseline}, such as: ssa-wargame run hybrid"
        )
    played = episodes.merge(before.rename(columns={"score": "before"}), on=GAME)
    return played.assign(change=played["score"] - played["before"])


def _interval(games: pd.DataFrame, column: str, prefix: str = "") -> dict[str, float]:
    """Games with the same dice are not independent, so each set of them is one sample."""
    mean, count = games[column].mean(), games.groupby(DICE).ngroups
    sums = (games[column] - mean).groupby([games[key] for key in DICE]).sum()
    margin = estimate((sums * count / len(games)).tolist()).high if count > 1 else float("nan")
    return {f"{prefix}low": mean - margin, f"{prefix}high": mean + margin}


def plot_changes(table: pd.DataFrame, talks: Talks) -> "Figure":
    """A panel for each title in `talks`: the score in its conditions, and under the rules alone."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.9), layout="constrained")
    panels = figure.subplots(1, len(talks), sharex=True, squeeze=False)[0]
    for axes, (title, shares) in zip(panels, talks.items(), strict=True):
        shown = table[table["talk"].isin([NO_TALK, *shares])]
        pairings = shown["agent"] + " against " + shown["opponent"]
        places, names = pd.factorize(pairings)
        rank, count = (
            shown.groupby(places).cumcount(),
            shown.groupby(places)["talk"].transform("size"),
        )
        heights = places + 0.2 * (rank - (count - 1) / 2)
        for number, (talk, share) in enumerate({NO_TALK: None, **shares}.items()):
            rows = shown[shown["talk"] == talk]
            axes.errorbar(
                rows["score"],
                heights[rows.index],
                xerr=rows["score_high"] - rows["score"],
                fmt="o",
                color=COLOURS[(number - 1) % len(COLOURS)] if number else "0.55",
                capsize=3,
                markersize=4,
                label=_described(share),
            )
        axes.axvline(0, color="0.3", linewidth=0.8, zorder=0)
        axes.set_yticks(range(len(names)), names)
        axes.invert_yaxis()
        axes.set_xlabel("The policy's points a game, with 95% intervals")
        axes.set_title(title, loc="left", fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="x", alpha=0.3)
        axes.legend(frameon=False, fontsize="small")
    return figure


def _described(share: float | str | None) -> str:
    if share is None:
        return "rules alone"
    if share == CHOSEN:
        return "its chosen exceptions"
    return f"random exceptions in {share:.0%} of turns" if share else "every move in words"
