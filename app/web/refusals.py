"""A request that does not validate, in the words of the page that sent it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...envs.core.wording import capitalised
from ...envs.files import ONE_LINE

_FIELDS = {
    "students": "the list of students",
    "assets": "the list of assets",
    "umpire": "the umpire's name",
    "text": "the text",
    "idea": "the steer",
    "drill": "the drill's share",
    "games": "the list of games",
}


def plain_refusal(error: Mapping[str, Any], labels: Sequence[str] = ()) -> str:
    """From one of pydantic's errors. `labels` name the sides of any games that were planned."""
    location, limits = [part for part in error["loc"] if part != "body"], error.get("ctx", {})
    place = ""
    if location[:1] == ["games"] and location[1:]:
        side = "".join(f", {label}" for at, label in enumerate(labels) if location[2:3] == [at])
        place, location = f"Game {int(location[1]) + 1}{side}: ", location[3:]
    field = next((str(part) for part in reversed(location) if isinstance(part, str)), "request")
    what = _FIELDS.get(field, f"the {field.replace('_', ' '):.60}")
    if field == "students" and isinstance(location[-1], int):
        what = f"student {location[-1] + 1}"
    match error["type"]:
        case "value_error":
            problem = str(limits["error"])
        case "too_long":
            problem = f"{what} may have {limits['max_length']:,} entries at most"
        case "string_too_long":
            problem = f"{what} may have {limits['max_length']:,} characters at most"
        case "string_too_short" | "missing":
            problem = f"{what} is missing"
        case "string_pattern_mismatch" if limits["pattern"] == ONE_LINE:
            problem = f"{what} must be one line, with no tabs or invisible characters"
        case "less_than_equal":
            problem = f"{what} may be {limits['le']:,g} at most"
        case "greater_than_equal":
            problem = f"{what} must be at least {limits['ge']:,g}"
        case _:
            problem = f"{what} is not valid. Reload the page, and try again"
    sentence = f"{place}{problem:.300}".rstrip(".")
    return f"{capitalised(sentence)}."
