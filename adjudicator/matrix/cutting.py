"""Cutting a move into its action, its result and its reasons, at the words that join them."""

import re
from typing import NamedTuple

from ...envs.matrix.prose import whole_sentences

_LABEL = re.compile(
    r"(?i)[,;]?\s*\b(action|(?:wanted |desired |intended )?(?:result|outcome|effect)|aim|goal"
    r"|reasons?|arguments?|pros)\s*:\s*"
)
_BECAUSE = re.compile(
    r"""(?:^|,?\s+|\s*\() (?: (?:this|it|that)\ (?:will|should|would)(?:\ not)?\ \w+\ )?
    (?: because (?:\ of)? | given\ that | on\ the\ grounds\ that | seeing\ as | '?cos | cuz | bc
      | since (?!\ (?:\d|then|last|the\ (?:start|war|spring|summer|autumn|winter)\b))
      | (?<=,\ )as (?=\ (?:we|our|they|their|the|it)\b) ) [\s:,]+""",
    re.IGNORECASE | re.VERBOSE,
)
_SO_THAT = re.compile(
    r""",?\s+ (?: (?P<own> in\ order\ to | so\ as\ to | (?:aiming|hoping|intending)\ to )
    | so\ that | in\ order\ that | in\ the\ hope\ that | with\ the\ (?:result|aim)\ that
    | to\ (?:ensure|make\ sure)(?:\ that)? | such\ that | resulting\ in | -› | =› | →
    | so (?!\ (?:far|much|many|long|as|on)\b) ) \s+""",
    re.IGNORECASE | re.VERBOSE,
)
_WANTED = re.compile(
    r"""(?: (?P<label> result:\ ) | so\ that\ | as\ a\ result,?\  | if\ (?:it|this)\ \w+,[ ]
    | (?:the|our|my)\ (?:\w+\ )?(?:aim|goal|result|outcome|idea|point|hope)(?:\ we\ want)?\ is[ ]
    | (?:we|i)\ (?:hope|expect|intend|aim)\ (?=to\ |that\ ) | (?:we|i)\ (?:hope|expect)[ ]
    | (?P<get> (?:(?:we|i)(?:\ would|'d)?\ )?(?:want|like)\  ) )
    (?:that\ )? (?P<to>to\ )?""",
    re.IGNORECASE | re.VERBOSE,
)
_RIDER = re.compile(
    r"""\s*[;:(] | \s+-\s+ | \s+[&+]\s+
    | ,?\s+ (?P<word> and | but | while | whilst | plus | also | then | whereupon | after\ which
        | thereby | thus | hence | now\ that | as\ well\ as | along\ with | not\ to\ mention
        | so\ that | with\ the\ result | which\ (?:means|proves|shows|leaves|gives|makes) ) \b
    | ,\s+""",
    re.IGNORECASE | re.VERBOSE,
)
_LEADING = re.compile(
    r"(?i)(?:within|by|in|on|from|for|next|this|if|when|once|until)(?: [^\s,]+){1,4}"
)
_SUBJECT_ONLY = re.compile(r"(?:(?i:the|our|both|all) )?(?:[A-Z][\w'-]* )*[\w'-]+")
_ASKED = re.compile(
    r"""(?:we|i)?\ ?(?: ask | urge | press | lobby | persuade | convince | petition | pay | force
    | get | invite | push | pressure | bribe | order | beg | tell | call\ on | appeal\ to )
    \ (?P<who>.+?)\ to\ (?P<what>[a-z].*)""",
    re.IGNORECASE | re.VERBOSE,
)
_TO_GAIN = re.compile(
    r"""\S+\ \S.*?\ to\ (?P<what> (?: get | have | obtain | buy | win | raise | secure | add | gain
    | bring | place | borrow | make | stop | keep | put | prevent | force | find | end | cut | prove
    | block | delay | recover | restore | reduce | hire | recruit | protect | build ) \ .+)""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_THEIRS = re.compile(r"(?:have|get|the|an?|our|their|its|his|her|my|this|each|every|us|them)\b")
_PRONOUN = re.compile(r"(?i)(?:it|they|he|she|its|their|his|her)(?= )")
_NAME = re.compile(r"(?<= )(?:the )?(?!I\b)[A-Z][\w-]+(?: [A-Z][\w-]+)*(?:'s \w+)?")
_THING = re.compile(
    r"(?<= )(?:the|an?|our|their)"
    r"(?: (?!(?:to|with|for|of|in|on|at|that|about|from|an?|the)\b)[\w'-]+){1,4}"
)
_THINGS = re.compile(r"(?<= )(?:the|our|their|both)(?: [a-z]+)? [a-z]{3,}[^\Wsu]s\b")
_STANCE = re.compile(
    r"""\W* (?: (?P<favours> for | pro | support | in\ favou?r | agreed? ) | against | con ) \s*:\s*
    | \W* (?:we|i)\ (?: (?P<backs> support | back | agree ) | oppose | object | disagree )
    (?:\ (?:with\ |to\ )?(?:this|it|that|them))? (?: [.,:!] | $ | (?=\ (?:because|since)\b) )""",
    re.IGNORECASE | re.VERBOSE,
)


class Cut(NamedTuple):
    action: str
    result: str  # empty if none was stated
    reasons: list[str]


def cut(text: str) -> Cut:
    """`text` has been cleaned."""
    action, result, reasons, arguing = "", "", list[str](), False
    for said in whole_sentences(_LABEL.sub(_labelled, text)):
        if said.startswith("because "):
            arguing = bool(action)
        head, *why = _because(said)
        if why and not head and not action:  # "Because we are known, we ask ..."
            why[0], _, head = why[0].partition(", ")
        if not action:
            action, result = _so_that(head)
        elif (wanted := _WANTED.match(head)) and not result and (wanted["label"] or not arguing):
            result = _as_a_result(wanted, head[wanted.end() :])
        else:
            why.insert(0, head)
        reasons += filter(None, why)
    return Cut(action, result, reasons)


def _because(said: str) -> list[str]:
    """A sentence's head, and any reason. A "since" before the result tells the time."""
    result = said.lower().find(" so that ")
    joints = (
        j for j in _BECAUSE.finditer(said) if j.start() > result or "since" not in j[0].lower()
    )
    if (joint := next(joints, None)) is None:
        return [said.strip(" ,.;!")]
    head, why = said[: joint.start()], said[joint.end() :]
    if head and joint.start() < result:  # "We ask, because we pay, so that it opens"
        head, why = head + said[result:], said[joint.end() : result]
    return [head.strip(" ,.;!"), why.strip(" ,.;!")]


def _labelled(label: re.Match[str]) -> str:
    word = label[1].lower()
    if word == "action":
        return "\n"
    return "\nbecause " if word.startswith(("reason", "argument", "pros")) else "\nresult: "


def _so_that(text: str) -> tuple[str, str]:
    if not (joint := _SO_THAT.search(text)):
        return text, ""
    return text[: joint.start()], "we " * bool(joint["own"]) + text[joint.end() :]


def _as_a_result(wanted: re.Match[str], rest: str) -> str:
    if wanted["to"]:
        return f"we {rest}"
    return f"we get {rest}" if wanted["get"] and not wanted[0].endswith("that ") else rest


def purpose(action: str) -> str | None:
    """The result that an action such as "We ask the bank to wait" has within it."""
    asked, gained = _ASKED.fullmatch(action), _TO_GAIN.fullmatch(action)
    if asked and asked["what"][0].islower() and not _NOT_THEIRS.match(asked["what"]):
        return f"{asked['who']} agree{'s' * (not asked['who'].endswith('s'))} to {asked['what']}"
    return gained and f"we {gained['what']}"


def standing_alone(result: str, action: str) -> str:
    """A result that begins "it" or "they" gets the name, or else the thing, in its action."""
    if not (pronoun := _PRONOUN.match(result)):
        return result
    several = _THINGS.search(action) if pronoun[0].lower() in ("they", "their") else None
    if not (meant := several or _NAME.search(action) or _THING.search(action)):
        return result
    owning = "'s" * (pronoun[0].lower() in ("its", "their", "his", "her"))
    return f"{meant[0]}{owning}{result[pronoun.end() :]}"


def first_statement(text: str) -> tuple[str, str]:
    """A text's first statement, and whatever was tacked on to it.

    An "and" within a subject, or before a last word, joins no statements.
    """
    for joint in _RIDER.finditer(text):
        head, rest = text[: joint.start()], text[joint.end() :].strip(" ,.)")
        word = (joint["word"] or "").lower()
        subject = _SUBJECT_ONLY.fullmatch(head) and (
            " " not in head or head[0].isupper() or _the(head)
        )
        paired = len(rest.split()) == 1 or re.search(r"\b(?:between|both) (?:\S+ ){0,3}\S+$", head)
        leads = not word and joint[0].strip() == "," and _LEADING.fullmatch(head)
        if not (leads or (word == "and" and (subject or paired))) and " " in head and rest:
            return head, rest
    return text, ""


def _the(text: str) -> bool:
    return text.lower().startswith(("the ", "our ", "both ", "all "))


def stance(reply: str) -> tuple[bool, list[str]]:
    """Whether a reply is in support, and its reasons."""
    said = _STANCE.match(reply)
    parts = (
        _BECAUSE.split(s, maxsplit=1)[-1]
        for s in whole_sentences(reply[said.end() if said else 0 :])
    )
    supports = bool(said and (said["favours"] or said["backs"]))
    return supports, [text for part in parts if (text := part.strip(" ,.;!"))]
