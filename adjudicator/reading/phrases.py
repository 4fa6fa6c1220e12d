"""What code reads for itself in any game: numbers, and what a text negates."""

import re

UNITS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = [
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
NUMBERS = {
    **{word: n for words in (UNITS, ORDINALS) for n, word in enumerate(words, start=1)},
    **{"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "zero": 0},
}
AMOUNTS = {
    **{word: n for n, word in enumerate(UNITS, start=1)},
    **dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(),  # noqa: SIM905
               range(20, 100, 10), strict=True)),
    **{"thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17},
    **{"eighteen": 18, "nineteen": 19, "few": 3, "several": 4, "couple": 2, "some": 3},
    **{"tens": 30, "dozens": 36, "hundreds": 300, "thousands": 3000},
}  # fmt: skip
_VAGUE = ("few", "several", "couple", "some", "tens", "dozens", "hundreds", "thousands")
FACTORS = {"dozen": 12, "hundred": 100, "thousand": 1000, "half": 0.5, "quarter": 0.25}
FACTORS |= {"third": 1 / 3, "tenth": 0.1, "fifth": 0.2, "quarters": 0.25, "tenths": 0.1}
_MULTIPLES = {"twice": 2, "double": 2, "doubled": 2, "thrice": 3, "triple": 3}
_COUNT = "|".join([*(w for w in AMOUNTS if w not in _VAGUE), "dozen", "hundred", "thousand"])
_QUANTITY = re.compile(
    rf"""(?<![\w.,]) (?: (?P<digits> \d{{1,3}}(?:,\d{{3}})+ | \d+(?:\.\d+)? )
    | (?P<words> (?:{_COUNT}) (?:[\ -](?:{_COUNT}))* ) \b | (?:{"|".join(_MULTIPLES)}) \b )""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_QUANTITY = re.compile(
    r"\b(?:all (?:\d|three|six)\b"
    r"|\w+[ -](?:tenths|quarters|thirds))",
    re.IGNORECASE,
)
NEGATED = re.compile(
    r"""\b (?: no | not | never(?:\ ?mind)? | (?:do|wo|ca|should|are|is|ai)n'?t | without | w/o
        | skip | forget(?!\ to) | ignore | disregard | cancel | scratch | scrap | belay
        | instead\ of | rather\ than | neither | nor | negative\ on | hold\ off\ on | except ) \b
    (?! \ (?: hesitate | forget | fail ) \ to | \ (?: more | farther | further ) \ than )
    .*? (?= [,;:!?()] | \.(?!\d) | \ -\  | \ (?:but|and|just|then|so)\b | $
        | (?<! \bnot | n't ) (?<! dont | wont | ever ) (?<! \bto | \bno | \bor ) \ use\b )""",
    re.IGNORECASE | re.VERBOSE,
)
# In a *marked* text each name is its number in angle brackets, which a cleaned text never has.
MARK = re.compile(r"<(\d+)>")
_NEXT_MARK = r"(?:(?:the|with|from)\ )* <\d+>"
_LIST = re.compile(
    rf"<\d+> (?: [,.]\ {_NEXT_MARK} )* (?: [,.]?\ (?:and|n?or|&)\ {_NEXT_MARK} )+",
    re.IGNORECASE | re.VERBOSE,
)
_EXCEPT = re.compile(
    rf"""\b (?: (?: any(?:thing|where|one)? | every(?:thing|where)? ) (?:\ \w+)? \.?\ but
        | all\.?\ but (?= \ {_NEXT_MARK} )
        | avoid(?:ing)? | exclud(?:e|ing) | other\ than | besides | (?:apart|aside|away)\ from
        | cannot | (?:must|may)n'?t
        | (?: sav | spar | conserv ) (?:e|ing) (?= \ {_NEXT_MARK} )
        | (?: keep | leave | hold ) (?= \ {_NEXT_MARK} \ (?: back | out | alone | in\ reserve )\b )
    ) \b""",
    re.IGNORECASE | re.VERBOSE,
)
_AT_ONCE = re.compile(r"\bwithout (?:delay|hesitation|fail|warning)\b", re.IGNORECASE)


def number_of(number: str) -> int:
    digits = re.match(r"\d+", number)
    return int(digits[0]) if digits else NUMBERS[number.lower()]


def affirmed(text: str) -> str:
    """`text` without what it negates: "not the bay, try the pier" leaves ", try the pier"."""
    return NEGATED.sub("", text)


def negated(text: str) -> str:
    return " ".join(NEGATED.findall(text))


def wanted_and_not(marked: str) -> tuple[list[int], set[int]]:
    """The marks that a text affirms, and those that it rules out, as "any but <1> and <2>" does."""
    text = _LIST.sub(lambda names: " ".join(m[0] for m in MARK.finditer(names[0])), marked)
    text = _EXCEPT.sub("except", _AT_ONCE.sub("", text))
    wanted, unwanted = (map(int, MARK.findall(part(text))) for part in (affirmed, negated))
    return list(dict.fromkeys(wanted)), set(unwanted)


def amount_of(match: re.Match[str]) -> float:
    if digits := match["digits"]:
        grouped = re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", digits)
        return float(
            re.sub("[, ]", "", digits) if grouped else digits.replace(",", ".").replace(" ", ".")
        )
    total = 0.0
    words = re.findall(r"\w+", match["words"].lower())
    for before, word in zip(["", "", *words], words, strict=False):
        if word in FACTORS:
            factor = FACTORS[word]
            total = total + factor if before == "and" and factor < 1 else (total or 1) * factor
        else:
            total += AMOUNTS.get(word, 0)
    return total or 1


def as_digits(text: str) -> str:
    """`text` with the number words from one to twelve as digits."""
    return re.sub(rf"\b({'|'.join(UNITS)})\b", lambda m: str(number_of(m[0])), text, flags=re.I)


def in_digits(text: str) -> str:
    """`text` with every count that is in words as digits."""
    return _QUANTITY.sub(lambda m: f"{amount_of(m):g}" if m["words"] else m[0], text)


def numbers(text: str) -> set[float]:
    """The quantities in a text. "All three" is none, nor is a fraction."""
    text = _NO_QUANTITY.sub("", text)
    return {
        (_MULTIPLES.get(match[0].lower()) or amount_of(match))
        * (10 if re.match(r"(?i)[ -]decade", text[match.end() :]) else 1)
        for match in _QUANTITY.finditer(text)
    }
