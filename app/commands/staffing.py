"""The options of `play` that give a seat its staff."""

from typing import TYPE_CHECKING, Any

from typer.core import TyperCommand

from ...envs.core import InputError, Scenario, Side

if TYPE_CHECKING:
    from ...exercise import History
    from ...exercise.record.conference import Staffing

USUAL = "usual"  # what `--staff` alone stands for


class WithOptionalStaff(TyperCommand):
    """Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        following = [*args[1:], "-"]
        filled = [
            f"{arg}={USUAL}" if arg == "--staff" and after.startswith("-") else arg
            for arg, after in zip(args, following, strict=False)
        ]
        return super().parse_args(ctx, filled)


def chosen_staffing(
    scenario: Scenario, earlier: "History | None", staff: str | None, role: str | None, drill: bool
) -> "tuple[Staffing | None, Side | None]":
    """The staff, and the side on which the player takes a role. A resumed game keeps its own."""
    from ...exercise.record.conference import Officer, Staffing
    from ...exercise.staff.framework import load_framework, usual_framework

    staffing = earlier.staffing if earlier else None
    if staff not in (None, USUAL) or (not staffing and (staff or role or drill)):
        source = usual_framework(scenario) if staff in (None, USUAL) else str(staff)
        (framework := load_framework(source)).check_fits(scenario)
        if staffing and framework != staffing.framework:
            raise InputError("That game has another staff. Leave --staff out to resume it.")
        staffing = staffing or Staffing(framework=framework)
    if not (staffing and role):
        return staffing, None
    key, _, typed = role.rpartition("=")
    side = scenario.side(key) if key else scenario.sides[0]
    name = staffing.framework.role_named(scenario, side, typed)
    officer = Officer(side=side.key, role=name, name="a person")
    return staffing.model_copy(update={"officers": (officer,)}), side
