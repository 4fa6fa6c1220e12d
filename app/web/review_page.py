"""The after-action review as one HTML file, which needs no script and no other file."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

HERE = Path(__file__).parent


@cache
def _style(folder: str) -> str:
    names = ["base.css", "review.css", *[f"{folder}/review.css"] * bool(folder)]
    return "".join((HERE / "static" / name).read_text(encoding="utf-8") for name in names)


def review_policy(folder: str) -> str:
    """The content security policy, which allows the page's own style and nothing else."""
    digest = base64.b64encode(hashlib.sha256(_style(folder).encode()).digest()).decode()
    return f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-{digest}'"


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["signed"] = lambda x: f"{round(x, 2) + 0.0:+.2f}".replace("-", "−")
    environment.filters["percent"] = lambda x: f"{x:.0%}"
    environment.filters["colour"] = lambda side: side if side in ("blue", "red") else ""
    return environment.get_template("review.html")


def review_page(
    data: dict[str, Any],
    pending: bool = False,
    served: bool = False,
    staff: bool = False,
    pricing: str | None = "",
) -> str:
    """With `pending` the costs are still being worked out, and the page reloads itself.

    So it does while `pricing` is None. A text there says why the prices failed.
    """
    state = {"pending": pending, "served": served, "staff": staff, "pricing": pricing}
    style, policy = Markup(_style(data["folder"])), review_policy(data["folder"])
    return _template().render(data | state, style=style, policy=policy)
