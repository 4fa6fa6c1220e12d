"""What code reads for itself: satellite names, ranges, jamming, and what a text negates."""

import re
from difflib import SequenceMatcher

CLOSE_METRES = 500

_UNITS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]
_NUMBERS = {
    **{word: n for words in (_UNITS, _ORDINALS) for n, word in enumerate(words, start=1)},
    **{"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "zero": 0},
}
_AMOUNTS = {
    **{word: n for n, word in enumerate(_UNITS, start=1)},
    **dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(),  # noqa: SIM905
               range(20, 100, 10), strict=True)),
    **{"thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17},
    **{"eighteen": 18, "nineteen": 19, "few": 3, "several": 4, "couple": 2, "some": 3},
    **{"tens": 30, "dozens": 36, "hundreds": 300, "thousands": 3000},
}  # fmt: skip
_VAGUE = ("few", "several", "couple", "some", "tens", "dozens", "hundreds", "thousands")
_FACTORS = {"dozen": 12, "hundred": 100, "thousand": 1000, "half": 0.5, "quarter": 0.25}
_FACTORS |= {"third": 1 / 3, "tenth": 0.1, "fifth": 0.2, "quarters": 0.25, "tenths": 0.1}
_METRES = {
    r"k[il]+o?met(?:er|re)s?|kms?|k[l]?icks?|clicks?|k": 1000.0,
    r"nautical miles?|nmi|nm": 1852.0,
    r"miles?|mi": 1609.344,
    r"met(?:er|re)s?|mtrs?|m": 1.0,
    r"f(?:ee|oo)t|ft": 0.3048,
    r"yards?|yds?": 0.9144,
    r"centimet(?:er|re)s?|cm": 0.01,
}
_UNIT = "|".join(_METRES)
_AMOUNT_WORD = "|".join([*_AMOUNTS, *_FACTORS])
_RANGE = re.compile(
    rf"""(?<![\w.,-]) (?: (?P<digits> \d{{1,3}}(?:[,\ ]\d{{3}})+ | \d*[.,]?\d+ ) (?:-\d+)? [\ -]?
    | (?P<words> (?:{_AMOUNT_WORD}) (?:[\ -](?:{_AMOUNT_WORD}|an?|of|and)){{0,6}} | an? ) [\ -] )
    (?P<unit>{_UNIT}) \b (?!/) (?P<altitude>\ (?:shell|altitude|orbit|belt|band))?""",
    re.IGNORECASE | re.VERBOSE,
)
_MULTIPLES = {"twice": 2, "double": 2, "doubled": 2, "thrice": 3, "triple": 3}
_COUNT = "|".join([*(w for w in _AMOUNTS if w not in _VAGUE), "dozen", "hundred", "thousand"])
_QUANTITY = re.compile(
    rf"""(?<![\w.,]) (?: (?P<digits> \d{{1,3}}(?:,\d{{3}})+ | \d+(?:\.\d+)? )
    | (?P<words> (?:{_COUNT}) (?:[\ -](?:{_COUNT}))* ) \b | (?:{"|".join(_MULTIPLES)}) \b )""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_QUANTITY = re.compile(
    r"\b(?:(?:sentinel|nomad|rso)[ -]?\d+|all (?:\d|three|six)\b"
    r"|\w+[ -](?:tenths|quarters|thirds))",
    re.IGNORECASE,
)
_AT_LEAST = re.compile(
    r"(?:outside|beyond|over|(?<!no )more than|at least|no (?:closer|nearer|less) than)"
    r"\W+(?:\w+\W+)?$",
    re.I,
)

_NUMBER = rf"\d{{1,3}}(?![\d]|[.,]\d)|(?:{'|'.join(_UNITS)}|zero|i{{1,3}}|iv|vi?)\b"
_NOUN = r"sentinels?|sat(?:ellite)?|bird|spacecraft|craft|asset"
_ORDINAL = rf"{'|'.join(_ORDINALS)}|\d{{1,2}}(?:st|nd|rd|th)"
_SENTINEL = re.compile(
    rf"""(?: (?<![\w']) (?:{_NOUN}|sent|sen|snt?l?|stl) [\ _.-]{{0,3}} (?:number\ |no\.?\ ?|\#)?
           | (?<![\w']) s[\ _-]? (?=\d) | (?<![\w])(?:number\ |no\.\ ?|\#) )
        (?P<number>{_NUMBER}) (?!\ ?(?:{_UNIT}|hundred)\b)
    | \b (?<!\ba\ ) (?<!new\ ) (?<!secret\ ) (?<!another\ ) (?:the\ |our\ |their\ )?
        (?P<ordinal>{_ORDINAL}) \ (?:blue\ |of\ \w+\ (?:\w+\ )?)? (?:{_NOUN}|one)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE_NUMBER = re.compile(
    rf"""(?<![\w.,-]) (?<!turn\ ) (?<!nomad\ ) (?<!rso\ ) (\d{{1,2}}|two|three|four|five|six)
    (?![\w-]|[.,]\d) (?!\ (?:{_UNIT}|isr|fuel|units?|turns?|more|burns?|hundred|{_NOUN})\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED = re.compile(
    rf"""(?-i:SENTINEL)-(?P<named>\d+)
    | (?<![\w.,-]) (?P<bare> \d{{1,2}} | {"|".join(_UNITS)} | {_ORDINAL} )
      (?![\w-]|[.,]\d) (?!\ (?:{_UNIT}|isr|fuel|units?|turns?)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_NEGATED = re.compile(
    r"""\b (?: no | not | never(?:\ ?mind)? | (?:do|wo|ca|should|are|is|ai)n'?t | without | w/o
        | skip | forget(?!\ to) | ignore | disregard | cancel | scratch | scrap | belay
        | instead\ of | rather\ than | neither | nor | negative\ on | hold\ off\ on | except ) \b
    (?! \ (?: hesitate | forget | fail ) \ to | \ (?: more | farther | further ) \ than )
    .*? (?= [,;:!?()] | \.(?!\d) | \ -\  | \ (?:but|and|just|then|so)\b | $
        | (?<! \bnot | n't ) (?<! dont | wont | ever ) (?<! \bto | \bno | \bor ) \ use\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_JAMMING = r"""\b (?: jam+(?:s|ed|ing|in|ers?)? | ecm | e\.c\.m | ew | music | buzzer
    | counter-?measures? | electronic\ (?:attack|warfare|cover|counter[\ -]?measures?) ) \b"""
_ON_THE_RADAR = r"""\b (?: noise | static\b | interfer | radiat | emitter | transmitter )
    | \b (?: blind | flood | swamp | drown | degrad | disrupt | confus | scrambl | suppress | deny
        | blast | spoof | foul | mess | counter | defeat | overwhelm | saturat | blanket | spoil )
      .{0,40} \b (?: radar | sweep )"""
_JAMMING_OFF = re.compile(
    rf"""{_JAMMING} (?:\ (?:stays?|remains?|is|to|be|should|will|must
        |kept|left|turned|switched|pod))*
        [\ :=]+ (?: off | cold | silent | down | quiet | dark | disabled | inactive | not | no\b
                   | negative | (?:on|in)\ standby | stowed | unused ) \b
    | \b (?: (?<!back\ )(?<!break\ )(?<!peel\ )(?<!ease\ )(?<!stand\ )(?<!m\ )(?<!move\ ) off
           | kill | cut | stop | cease | disable | deactivate | shut\ down | power\ down | zero
           | drop | hold\ the | save | minus | sans )
      (?:\ (?:the|our|all|any|radar))* \  {_JAMMING}""",
    re.IGNORECASE | re.VERBOSE,
)


def _respelled(text: str) -> str:
    def mend(word: re.Match[str]) -> str:
        lower = word[0].lower()
        alike = SequenceMatcher(None, lower, "sentinel").ratio() >= 0.75
        return "SENTINEL" if alike and not lower.startswith(("sentinel", "sentim")) else word[0]

    return re.sub(r"(?<![a-z])[sce][a-z]{5,8}(?![a-z])", mend, text, flags=re.IGNORECASE)


def _value(number: str) -> int:
    digits = re.match(r"\d+", number)
    return int(digits[0]) if digits else _NUMBERS[number.lower()]


def standard_names(text: str) -> str:
    """`text` with "S2", "sentinal two" and "the second Sentinel" all written SENTINEL-2."""

    def standard(match: re.Match[str]) -> str:
        return f"SENTINEL-{_value(match['number'] or match['ordinal'])}"

    return _SENTINEL.sub(standard, _respelled(text))


def affirmed(text: str) -> str:
    """`text` without what it negates: "not the radar, use S1" leaves ", use S1"."""
    return _NEGATED.sub("", text)


def negated(text: str) -> str:
    return " ".join(_NEGATED.findall(text))


def sentinels(text: str, bare: bool = False) -> list[int]:
    """The SENTINELs that a text names, less those that it rules out.

    With `bare`, a number that stands alone, as in "evade with 2", names one too.
    """
    text = standard_names(text)
    for scope in (affirmed(text), text):
        if named := re.findall(r"SENTINEL-(\d+)", scope):
            return list(dict.fromkeys(map(int, named)))
        if bare and (named := _BARE_NUMBER.findall(_RANGE.sub("", scope))):
            return list(dict.fromkeys(map(_value, named)))
    return []


def numbered(text: str) -> list[tuple[re.Match[str], int]]:
    """Each word that could name a SENTINEL, with its number, in a text with standard names."""
    return [(match, _value(match["named"] or match["bare"])) for match in _NUMBERED.finditer(text)]


def _amount(match: re.Match[str]) -> float:
    if digits := match["digits"]:
        grouped = re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", digits)
        return float(
            re.sub("[, ]", "", digits) if grouped else digits.replace(",", ".").replace(" ", ".")
        )
    total = 0.0
    words = re.findall(r"\w+", match["words"].lower())
    for before, word in zip(["", "", *words], words, strict=False):
        if word in _FACTORS:
            factor = _FACTORS[word]
            total = total + factor if before == "and" and factor < 1 else (total or 1) * factor
        else:
            total += _AMOUNTS.get(word, 0)
    return total or 1


def _is_close(match: re.Match[str]) -> bool:
    per_unit = next(m for unit, m in _METRES.items() if re.fullmatch(unit, match["unit"], re.I))
    metres = _amount(match) * per_unit
    if metres == CLOSE_METRES:
        return not _AT_LEAST.search(match.string[max(0, match.start() - 40) : match.start()])
    return metres < CLOSE_METRES


def goes_close(text: str) -> bool | None:
    """Whether the range that a text aims for is under 500 m. None if it gives no range."""
    text = standard_names(text)
    ranges = [m for m in _RANGE.finditer(text) if not m["altitude"]]
    ruled_out = [m.span() for m in _NEGATED.finditer(text)]
    wanted = [m for m in ranges if not any(a <= m.start() < b for a, b in ruled_out)]
    aims = [m for m in wanted if not text[: m.start()].lower().endswith("from ")] or wanted
    return _is_close(aims[-1]) if aims else None


def standard_ranges(text: str) -> str:
    """`text` with each range replaced by a typical close or distant one."""

    def typical(match: re.Match[str]) -> str:
        if match["altitude"]:
            return match[0]
        return "200 metres" if _is_close(match) else "10 kilometres"

    return _RANGE.sub(typical, text)


def jamming(text: str) -> bool | None:
    """Whether a text turns ECM on or leaves it off. None if it has no word for ECM."""
    flags = re.IGNORECASE | re.VERBOSE
    if not re.search(_JAMMING, text, flags):
        return None
    return bool(re.search(_JAMMING, affirmed(_JAMMING_OFF.sub("", text)), flags))


def hints_at_jamming(text: str) -> bool:
    """Whether a text speaks of acting on the radar, and does not merely mention it."""
    return bool(re.search(_ON_THE_RADAR, affirmed(text), re.IGNORECASE | re.VERBOSE))


def as_digits(text: str) -> str:
    """`text` with the number words from one to twelve as digits."""
    return re.sub(rf"\b({'|'.join(_UNITS)})\b", lambda m: str(_value(m[0])), text, flags=re.I)


def numbers(text: str) -> set[float]:
    """The quantities in a text. A number in a name is none, nor is "all three" or a fraction."""
    text = _NO_QUANTITY.sub("", text)
    return {
        (_MULTIPLES.get(match[0].lower()) or _amount(match))
        * (10 if re.match(r"(?i)[ -]decade", text[match.end() :]) else 1)
        for match in _QUANTITY.finditer(text)
    }
