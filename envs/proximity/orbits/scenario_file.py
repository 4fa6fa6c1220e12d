"""A built scenario as a file that people can read and edit."""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from ...files import MAX_FILE_BYTES, InputError
from ..scenario import Settings

WIDTH = 100
HEADER = """\
# Written by `ssa-wargame scenario build`. Blind turns, radar passes and fuel costs follow from
# orbits. Every signed number is a payoff to Red; Blue gets its negative.
"""
COMMENTS = {
    "effects": "All that an exception can do.",
    "facts": "What arguments can rest on.",
    "geometry": "The physics behind the tables. It does not affect play. Windows are in seconds\n"
    "from the start: [from, to] for a telescope, and [SENTINEL, from, to] for a radar.",
}
SECTIONS = ("blue", "red", "score", *COMMENTS)
ORDER = {"effects": 1, "cards": 2, "facts": 3, "comms": 4, "geometry": 5}  # after all the rest


def scenario_text(scenario: Settings) -> str:
    yaml = YAML()
    yaml.width = 2**16  # folded lists are harder to read than long ones
    yaml.indent(mapping=2, sequence=4, offset=2)
    out = io.StringIO()
    out.write(scenario.names.shown(HEADER))
    data = scenario.model_dump(exclude_defaults=True)
    for key, value in sorted(data.items(), key=lambda item: ORDER.get(item[0], 0)):
        if key in SECTIONS:
            out.write("\n")
            comment = scenario.names.shown(COMMENTS.get(key, ""))
            out.writelines(f"# {line}\n" for line in comment.splitlines())
        yaml.dump(CommentedMap({key: _styled(value)}), out)
    text = "".join(f"{line.rstrip()}\n" for line in out.getvalue().splitlines())
    if len(text.encode()) > MAX_FILE_BYTES:
        raise InputError(
            f"The scenario has too many windows for a file of {MAX_FILE_BYTES // 1024} KB. "
            "Shorten --look-minutes or the game."
        )
    return text


def _styled(value: Any) -> Any:
    """Numbers and short mappings go on one line, and the rest in blocks."""
    styled: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        styled = CommentedMap({key: _styled(item) for key, item in value.items()})
        flat = not any(isinstance(item, dict) for item in value.values())
        inline = flat and len(str(value).replace("'", "")) < WIDTH
    elif isinstance(value, tuple | list):
        styled = CommentedSeq(map(_styled, value))
        inline = all(isinstance(x, int | float) or len(str(x)) < 24 for x in value)
        inline &= not any(isinstance(item, dict) for item in value)
    else:
        return int(value) if isinstance(value, float) and value.is_integer() else value
    if inline:
        styled.fa.set_flow_style()
    return styled
