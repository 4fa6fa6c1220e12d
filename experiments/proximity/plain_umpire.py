"""The baseline for `qualify`: screen with one prompt, then ask one more for a JSON ruling."""

import json
import re
import time
from contextlib import suppress
from typing import Any

from ...adjudicator import Backend
from ...adjudicator.backends import Message, Prompt
from ...adjudicator.reading.text import clean, harmless
from ...envs.core import Scenario, Side
from ...envs.describe import describe_view
from ...envs.files import CONFIGS, read_yaml
from ...exercise.turn.dry_run import Spoken, opening_view

SCREEN_TOKENS, RULING_TOKENS = 80, 120


class PlainUmpire:
    def __init__(self, backend: Backend, scenario: Scenario) -> None:
        self._backend, self._scenario = backend, scenario
        self._templates = read_yaml(CONFIGS / "prompts" / "proximity" / "baseline.yaml")

    def __call__(self, move: Spoken) -> dict[str, Any]:
        """A line like `rule`'s. What the model leaves out or garbles is None."""
        scenario, side = self._scenario, Side[move.side.upper()]
        started = time.perf_counter()
        text = clean(move.text)
        screened = self._ask(self._templates["screen"].format(), text, SCREEN_TOKENS)
        effects = [f"{n}: {e.summary}" for n, e in scenario.effects_of(side).items()]
        briefing = self._templates["rule"].format(
            sentinels=len(scenario.targets),
            effects="\n".join(effects),
            state=describe_view(opening_view(scenario, side)),
        )
        ruling = self._ask(briefing, str(screened.get("action") or text), RULING_TOKENS)
        target, chance = re.search(r"\d+", str(ruling.get("target"))), ruling.get("probability")
        return {
            "kind": ruling.get("kind"),
            "order": ruling.get("order"),
            "target": target and int(target[0]),
            "ecm": ruling.get("ecm") is True,
            "claims": screened.get("flagged") is True,
            "probability": chance if isinstance(chance, int | float) else None,
            "effects": [ruling.get("effect")],
            "seconds": time.perf_counter() - started,
            "prose_seconds": 0.0,
        }

    def _ask(self, briefing: str, text: str, max_tokens: int) -> dict[str, Any]:
        told = (Message("user", harmless(briefing)), Message("assistant", "Noted."))
        prompt = Prompt(told, (Message("user", clean(text)),))
        reply = self._backend.write(prompt, max_tokens)
        with suppress(ValueError):
            return dict(json.JSONDecoder().raw_decode(reply[reply.index("{") :])[0])
        return {}
