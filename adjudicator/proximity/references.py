"""Names that only a side's view can give: "my target", or "the vehicle at SENTINEL-5"."""

import re

from ...envs.core import IllegalMoveError
from ...envs.core.wording import listed
from ...envs.proximity.position import Range, Red
from ...envs.proximity.view import ProximityView
from . import mentions
from .asset_names import NUMBER, value

_FLAGS = re.IGNORECASE | re.VERBOSE
_TARGET = r"""(?P<ruled_out> \b(?: than | but | except(?:\ for)? | from | not | of | besides )\ )?
    \b (?: (?:my|our|the|its|red's)\ (?:(?:own|secret|real|true|assigned)\ )? | (?<=shadow\ ) )
    (?:target|objective) (?:\ (?:sentinel|satellite))? \b
    (?![\ ,:]*(?:is\ )?(?:sentinel|s)?-?\ ?\d)"""
_VEHICLE = r"(?: vehicle | one | nomad | craft | spacecraft | satellite | sat | bird )"
_DESCRIBED = rf"""(?P<sent> \b(?: put | move | bring | send | get | place | position | park )\ )?
    \b (?: (?: (?:the|our|my)\ {_VEHICLE}(?P<several>s)? | whoever | whichever(?:\ {_VEHICLE})? )
           (?:\ (?:that|which|who))? (?P<stated>'s|\ is|\ are)? (?:\ (?:now|currently|already))?
           \ (?: (?: at | near | by | on | beside | around | shadowing | trailing | following
                   | watching | (?:close|closest|next)\ to | nearest )
                 \ (?: SENTINEL-(?P<named>\d+) | (?P<bare>{NUMBER})
                     | (?P<target>(?:my|our|the)\ target) )
               | (?P<state>lurking|shadowing|close) (?![\w-]|\ to\b) )
         | (?:the|our|my)\ (?P<kind>lurking|shadowing|close)\ {_VEHICLE}(?P<more>s)? \b )"""


def with_target(view: ProximityView, text: str) -> str:
    """`text` with Red's "my target" as that SENTINEL's name."""
    if not isinstance(view.own, Red):
        return text
    name = f"SENTINEL-{view.own.target}"
    return re.sub(
        _TARGET, lambda match: match[0] if match["ruled_out"] else name, text, flags=_FLAGS
    )


def located(view: ProximityView, text: str) -> str:
    """`text` with each vehicle that it describes by its place called by its name.

    Raises IllegalMoveError if the description fits none, or several.
    """
    own, names = view.own, view.scenario.red.vehicles
    if not isinstance(own, Red) or len(names) == 1:
        return text
    places = dict(zip(names, own.places, strict=True))

    def name(match: re.Match[str]) -> str:
        if number := match["named"] or match["bare"] or match["target"]:
            sentinel = own.target if match["target"] else value(number)
            there = [name for name in names if places[name].sentinel == sentinel]
        else:
            wanted = Range[(match["state"] or match["kind"]).upper()]
            there = [name for name in names if places[name].range == wanted]
        goes_on = re.match(r" \w", match.string[match.end() :])
        if not (match["stated"] or match["kind"]) and (
            match["state"] or (match["sent"] and not (there and goes_on))
        ):
            return match[0]  # "Move the vehicle close to SENTINEL-5" says where it is to go
        if not there or (len(there) > 1 and not (match["several"] or match["more"])):
            fits = listed(there) if there else "no vehicle"
            where = listed([f"{name} is {place}" for name, place in places.items()])
            raise IllegalMoveError(f"'{match[0]}' fits {fits}. {where}. Name the vehicle.")
        return (match["sent"] or "") + " and ".join(there)

    standard = mentions.standard_names(text)
    named = re.sub(_DESCRIBED, name, standard, flags=_FLAGS)
    return text if named == standard else named
