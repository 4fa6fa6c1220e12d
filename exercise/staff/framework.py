"""A framework: a staff's phases, its roles, and what each hands to which."""

from os import PathLike
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from ...adjudicator.weighing.doctrine import passages_in
from ...adjudicator.weighing.documents import READERS, read_parts
from ...envs.core import InputError, Scenario, Side
from ...envs.core.stakes import ACTION
from ...envs.core.wording import capitalised
from ...envs.files import Line, Section, listed_if_one, locate, read_yaml, validate

FOLDER = "staff"
MAX_ROLES = 12
MAX_DOCTRINE = 200_000  # characters, which every game's record then holds
MAIN, REVIEWER, SILENT = "main", "reviewer", "none"  # models that need no entry in the settings
RED_TEAM = "red team"

Work = Literal["estimate", "resources", "courses", "review", "advice"]
Check = Literal[
    "evidence", "rules_of_engagement", "law", "reserve", "force", "interest", "secrecy", "always"
]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=60, pattern=r"^[^\W_][\w .,'’&()/-]*$")
]
Text = Annotated[str, Field(max_length=2000), AfterValidator(lambda text: " ".join(text.split()))]
Names = Annotated[tuple[Name, ...], BeforeValidator(listed_if_one), Field(max_length=40)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(listed_if_one)]


class Gate(Section):
    check: Check
    verdict: Literal["stop", "concern"] = "stop"
    orders: Names = ()  # kinds of order, and effects. With none, it is for every move
    consults: Name | None = None  # the role itself, unless another is named
    missing: Line = ""  # in place of the check's own words


class Role(Section):
    phase: Name
    work: Work = "advice"
    hands_to: Names = ()
    persona: Text = ""
    goals: Annotated[Texts, Field(max_length=8)] = ()
    doctrine: Texts = ()
    files: Annotated[tuple[Line, ...], BeforeValidator(listed_if_one), Field(max_length=20)] = ()
    manuals: dict[str, tuple[str, ...]] = Field({})  # the passages of those files, once read
    budget: int = Field(default=60, strict=True, ge=0, le=400)  # words of doctrine at a time
    model: Name = MAIN
    gates: Annotated[tuple[Gate, ...], BeforeValidator(listed_if_one), Field(max_length=12)] = ()


class RedTeam(Section):
    model: Name = REVIEWER  # or the main one, if the settings have no reviewer


