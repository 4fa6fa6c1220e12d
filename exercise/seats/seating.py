"""Who sits where: from what was asked for, and what a resumed record had."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...envs.core import InputError, Scenario, Side
from ..command import Command
from ..record.cases import HUMAN
from ..staging import chain_of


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
    """A person has the first seat against the `usual` policy, unless more is said.

    To name assets takes their side's seat, and the policy that had it becomes the partner.
    """
    if partner == HUMAN:
        raise InputError("A partner is a policy. Two people who share a side share its seat.")
    chain, (first, *others) = chain_of(scenario), scenario.sides
    everything = [name.strip().lower() for name in assets] == ["all"]
    commanded = chain.read_assets(assets) if assets and not everything else {}
    opener = usual if commanded and first not in commanded else HUMAN
    before = earlier or Seating({first: opener} | dict.fromkeys(others, usual), {})
    seats = before.seats | dict(given)
    commands = {side: c for side, c in before.commands.items() if seats[side] == HUMAN}
    if (partner or everything) and not commanded:
        commanded = {
            side: commands[side].assets
            if side in commands and not everything
            else chain.assets(side)
            for side in scenario.sides
            if seats[side] == HUMAN and (partner or side in commands)
        }
        if HUMAN not in seats.values():
            raise InputError("No person has a seat. Name your assets with --command.")
    for side, names in commanded.items():
        if partner and given.get(side, HUMAN) not in (HUMAN, partner):
            raise InputError(
                f"--{side.key} and --partner name two partners for {scenario.label(side)}. "
                "Give one."
            )
        if not names:
            chain.read_assets(names)
        had = commands[side].partner if side in commands else usual
        spec = partner or (had if seats[side] == HUMAN else seats[side])
        seats[side], commands[side] = HUMAN, Command(assets=names, partner=spec)
    return Seating(seats, commands)
