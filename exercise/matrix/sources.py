"""What a staff can learn of a matrix game. Its courses are results to aim for, and have no odds."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...envs.core import Attempt, View
from ...envs.core.stakes import ACTION, Stake
from ...envs.core.wording import listed
from ...envs.matrix.game import PASS, Matrix, reports
from ...envs.matrix.rules import clash_endings
from ..record.conference import Course
from ..staff.framework import Check
from ..staff.sources import NO_REPORT, Intent, Lack, Sources

CLASHES = 2  # the most that are listed
DRAFT = "We … so that …{}, because …"
_ACCUSES = re.compile(r"(?i)\b(?:accus|blam|denounc|condemn|alleg|sue\b|suing|at fault|guilty)")
_ASSERTS = r"\b(?:tell|say|claim|announce|declare|report|reveal|leak|warn|state)s?\b.*(?<!so) that"


def _intent(**stake: object) -> Intent:
    return Intent(Attempt(ACTION, None, 0, True, Stake(action="", result="", **stake)))  # type: ignore[arg-type]


class MatrixSources(Sources):
    scenario: Matrix

    def report(self, view: View) -> str:
        if values := self.scenario.values(view.own):
            return f"The tracks stand at: {listed([f'{name} {n}' for name, n in values.items()])}."
        return next((report.text for report in reversed(reports(view))), NO_REPORT)

    def resources(self, view: View) -> str:
        game = self.scenario
        own = [
            f"{name} at strength {left}"
            for name, left in game.strengths(view.own).items()
            if game.forces[name].party == view.label
        ]
        return f"We have {listed(own)}." if own else "We have no forces."

    def misread(self, view: View, analyst: object) -> Iterator[View]:
        """A track is at one of its ends or, with no tracks, the latest news is lost."""
        board = view.own
        for at, track in enumerate(self.scenario.tracks.values()):
            for value in {track.min, track.max} - {board.tracks[at]}:
                tracks = (*board.tracks[:at], value, *board.tracks[at + 1 :])
                yield replace(view, own=board._replace(tracks=tracks))
        if not board.tracks:
            yield from super().misread(view, None)

    def miscounted(self, view: View) -> Iterator[View]:
        board = view.own
        for at, unit in enumerate(self.scenario.forces.values()):
            if unit.party == view.label and (left := board.strengths[at]) > 1:
                strengths = (*board.strengths[:at], left // 2, *board.strengths[at + 1 :])
                yield replace(view, own=board._replace(strengths=strengths))

    def lack(self, check: Check, view: View, intent: Intent) -> Lack | None:
        if not (isinstance(intent.move, Attempt) and (stake := intent.move.stake)):
            return super().lack(check, view, intent)
        if check == "evidence" and intent.reasons == 0 and self._accuses(view, stake):
            return Lack("It is an accusation, and gives no reason.", "a fact to rest it on")
        if check == "force" and stake.clash:
            return Lack("It starts a clash.", "a ground for using force")
        if check == "interest" and (worth := self._worth(view, stake)) < 0:
            return Lack(f"A success moves our own score by {worth:+g}.", "a gain to outweigh that")
        return super().lack(check, view, intent)

    def courses(self, view: View, goals: Mapping[str, str]) -> list[tuple[Course, Intent]]:
        party = self.scenario.party(view.side)
        first = (view.turn - 1) % len(party.aims)  # so that each aim has its turn
        wanted = (*party.aims[first:], *party.aims[:first])
        aims = {
            f"aim {n}": aim for n, aim in enumerate(wanted, start=1) if aim not in goals.values()
        }
        risk = "It moves no track, unless you add one." * bool(party.score)
        pursuits = [
            (Course(key=key, words=aim.rstrip("."), draft=DRAFT.format(""), risk=risk), _intent())
            for key, aim in (*aims.items(), *goals.items())
        ]
        idle = Course(key=str(PASS), words="Pass", worth=0.0 if party.score else None)
        return [*self._steps(view), *pursuits, *self._clashes(view), (idle, Intent(PASS))]

    def attack(self, view: View, course: Course) -> list[str]:
        if course.draft is None:
            return ["It assumes that no other party gains by acting while we pass."]
        moves = f"moves {course.key} back, and we gain nothing"
        answer = moves if course.key in self.scenario.tracks else "argues against it"
        return [
            "It assumes a success, and only reasons that are among our facts raise the chance.",
            f"The most damaging answer: another party {answer}.",
        ]

    def _accuses(self, view: View, stake: Stake) -> bool:
        """In so many words, or by telling others what another party has done."""
        others = (side for side in self.scenario.sides if side is not view.side)
        names = "|".join(re.escape(n) for side in others for n in self.scenario.party_names(side))
        asserts = re.search(rf"(?i){_ASSERTS} (?:the )?(?:{names})\b", stake.action)
        return bool(asserts or _ACCUSES.search(f"{stake.action} {stake.result}"))

    def _steps(self, view: View) -> list[tuple[Course, Intent]]:
        found, game = [], self.scenario
        for name, each in game.party(view.side).score.items():
            by = game.tracks[name].step * (1 if each > 0 else -1)
            intent = _intent(steps=((name, by),))
            assert isinstance(intent.move, Attempt) and intent.move.stake
            if worth := self._worth(view, intent.move.stake):
                words, draft = f"{'Raise' if by > 0 else 'Lower'} {name}", f", {name} {by:+}"
                course = Course(key=name, words=words, draft=DRAFT.format(draft), worth=worth)
                found.append((course, intent))
        return sorted(found, key=lambda pair: -(pair[0].worth or 0))

    def _clashes(self, view: View) -> list[tuple[Course, Intent]]:
        """Our strongest force against the weakest of the others'."""
        game, left = self.scenario, self.scenario.strengths(view.own)
        names = sorted((n for n in left if left[n]), key=lambda n: left[n] * game.forces[n].quality)
        ours = [name for name in names if game.forces[name].party == view.label]
        found = []
        for other in [name for name in names if ours and name not in ours][:CLASHES]:
            intent, words = _intent(clash=(ours[-1], other)), f"attack {other} with {ours[-1]}"
            assert isinstance(intent.move, Attempt) and intent.move.stake
            course = Course(
                key=f"attack {other}",
                words=f"A{words[1:]}",
                draft=f"We {words} so that …, because …",
                risk=f"In a clash, {self._odds(view, intent.move.stake)}",
            )
            found.append((course, intent))
        return found

    def _odds(self, view: View, stake: Stake) -> str:
        assert stake.clash
        holds = sum(e.chance for e in clash_endings(self.scenario, view.own, stake) if not e.holder)
        return f"{stake.clash[0]} holds the field {holds:.0%} of the time."

    def _worth(self, view: View, stake: Stake) -> float:
        """What a success scores."""
        game, now = self.scenario, self.scenario.values(view.own)
        return sum(
            game.party(view.side).score.get(name, 0)
            * (game.tracks[name].moved(now[name], by) - now[name])
            for name, by in stake.steps
        )
