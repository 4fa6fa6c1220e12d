"""How a scenario's changes are laid over those of the scenario that it extends."""

import re
from pathlib import Path
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ..files import InputError, yaml_nodes

_REMARK = re.compile(r"[ \t]*:[ \t]+#")
_LINE_COMMENTED_OUT = re.compile(
    r"[ \t]*:(?:\s|#[^\r\n]*+)*?#[# \t]*+(?:- |[{\[]|[\w.\"'-]++:(?!\w))"
)


def extended(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A scenario's data with changes. Inherited facts cease to name effects that are removed."""
    effects = _merged(base, changes).get("effects", {})
    for fact in base["facts"].values() if isinstance(effects, dict) else ():
        for key in ("helps", "hinders"):
            fact[key] = fact[key] and [name for name in fact[key] if name in effects]
    return _merged(base, changes)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key, `null` removes a key, and anything else replaces it."""
    merged = dict(base)
    for key, new in changes.items():
        old = base.get(key)
        if new is None and key in base:
            del merged[key]
        elif isinstance(old, dict) and isinstance(new, dict) and new:
            same_kind = new.get("kind", old.get("kind")) == old.get("kind")
            merged[key] = _merged(old, new) if same_kind else new
        else:
            merged[key] = new
    return merged


def check_removals(path: Path, base: dict[str, Any]) -> None:
    """A key with nothing after it removes the parent's. Refuse one that may just be unfinished."""

    def check(node: Node, inherited: Any, above: tuple[str, ...]) -> None:
        for key, value in node.value if isinstance(node, MappingNode) else ():
            if not (isinstance(key, ScalarNode) and isinstance(inherited, dict)):
                continue
            if key.tag == "tag:yaml.org,2002:merge":
                for part in value.value if isinstance(value, SequenceNode) else [value]:
                    check(part, inherited, above)
            if (old := inherited.get(key.value)) in (None, {}, (), ""):
                continue
            bare = value.value == "" and value.tag == "tag:yaml.org,2002:null"
            if bare and _in_doubt(key, old, not above):
                raise InputError(
                    f"{path}, line {key.start_mark.line + 1}: {'.'.join((*above, key.value))} has "
                    "nothing after it, which would remove the parent's. To keep the parent's, "
                    f"delete this line. To remove it, write `{key.value}: null`."
                )
            check(value, old, (*above, key.value))

    check(yaml_nodes(path), base, ())


def _in_doubt(key: Node, inherited: Any, section: bool) -> bool:
    """It is a whole section, or what belongs after it seems to have been commented out."""
    rest = (key.end_mark.buffer, key.end_mark.pointer)
    if _LINE_COMMENTED_OUT.match(*rest):
        return True
    return section if isinstance(inherited, dict) else bool(_REMARK.match(*rest))
