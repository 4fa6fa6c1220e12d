"""Who sits where: from what was asked for, and what a resumed record had."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..envs import InputError, Scenario, Side
from .cases import HUMAN
from .command import Command, asset_names, read_assets


class Seating(NamedTuple):
    seats: dict[Side, str]
    commands: dict[Side, Command]

    @property
    def policies(self) -> dict[Side, str]:
        """Each side's policy, whether it has the seat or is a partner."""
        seated = {side: spec for side, spec in self.seats.items() if spec != HUMAN}
        return seated | {side: command.partner for side, command in self.commands.items()}

    def replaced(self, policies: Mapping[Side, str]) -> "Seating":
        return Seating(
            {s: HUMAN if spec == HUMAN else policies[s] for s, spec in self.seats.items()},
            {s: Command(assets=c.assets, partner=policies[s]) for s, c in self.commands.items()},
        )


def arranged(
    scenario: Scenario,
    earlier: Seating | None,
    usual: str,
    given: Mapping[Side, str],
    assets: Sequence[str] = (),
    partner: str | None = None,
) -> Seating:
    """A person is Blue against the `usual` policy, unless more is said.

    To name assets takes their side's seat, and the policy that had it becomes the partner.
    """
    if partner == HUMAN:
        raise InputError("A partner is a policy. Two people who share a side share its seat.")
    everything = [name.strip().lower() for name in assets] == ["all"]
    commanded = read_assets(scenario, assets) if assets and not everything else {}
    blue = usual if list(commanded) == [Side.RED] else HUMAN
    before = earlier or Seating({Side.BLUE: blue, Side.RED: usual}, {})
    seats = before.seats | dict(given)
    commands = {side: c for side, c in before.commands.items() if seats[side] == HUMAN}
    if (partner or everything) and not commanded:
        commanded = {
            side: commands[side].assets
            if side in commands and not everything
            else asset_names(scenario, side)
            for side in Side
            if seats[side] == HUMAN and (partner or side in commands)
        }
        if HUMAN not in seats.values():
            raise InputError("No person has a seat. Name your assets with --command.")
    for side, names in commanded.items():
        if partner and given.get(side, HUMAN) not in (HUMAN, partner):
            raise InputError(
                f"--{side.key} and --partner name two partners for {side.label}. Give one."
            )
        had = commands[side].partner if side in commands else usual
        spec = partner or (had if seats[side] == HUMAN else seats[side])
        seats[side], commands[side] = HUMAN, Command(assets=names, partner=spec)
    return Seating(seats, commands)
