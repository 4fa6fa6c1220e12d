"""`ssa-wargame scenario build` and `draw`: a scenario whose tables follow from orbits."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ....envs.core import InputError
from ....envs.core.saving import check_new, write_whole
from ....envs.orbits.recipe import Recipe, load_recipe
from ...terminal.consoles import errors, plain

NEEDED = {
    "elements": "--elements",
    "stations": "--stations",
    "sentinels": "--sentinel",
    "vehicles": "--vehicle",
}


def _option(key: str, text: str, panel: str = "The game", *names: str) -> Any:
    field = Recipe.model_fields[key]
    if not field.is_required() and field.default:
        text += f" Default: {field.default}."
    return typer.Option(*names, help=text, rich_help_panel=panel)


def _sensor(key: str, text: str) -> Any:
    return _option(key, text, "Sensors")


def _orbit(key: str, text: str, *names: str) -> Any:
    return _option(key, text, "Orbits", *names)


def build(
    context: typer.Context,
    recipe: Annotated[
        str | None,
        typer.Argument(help="A YAML file with these options as keys, `campaign` or `inspector`."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A new file. Without it, the scenario is printed.")
    ] = None,
    elements: Annotated[
        list[Path] | None,
        _option("elements", "Two- or three-line elements, or OMM in any of its forms. Repeatable."),
    ] = None,
    stations: Annotated[
        Path | None, _option("stations", "Blue's radars: a CSV of name, latitude and longitude.")
    ] = None,
    sentinels: Annotated[
        list[str] | None,
        _option("sentinels", "A catalogue number or name. Repeatable.", "The game", "--sentinel"),
    ] = None,
    vehicles: Annotated[
        list[str] | None,
        _option("vehicles", "Where a Red vehicle starts, likewise.", "The game", "--vehicle"),
    ] = None,
    start: Annotated[
        str | None, _option("start", "Such as 2024-03-01T12:00, in UTC. Default: after the epochs.")
    ] = None,
    turn_minutes: Annotated[int | None, _option("turn_minutes", "The length of a turn.")] = None,
    turns: Annotated[int | None, _option("turns", "Default: the base's.")] = None,
    base: Annotated[
        str | None, _option("base", "The scenario that gives budgets, chances and payoffs.")
    ] = None,
    name: Annotated[str | None, _option("name", "Shown to players.")] = None,
    description: Annotated[str | None, _option("description", "Shown to players.")] = None,
    look_minutes: Annotated[
        int | None,
        _sensor("look_minutes", "The sensors look in the last part of a turn. Default: all of it."),
    ] = None,
    mask: Annotated[
        float | None, _sensor("mask", "Least elevation, in degrees, where a station gives none.")
    ] = None,
    pass_seconds: Annotated[
        float | None, _sensor("pass_seconds", "The shortest radar pass that counts.")
    ] = None,
    aim: Annotated[
        str | None, _sensor("aim", "A telescope looks `behind`, or follows a `circling` point.")
    ] = None,
    sun_exclusion: Annotated[
        float | None, _sensor("sun_exclusion", "Degrees that a telescope keeps from the Sun.")
    ] = None,
    earth_exclusion: Annotated[
        float | None, _sensor("earth_exclusion", "Degrees that it keeps from the Earth's limb.")
    ] = None,
    max_phase: Annotated[
        float | None, _sensor("max_phase", "The largest phase angle at which it sees, in degrees.")
    ] = None,
    optical_share: Annotated[
        float | None, _sensor("optical_share", "The part of the look for which it must see.")
    ] = None,
    fuel_unit: Annotated[
        float | None, _orbit("fuel_unit", "The delta-v of one fuel unit, in m/s.")
    ] = None,
    shadow_km: Annotated[
        float | None,
        _orbit("shadow_km", "The range of shadowing: up to 1/800 of the orbit's radius."),
    ] = None,
    close_km: Annotated[float | None, _orbit("close_km", "The range of being close.")] = None,
    phasing_orbits: Annotated[
        int | None, _orbit("phasing_orbits", "To reach a SENTINEL. Default: those in a turn.")
    ] = None,
    conjunction_km: Annotated[
        float | None, _orbit("conjunction_km", "The widest miss that is a conjunction; 0 for none.")
    ] = None,
    screen_all: Annotated[
        bool | None,
        _orbit("screen_all", "Screen every object, however long it takes.", "--screen-all"),
    ] = None,
    max_age_days: Annotated[
        float | None, _orbit("max_age_days", "How far an epoch may be from the start.")
    ] = None,
) -> None:
    """Write a scenario whose passes, windows and fuel costs follow from orbits."""
    given = {
        key: value
        for key, value in context.params.items()
        if key in Recipe.model_fields and value not in (None, (), [])
    }
    if recipe is None and (missing := [flag for key, flag in NEEDED.items() if key not in given]):
        raise InputError(f"Give {', '.join(missing)}, or a recipe such as `campaign`.")
    if out:
        check_new(out)
    from ....envs.orbits.build import build as from_orbits
    from ....envs.proximity.orbits.report import summary
    from ....envs.proximity.orbits.scenario_file import scenario_text

    scenario, notes = from_orbits(load_recipe(recipe, **given))
    content = scenario_text(scenario).encode()
    for note in notes:
        errors.print(plain(f"Note: {note}"))
    if out is None:
        typer.echo(content, nl=False)
        return
    write_whole(out, content, new=True)
    typer.echo("\n".join([f"Wrote {out}.", *summary(scenario)]))


def draw(
    source: Annotated[str, typer.Argument(help="A built scenario.", metavar="SCENARIO")],
    out: Annotated[Path, typer.Option(help="The folder for the two SVG files.")] = Path(),
) -> None:
    """Draw a built scenario's windows on a timeline, and its transfers in the Hill frame."""
    from ....envs.orbits.build import load_proximity
    from ....envs.proximity.orbits import pictures

    scenario = load_proximity(source)
    drawn = {
        out / f"{scenario.name}-{name}.svg": pictures.draw(scenario, name)
        for name in pictures.PICTURES
    }
    for path in drawn:
        check_new(path)
    for path, text in drawn.items():
        write_whole(path, text.encode(), new=True)
        typer.echo(f"Wrote {path}.")