class Framework(Section):
    version: Literal[1] = 1
    name: Name
    description: Line = ""
    phases: Annotated[Names, Field(min_length=1)]
    roles: dict[Name, Role] = Field(min_length=1, max_length=MAX_ROLES)
    advisers: Role | None = None  # the pattern for each adviser that a scenario gives a side
    red_team: RedTeam = RedTeam()

    @model_validator(mode="after")
    def _can_be_followed(self) -> Self:
        names = [name.casefold() for name in self.roles]
        if RED_TEAM in names or len(set(names)) < len(names):
            raise ValueError(f"roles: give each a name of its own, and not {RED_TEAM!r}")
        if sum(role.work == "courses" for role in self.roles.values()) != 1:
            raise ValueError("roles: give exactly one of them `work: courses`")
        if self.advisers and self.advisers.work != "advice":
            raise ValueError("advisers.work: an adviser's work is `advice`")
        placed = {f"roles.{name}": role for name, role in self.roles.items()}
        placed |= {"advisers": self.advisers} if self.advisers else {}
        for where, role in placed.items():
            _known(f"{where}.phase", role.phase, self.phases)
        for where, role in placed.items():
            for name in role.hands_to:
                _known(f"{where}.hands_to", name, tuple(self.roles))
                if self.phases.index(self.roles[name].phase) <= self.phases.index(role.phase):
                    raise ValueError(f"{where}.hands_to: {name} must work in a later phase")
            for gate in role.gates:
                if gate.consults:
                    _known(f"{where}.gates.consults", gate.consults, tuple(self.roles))
        if sum(map(_characters, placed.values())) > MAX_DOCTRINE:
            raise ValueError(f"its doctrine is over the limit of {MAX_DOCTRINE:,} characters")
        return self

    def staff_of(self, scenario: Scenario, side: Side) -> dict[str, Role]:
        """A side's roles, its advisers among them, in the order in which they work."""
        roles, taken = dict(self.roles), {RED_TEAM, *map(str.casefold, self.roles)}
        for name, (persona, goals) in scenario.advisers(side).items():
            if self.advisers:
                own = f"{name} (adviser)" if name.casefold() in taken else name
                roles[own] = self.advisers.model_copy(update={"persona": persona, "goals": goals})
        return dict(sorted(roles.items(), key=lambda item: self.phases.index(item[1].phase)))

    def check_fits(self, scenario: Scenario) -> None:
        """A gate on a misspelt order would stop nothing."""
        kinds = [*(o.kind for side in scenario.sides for o in scenario.orders(side))]
        kinds = [*dict.fromkeys([*kinds, *scenario.effects, *[ACTION] * scenario.in_words])]
        for name, role in (*self.roles.items(), ("advisers", self.advisers)):
            named = (kind for gate in role.gates for kind in gate.orders) if role else ()
            if unknown := [kind for kind in named if kind not in kinds]:
                raise InputError(
                    f"{self.name}: {name} has a gate on {unknown[0]!r}, which {scenario.name} "
                    f"lacks. Its kinds of move are {', '.join(kinds)}."
                )

    def role_named(self, scenario: Scenario, side: Side, typed: str) -> str:
        roles = self.staff_of(scenario, side)
        for name in roles:
            if name.casefold() == typed.strip().casefold():
                return name
        raise InputError(f"The roles are {', '.join(roles)}, and not {typed!r:.60}.")

    @property
    def models(self) -> set[str]:
        """Those that the settings must have."""
        parts = (*self.roles.values(), *filter(None, [self.advisers]))
        return {self.red_team.model, *(role.model for role in parts)} - {MAIN, REVIEWER, SILENT}


def titled(role: str) -> str:
    return capitalised(role.replace("_", " "))


def _known(where: str, name: str, known: tuple[str, ...]) -> None:
    if name not in known:
        raise ValueError(f"{where}: there is no {name!r}. Give one of: {', '.join(known)}")


def _characters(role: Role) -> int:
    return sum(len(text) for texts in (role.doctrine, *role.manuals.values()) for text in texts)


def usual_framework(scenario: Scenario) -> str:
    return "cabinet" if scenario.in_words else "headquarters"


def load_framework(source: str | PathLike[str]) -> Framework:
    """A shipped name or a file. Its manuals are read now, so that a record needs no file."""
    path = locate(source, FOLDER)
    data = {"name": path.stem} | read_yaml(path)
    framework = validate(Framework, data, path)
    data["roles"] = {name: _with_manuals(role, path) for name, role in framework.roles.items()}
    data["advisers"] = framework.advisers and _with_manuals(framework.advisers, path)
    return validate(Framework, data, path)


def _with_manuals(role: Role, beside: Path) -> Role:
    manuals, folder = dict(role.manuals), beside.parent.resolve()
    for name in role.files:
        path = (folder / name.replace("\\", "/")).resolve()
        if not path.is_relative_to(folder):
            raise InputError(f"{beside}: files: put {name} in the framework's folder, or below it.")
        if path.suffix.lower() not in READERS:
            raise InputError(f"{beside}: files: {name} is none of {', '.join(READERS)}.")
        passages, size = list[str](), 0
        for passage in passages_in("doctrine", read_parts(path), path.name):
            passages.append(passage.text)
            if (size := size + len(passage.text)) > MAX_DOCTRINE:
                raise InputError(f"{path}: over the limit of {MAX_DOCTRINE:,} characters.")
        manuals[name] = tuple(passages)
    return role.model_copy(update={"manuals": manuals})
