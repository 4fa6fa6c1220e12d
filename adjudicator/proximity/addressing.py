"""Cutting a line into one order for each asset that it addresses. No model is asked."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...envs.core import IllegalMoveError, Side
from ...envs.core.wording import listed
from ...envs.proximity.position import Red
from ...envs.proximity.scenario import Settings
from ...envs.proximity.view import ProximityView
from ..reading.phrases import affirmed
from ..reading.text import clean
from ..rulings import Proposal
from . import mentions
from .asset_names import (
    AND,
    NUMBER,
    any_of,
    radar_pattern,
    sentinel_lists,
    standard_vehicles,
    station_refusal,
)
from .references import located

RADAR = "radar"
REST = "<rest>"  # every vehicle that the line does not name. Cleaned text has no such bracket

_FLAGS = re.IGNORECASE | re.VERBOSE
_JOINT = re.compile(
    r"""( (?: [.!?;,] (?=\s|$) | [,;](?!\d) | \n | \ -\  | \ (?=(?:and|while|then|but|so)\ )
            | \ (?=(?:because|since)\ ) )
          (?: \s | \b(?:and|while|then|but|meanwhile|also|plus)\b,? )* )""",
    _FLAGS,
)
_LOOKS = r"""search | look | scan | observ | track | watch | imag | check | optical | task | point
    | star[ei] | survey | inspect | monitor | sweep | ping"""
_EVADES = r"evad | evasi | dodg | burn | man(?:oeu|eu)v | jink"
_MOVES = r"""hold | shadow | clos[ei] | withdraw | jam | stay | go(?:es)?\b | mov | approach
    | trail | retreat | back | pull | wait | keep | remain | lurk | follow | tail | dash | break"""
_HANDS = r"""partner | delegat | auto(?:pilot)?\b | policy | ai\b | agent | doctrine | mappo | yours
    | hand(?=.{0,60}\b(?:over|off)\b)"""
_ORDERS = {
    Side.BLUE: rf"\b(?: {_LOOKS} | {_EVADES} | accus | wait | partner\ takes | delegate )",
    Side.RED: rf"\b(?: {_MOVES} | partner\ takes | delegate )",
}
# "Look at 1", or "evade with two", where the number is a SENTINEL's.
_BARE_AIM = rf"""( \b(?: {_LOOKS} | {_EVADES} | accus )\w*
    (?:\ (?:at|around|with|near|on|using))? \  )
    ({NUMBER}) (?= $ | [,;.!&/+] | \ (?: and | then | while | too | please | because | & | \+ ) )"""
_HANDING_WORDS = frozenset(
    """a agent ai all and are auto autopilot can care choose command control decide delegate do
    doctrine doe else everything flie fly for get give go goe ha hand handle have i it learned leave
    let mappo move my now of off on one order other our over partner pas play please policy
    remaining rest run should take the them thi to trained turn we will with your""".split()  # noqa: SIM905 (a last "s" is dropped)
)
_DETAILS = r"(?: \ ?(?:sentinel)?[\ -]?\d{1,6} )? (?: [\ +](?:with\ )?ecm )?"
# What stands before a vehicle's name if it surely does not act, and if it probably does not.
_BYSTANDER = r"""\b (?: (?: cover | protect | shield | support | escort )\w* (?:\ for)?
    | behind | beside | near | alongside | not | than | instead\ of | away\ from ) \ $"""
_OBJECT = rf"""{_BYSTANDER} | (?: \b(?: screen | mask | help | follow | join )\w*
    | \b(?: from | like | of | as | unlike | that | if | when | until )
    | (?<!orders)(?<!order)(?<=\w)\ for ) \ $"""
_STATEMENT = r"""'s\b | \ (?: already | still | is(?!\ to\b) | are(?!\ to\b) | was | were
    | \w+[a-df-z]ed | saw | found | ha(?:s|ve|d)(?!\ to\b) | can | could | did | knows?
    | needs?(?!\ to\b) ) \b"""
_THIRD_PARTY = r"\b(?: it | them | their | ask | request | all(?:y|ies|ied) | commercial | buy )\b"
_REASON = r"(?: because | since | as | given | if | when | now\ that | so\ that ) \b"
_PREAMBLE = r"""(?: (?:this|next|on|for|in|under|with|to|now|ok|okay|right|first|please|orders?
    |turn|alright)\b | .* (?: \b(?:is|are|was|has|have|looks|seems)\b | 's\ | 're\ ) )"""
_SAME = r"(?:(?:so\ )?(?:does|do)\ ?)? (?: too | as\ well | likewise | (?:the\ )?same | ditto )?"
_EVERYONE = rf"""(?<![\w-]) (?: every(?:one|body)(?:\ else)? | (?:every|each)\ (?:other\ )?vehicle
    | (?:all|both) (?:\ (?:of|the|our|my|other|remaining|two|three|four))* \ (?:vehicles|nomads)
    | (?:(?:all\ )?the|all|both)\ (?:rest|others|other\ (?:vehicles|two)) (?!\ of\b)
    | (?<!at\ ) (?:all|both|others|rest) (?:\ three)? (?=[:,]?\ (?:{_MOVES}))
    | (?<=hold\ )all$ | (?<=withdraw\ )all$ ) (?![\w-])"""


class Part(NamedTuple):
    """One order in a line."""

    text: str
    asset: str | None = None  # None: it names none
    but: tuple[str, ...] = ()  # the vehicles that REST leaves out
    handed: bool = False  # the asset is left to the partner


def parts(scenario: Settings, side: Side, line: str) -> list[Part]:
    """The orders in a line. Raises IllegalMoveError where it is unclear whose one is."""
    text = clean(line)
    named = standard_vehicles(scenario, side, text).rstrip(".!;")
    listing = re.split(r" ?[,;\n] ?(?:and |then )?| and | then ", named, flags=re.I)
    kinds = "|".join({order.kind for order in scenario.orders(side)})
    for shape in (r"\d{1,6}", rf"(?:{kinds}){_DETAILS}"):
        if all(re.fullmatch(shape, item, _FLAGS) for item in listing):
            return [Part(item) for item in listing]
    return _Line(scenario, side).parts(text) or [Part(line, handed=_hands_over(text))]


def addressed(view: ProximityView, text: str, proposal: Proposal) -> Proposal:
    """The proposal, or a refusal if the text was meant for another asset than the one it moves."""
    refusal = None
    if proposal.reading.order == "radar" and not view.final_call:
        refusal = station_refusal(view, clean(text))
    elif view.side is Side.RED and view.slot is not None and len(view.scenario.red.vehicles) > 1:
        up = view.scenario.red.vehicles[view.slot]
        found = parts(view.scenario, view.side, located(view, clean(text)))
        if len(found) > 1 or found[0].asset not in (None, REST, up) or up in found[0].but:
            refusal = f"It is {up}'s move. Give each vehicle its own order, when it is up."
        elif proposal.reading.order in ("withdraw", "hold") and found[0].asset is None:
            refusal = _elsewhere(view, view.slot, proposal.screening.action)
    return proposal.refused(refusal) if refusal else proposal


def _elsewhere(view: ProximityView, slot: int, action: str) -> str | None:
    """ "Back away from SENTINEL-5" is not meant for a vehicle that is somewhere else."""
    assert isinstance(view.own, Red)
    places, names = view.own.places, view.scenario.red.vehicles
    named = mentions.sentinels(action, bare=True)
    there = [name for name, place in zip(names, places, strict=True) if place.sentinel in named]
    if not there or names[slot] in there:
        return None
    return (
        f"It is {names[slot]}'s move, and it is {places[slot]}. "
        f"If you mean {listed(there)}, start the order with that name."
    )


def _hands_over(words: str) -> bool:
    """Only plain words count, so "ask a partner nation for data" is a move."""
    plain = all(w.removesuffix("s") in _HANDING_WORDS for w in re.findall(r"\w+", words.lower()))
    return plain and bool(re.search(rf"\b(?:{_HANDS})", words, _FLAGS))


def _respectively(text: str, count: int) -> list[str]:
    """The text for each of `count` vehicles, which "S2 and S5 respectively" shares out."""
    named = mentions.standard_names(text)
    aims = re.search(rf"SENTINEL-\d+ (?:{AND}(?:SENTINEL-)?\d+)+ ,?\ respectively", named, _FLAGS)
    if aims is None or len(numbers := re.findall(r"\d+", aims[0])) != count:
        return [text] * count
    return [named.replace(aims[0], f"SENTINEL-{number}") for number in numbers]


def _is_ordered(name: re.Match[str]) -> bool:
    before, after = name.string[max(0, name.start() - 20) : name.start()], name.string[name.end() :]
    if re.search(r"\b(?:like|that|for)\ $", before, _FLAGS):  # "I would like NOMAD-8 to hold"
        wished = re.match(rf"\ (?:to\ \w|{_MOVES})", after, _FLAGS)
        if wished and not re.search(_BYSTANDER, before, _FLAGS):
            return True
    if re.fullmatch(r" (is|are) yours", after, re.IGNORECASE):
        return True
    return not (re.search(_OBJECT, before, _FLAGS) or re.match(_STATEMENT, after, _FLAGS))


class _Clause(NamedTuple):
    joint: str  # what ties it to the clause before
    text: str
    actors: str = ""  # the names that it addresses, as they are written


class _Line:
    """Names in a list are tied together with "<and>", so that no clause ends among them."""

    def __init__(self, scenario: Settings, side: Side) -> None:
        self.scenario, self.side, self.order = scenario, side, _ORDERS[side]
        self.radar = radar_pattern(scenario)
        if side is Side.RED:
            self.name = rf"(?:{any_of(scenario.red.vehicles)}|{REST})"
        else:
            self.name = rf"(?:\bSENTINEL-\d+\b|{self.radar})"
        self.names = rf"{self.name}(?:<(?:and|but)>{self.name})*"

    def parts(self, text: str) -> list[Part]:
        """Nothing if the text is one order, for no asset in particular."""
        pieces = ["", *_JOINT.split(self._tied(self._standard(text)))]
        clauses = [
            clause
            for joint, words in zip(pieces[::2], pieces[1::2], strict=True)
            if re.search(r"\w", words)
            for clause in self._clauses(joint, words)
        ]
        subject = re.match(self.names, clauses[0].text, _FLAGS) if len(clauses) == 1 else None
        if self.side is Side.RED and subject and not clauses[0].actors:
            self._check_unaddressed(clauses[0].text[subject.end() :])
            clauses = [clauses[0]._replace(actors=subject[0])]  # "NOMAD-8 is going close"
        orders = self._orders(clauses)
        found = [part for order in self._echoed(orders) for part in self._each(order)]
        unaddressed = len(found) == 1 and (self.side is Side.BLUE or not found[0].asset)
        return [] if unaddressed and not found[0].handed else found

    def _standard(self, text: str) -> str:
        if self.side is Side.RED:
            text = standard_vehicles(self.scenario, self.side, text)
            text = re.sub(_EVERYONE, REST, text, flags=_FLAGS)
            return re.sub(rf"{REST},? (?:but|except(?: for)?) ", f"{REST}<but>", text, flags=re.I)
        text = re.sub(_BARE_AIM, lambda m: f"{m[1]}SENTINEL-{m[2]}", text, flags=_FLAGS)
        return sentinel_lists(text)

    def _tied(self, text: str) -> str:
        def tie(match: re.Match[str]) -> str:
            names = list(re.finditer(self.name, match[0], _FLAGS))
            gaps = [match[0][a.end() : b.start()] for a, b in pairwise(names)]
            ties = ["<and>"] * len(gaps)
            before = _JOINT.split(text[: match.start()])[-1]
            verb = re.match(rf"(?: : | \ (?:will\ )?{self.order}\w* )", text[match.end() :], _FLAGS)
            if len(gaps) == 1 and gaps[0].lower().startswith(", and"):
                ties = gaps
            elif verb and re.search(rf"{self.order}|{self.name}", before, _FLAGS):
                # "Close with NOMAD-7, NOMAD-8 holds": the list is the end of one order and the
                # start of the next.
                commas = [at for at, gap in enumerate(gaps) if "," in gap]
                ties[commas[-1] if commas and not verb[0].endswith("s") else -1] = "; "
            return "".join(name[0] + tie for name, tie in zip(names, [*ties, ""], strict=True))

        return re.sub(rf"{self.name}(?:{AND}{self.name})+", tie, text, flags=_FLAGS)

    def _clauses(self, joint: str, text: str) -> list[_Clause]:
        if re.match(_REASON, text, _FLAGS):
            return [_Clause(joint, text)]
        if self.side is Side.BLUE:
            return [_Clause(joint, text, self._blue_actors(text))]
        actors = [match for match in re.finditer(self.names, text, _FLAGS) if _is_ordered(match)]
        if len({match[0] for match in actors}) < 2:
            return [_Clause(joint, text, actors[0][0] if actors else "")]
        # "NOMAD-7 close NOMAD-8 hold", with no comma.
        starts = [match.start() for match in actors]
        cut = [text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]
        if starts[0] or not all(re.search(self.order, words, _FLAGS) for words in cut):
            raise self._unclear(text)
        return [_Clause(joint, words, match[0]) for words, match in zip(cut, actors, strict=True)]

    def _blue_actors(self, text: str) -> str:
        """A name alone is no order for Blue, whose reasons and exceptions are full of them."""
        text = affirmed(text)
        groups = list(re.finditer(self.names, text, _FLAGS))
        rest = re.sub(self.names, "", text, flags=_FLAGS).strip()
        if _hands_over(rest):
            return groups[0][0] if groups else REST
        if re.fullmatch(r"(?:(?:the )?(?:rest|others) )?waits?|done", rest, re.I) and not groups:
            return REST
        if not groups:
            return RADAR if re.fullmatch(r"(?:we |run a |do a )?sweep", rest, re.I) else ""
        before, after = text[: groups[0].start()], text[groups[0].end() :]
        if re.search(_THIRD_PARTY, before, _FLAGS) or re.match(_STATEMENT, after, _FLAGS):
            return ""
        radar = next((g[0] for g in groups if re.search(self.radar, g[0], _FLAGS)), None)
        used = radar and re.fullmatch(r"(?:(?:use|run|fire|turn|switch|on|up|a) ?)*", rest, re.I)
        if (
            used
            or re.search(self.order, rest, _FLAGS)
            or (rest and re.fullmatch(_SAME, rest, _FLAGS))
        ):
            return radar or groups[0][0]
        return ""

    def _orders(self, clauses: list[_Clause]) -> list[_Clause]:
        """Each clause that addresses nobody goes with the order before it."""
        first = next((at for at, clause in enumerate(clauses) if clause.actors), len(clauses))
        opening, orders = clauses[:first], list[_Clause]()
        lead = "".join(clause.joint + clause.text for clause in opening)
        if first == len(clauses):
            self._check_unaddressed(lead)
            return [_Clause("", lead)]
        if not all(re.match(rf"{_REASON}|{_PREAMBLE}", c.text, _FLAGS) for c in opening):
            acts = any(self._acts(clause.text) for clause in opening)
            if self.side is Side.RED or acts:
                self._check_unaddressed(lead)
                orders, lead = [_Clause("", lead)], ""
        for clause in clauses[first:]:
            last = orders[-1] if orders else None
            if last and (not clause.actors or self._goes_on(last, clause)):
                reason = re.match(_REASON, clause.text, _FLAGS)
                if not (clause.actors or reason) and re.search(self.order, clause.text, _FLAGS):
                    self._check_unaddressed(clause.text.replace(last.actors, ""))
                orders[-1] = last._replace(text=last.text + clause.joint + clause.text)
            else:
                orders.append(clause._replace(text=(lead and lead + clause.joint) + clause.text))
                lead = ""
        return orders

    def _acts(self, text: str) -> bool:
        """Whether Blue's opening words are a move of their own, and not a remark."""
        remark = re.match(
            rf"{_REASON}|{_PREAMBLE}|{self.name}|(?:we|i|red|they|it)\b", text, _FLAGS
        )
        return not remark and affirmed(text) == text

    def _goes_on(self, order: _Clause, clause: _Clause) -> bool:
        """One SENTINEL may both search and evade, and those are two orders."""
        same = self._assets(order.actors) == self._assets(clause.actors)
        evades = [bool(re.search(rf"\b(?:{_EVADES})", c.text, _FLAGS)) for c in (order, clause)]
        return same and (self.side is Side.RED or evades[0] == evades[1])

    def _check_unaddressed(self, text: str) -> None:
        """In "NOMAD-8 is shadowing. Go close", either that vehicle is meant or the one up."""
        if self.side is Side.RED:
            for match in re.finditer(self.names, text, _FLAGS):
                if not re.search(_BYSTANDER, text[: match.start()], _FLAGS):
                    raise self._unclear(text)

    def _unclear(self, text: str) -> IllegalMoveError:
        names = [n for n in self.scenario.red.vehicles if re.search(any_of([n]), text)]
        first = (names or self.scenario.red.vehicles)[0]
        return IllegalMoveError(
            f"That speaks of {listed(names or ['several vehicles'])}, and it is not clear who "
            f"is to act. Start each order with its vehicle, as in '{first}: hold'."
        )

    def _echoed(self, orders: list[_Clause]) -> list[_Clause]:
        """ "NOMAD-8 too" and "NOMAD-8 SENTINEL-5" take their verb from the order before."""
        whole: list[_Clause] = []
        for order in orders:
            rest = order.text.replace(order.actors, "").strip(" :")
            aim = re.fullmatch(r"SENTINEL-\d+", mentions.standard_names(rest))
            if whole and whole[-1].actors and (aim or (rest and re.fullmatch(_SAME, rest, _FLAGS))):
                text = whole[-1].text.replace(whole[-1].actors, order.actors)
                if aim:
                    text = re.sub(r"SENTINEL-\d+", aim[0], mentions.standard_names(text))
                order = order._replace(text=text)
            whole.append(order)
        return whole

    def _assets(self, actors: str) -> list[str]:
        names = actors.partition("<but>")[0].split("<and>")
        if self.side is Side.RED:
            return names
        return [RADAR if re.fullmatch(self.radar, name, _FLAGS) else name for name in names]

    def _each(self, order: _Clause) -> list[Part]:
        def untied(text: str, asset: str | None = None) -> str:
            text = text if asset == REST else text.replace(REST, "the others")
            return text.replace("<and>", " and ").replace("<but>", " but ").strip()

        if not order.actors:
            return [Part(untied(order.text), handed=_hands_over(order.text))]
        handed = _hands_over(re.sub(self.names, "", order.text, flags=_FLAGS))
        names, _, but = order.actors.partition("<but>")
        written: dict[str, list[str]] = {}
        for asset, name in zip(self._assets(names), names.split("<and>"), strict=True):
            written.setdefault(asset, []).append(name)
        if self.side is Side.BLUE and re.search(r"\baccus", order.text, re.IGNORECASE):
            return [Part(untied(order.text))]
        texts = _respectively(order.text, len(written))
        return [
            Part(
                " and ".join(spelled)
                if asset == RADAR and len(written) > 1
                else untied(text.replace(order.actors, " and ".join(spelled)), asset),
                asset,
                tuple(but.split("<and>")) if but else (),
                handed,
            )
            for (asset, spelled), text in zip(written.items(), texts, strict=True)
        ]
