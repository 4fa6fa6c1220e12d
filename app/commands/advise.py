"""`ssa-wargame advise`."""

import json
import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from ...envs.core import load_scenario
from ..terminal.consoles import errors, plain

if TYPE_CHECKING:
    from ...agents.counter_drone.service import AdviceService


def advise(
    scenario: Annotated[
        str, typer.Argument(help="A counter-drone scenario's name or path.")
    ] = "tripwire",
    broker: Annotated[
        str | None,
        typer.Option(
            help="An MQTT broker.",
            metavar="HOST:PORT",
            show_default="lines of TOPIC JSON, on standard input and output",
        ),
    ] = None,
    prefix: Annotated[str, typer.Option(help="The start of every topic.")] = "ssa-wargame",
    seed: Annotated[
        int, typer.Option(min=0, max=2**32, help="Seeds the solver, and the draw of each order.")
    ] = 0,
    schema: Annotated[
        bool, typer.Option("--schema", help="Only print the messages' JSON Schema.")
    ] = False,
) -> None:
    """Keep solving a counter-drone scenario, and answer queries at any time."""
    from ...agents.counter_drone.service import AdviceService, messages

    if schema:
        typer.echo(json.dumps(messages.schema(), indent=2))
        return
    service = AdviceService(load_scenario(scenario), prefix, seed)
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _on_lines(service) if broker is None else _on_broker(service, broker)
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _on_lines(service: "AdviceService") -> None:
    from ..advice.lines import serve_lines

    if sys.stdin.isatty():
        _say(f'Type a topic and a message, as in: {service.prefix}/world/roe {{"roe": "red"}}')
    # Python aborts at its exit if a thread is still reading its own `sys.stdin`.
    source = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    serve_lines(service, source, sys.stdout.buffer)


def _on_broker(service: "AdviceService", address: str) -> None:
    from ..advice.mqtt import Broker, Link

    broker = Broker.at(address)
    with Link(service, broker, _say).open(), service.solving():
        _say(f"Advising at {broker}, under {service.prefix}/. Ctrl-C stops it.")
        while True:
            time.sleep(1)


def _say(line: str) -> None:
    errors.print(plain(line))
