"""What scripted Blue makes of its reports when Red has several vehicles.

A contact may then be a feint, so Blue weighs the evidence. At each SENTINEL the nearest vehicle's
range follows one Markov chain if that is Red's target, and another if it is not. Bayes' rule
gives the chance of each range, and of each target.
"""

from typing import NamedTuple

from ...envs.core.events import Log, Ordered
from ...envs.proximity import rules
from ...envs.proximity.events import Learned, Reported
from ...envs.proximity.scenario import Settings
from ...envs.proximity.view import ProximityView

Ranges = tuple[float, float, float]  # lurking, shadowing, close
Chain = tuple[Ranges, Ranges, Ranges]  # from each range, to each

# What Blue assumes of Red, turn by turn.
AT_TARGET: Chain = ((0.45, 0.55, 0.0), (0.02, 0.73, 0.25), (0.0, 0.15, 0.85))
ELSEWHERE: Chain = ((0.88, 0.12, 0.0), (0.05, 0.92, 0.03), (0.0, 0.1, 0.9))
COVERED = (0.75, 0.3)  # how often another vehicle jams for the one at the target, and elsewhere
DOUBT = 0.01  # no report is impossible, since Red may have a decoy or a dazzler
SURE = 1e-9  # what intelligence of the target leaves of the other hypothesis
KEPT = 2**11  # assessments, after which they are all forgotten
EMPTY: Ranges = (1.0, 0.0, 0.0)


class Evidence(NamedTuple):
    """The chance of one SENTINEL's reports and of each range there, under each hypothesis."""

    if_target: Ranges = EMPTY
    if_not: Ranges = EMPTY


class Suspicion(NamedTuple):
    target: float  # the chance that this SENTINEL is Red's target
    ranges: Ranges
    threat: float  # that it is the target, and Red is shadowing or close


class Assessment(NamedTuple):
    log: Log  # up to the end of a turn
    evidence: tuple[Evidence, ...]
    suspicions: dict[int, Suspicion]


class Tracker:
    """Keeps its latest assessments, so that each turn of a game is weighed only once."""

    def __init__(self, scenario: Settings) -> None:
        self._scenario = scenario
        self._kept: dict[tuple[int, ...], Assessment] = {}

    def __reduce__(self) -> tuple[type["Tracker"], tuple[Settings]]:
        return Tracker, (self._scenario,)

    def suspicions(self, view: ProximityView) -> dict[int, Suspicion]:
        """Where Red stood at the end of the last turn, by SENTINEL."""
        return self._after(view.turn - 1, view.log).suspicions

    def _after(self, turn: int, log: Log) -> Assessment:
        log = _until(log, turn)
        # Events are slow to hash. An assessment holds its log, so these identities stay unique.
        key = (turn, *map(id, log))
        if (found := self._kept.get(key)) is None:
            if len(self._kept) > KEPT:
                self._kept.clear()
            evidence = self._weighed(turn, log)
            found = self._kept[key] = Assessment(log, evidence, _suspicions(evidence))
        return found

    def _weighed(self, turn: int, log: Log) -> tuple[Evidence, ...]:
        if not turn:
            return (Evidence(),) * len(self._scenario.sentinels)
        earlier, before, _ = self._after(turn - 1, log)
        now = [Evidence(_moved(a, AT_TARGET), _moved(b, ELSEWHERE)) for a, b in before]
        for event in log[len(earlier) :]:
            if type(event) is Reported:
                if_target, if_not = self._contact_chances(event)
                for k in rules.searched(self._scenario, event):
                    (a, b), contact = now[k - 1], k in event.contacts
                    now[k - 1] = Evidence(_seen(a, if_target, contact), _seen(b, if_not, contact))
            elif type(event) is Ordered and event.order.kind == "evade":
                k = event.order.target or 0
                now[k - 1] = Evidence(*((sum(part), 0.0, 0.0) for part in now[k - 1]))
            elif type(event) is Learned and event.fact == "target":
                a, b = now[event.value - 1]
                now[event.value - 1] = Evidence(a, (b[0] * SURE, b[1] * SURE, b[2] * SURE))
        return tuple(now)

    def _contact_chances(self, report: Reported) -> Evidence:
        optical, radar = self._scenario.blue.optical, self._scenario.blue.radar
        if report.sensor != "radar":  # an extra look counts as a telescope's
            chances = (optical.false_alarm, optical.contact, optical.contact)
            return Evidence(chances, chances)
        cover = radar.ecm_factor if radar.cover_factor is None else radar.cover_factor
        alone = radar.ecm_factor  # a feint may jam, to pass for a close vehicle
        factors = (share * cover + (1 - share) * alone for share in COVERED)
        return Evidence(*((0.0, radar.shadowing * f, radar.close * f) for f in factors))


def _suspicions(evidence: tuple[Evidence, ...]) -> dict[int, Suspicion]:
    odds = [sum(if_target) / sum(if_not) for if_target, if_not in evidence]
    found, total = {}, sum(odds)
    for k, ((t0, t1, t2), (n0, n1, n2)) in enumerate(evidence, start=1):
        target = odds[k - 1] / total
        a, b = target / (t0 + t1 + t2), (1 - target) / (n0 + n1 + n2)
        ranges = (a * t0 + b * n0, a * t1 + b * n1, a * t2 + b * n2)
        found[k] = Suspicion(target, ranges, a * (t1 + t2))
    return found


def _until(log: Log, turn: int) -> Log:
    """Blue's log up to the end of a turn."""
    end = len(log)
    while end and getattr(log[end - 1], "turn", 0) > turn:
        end -= 1
    return log[:end]


def _moved(ranges: Ranges, chain: Chain) -> Ranges:
    (x, y, z), (a, b, c) = ranges, chain
    return (
        x * a[0] + y * b[0] + z * c[0],
        x * a[1] + y * b[1] + z * c[1],
        x * a[2] + y * b[2] + z * c[2],
    )


def _seen(ranges: Ranges, chances: Ranges, contact: bool) -> Ranges:
    (x, y, z), (a, b, c) = ranges, chances
    if not contact:
        a, b, c = 1 - a, 1 - b, 1 - c
    return x * (a + DOUBT), y * (b + DOUBT), z * (c + DOUBT)
