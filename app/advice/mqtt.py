"""The advice service on an MQTT broker.

Everything is sent at QoS 0, so nothing piles up while the broker is away, and no late advice
arrives when it is back.
"""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex
from threading import Event
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from ...agents.counter_drone.service import AdviceService
from ...agents.counter_drone.service.messages import Message, Offline
from ...envs.core import InputError

PORT = 1883
KEEPALIVE_SECONDS, PATIENCE_SECONDS, RETRY_SECONDS = 10, 10, 1


class Broker(NamedTuple):
    host: str
    port: int

    @classmethod
    def at(cls, address: str) -> Self:
        with suppress(ValueError):
            parts = urlsplit(f"//{address}")
            plain = parts.netloc == address and "@" not in address
            if plain and parts.hostname and parts.port != 0:
                return cls(parts.hostname, parts.port or PORT)
        raise InputError(f"--broker is HOST:PORT, as in 127.0.0.1:{PORT}, with nothing else.")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def prompt_client() -> Client:
    """One that sends each packet at once, where TCP would hold a small one for up to 40 ms."""

    def without_delay(client: Client, data: Any, opened: Any) -> None:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    client = Client(CallbackAPIVersion.VERSION2, f"ssawargame{token_hex(6)}")
    client.on_socket_open = without_delay
    client.reconnect_delay_set(RETRY_SECONDS, RETRY_SECONDS)
    return client


class Link:
    """A service's connection. Paho's thread delivers its messages, and reconnects it."""

    def __init__(self, service: AdviceService, broker: Broker, say: Callable[[str], None]) -> None:
        self._service, self._broker, self._say = service, broker, say
        self._listening, self._settled, self._refusal = False, Event(), ""
        self._client = client = prompt_client()
        client.will_set(service.status_topic, Offline().model_dump_json(), retain=True)
        client.on_connect, client.on_subscribe = self._connected, self._subscribed
        client.on_message, client.on_disconnect = self._received, self._lost
        service.publish = self._publish

    @contextmanager
    def open(self) -> Iterator[None]:
        try:
            self._client.connect(*self._broker, KEEPALIVE_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No broker answers at {self._broker}: {getattr(error, 'strerror', '') or error}. "
                "Start one, or leave out --broker to use standard input and output."
            ) from None
        self._client.loop_start()
        try:
            if not self._settled.wait(PATIENCE_SECONDS):
                raise InputError(f"{self._broker} does not answer in plain MQTT. Check the port.")
            if self._refusal:
                raise InputError(self._refusal)
            yield
        finally:
            # A broker sends the will only for a connection that is lost.
            self._publish(self._service.status_topic, Offline())
            self._listening = False
            self._client.disconnect()
            self._client.loop_stop()

    def _publish(self, topic: str, message: Message) -> None:
        if self._listening:
            retain = topic == self._service.status_topic
            self._client.publish(topic, message.model_dump_json(), retain=retain)

    def _connected(self, client: Client, data: Any, flags: Any, reason: Any, _: Any) -> None:
        if reason.is_failure:
            self._refused(f"the connection: {reason}")
        else:
            client.subscribe([(topic, 0) for topic in self._service.subscriptions])

    def _subscribed(self, client: Client, data: Any, mid: int, reasons: Any, _: Any) -> None:
        if any(reason.is_failure for reason in reasons):
            self._refused(f"a subscription under {self._service.prefix}/")
            return
        if self._settled.is_set():
            self._say("The broker is back.")
        self._listening, self._refusal = True, ""
        self._service.announce()
        self._settled.set()

    def _refused(self, what: str) -> None:
        refusal = f"The broker at {self._broker} refused {what}. The service has no login to give."
        if self._settled.is_set() and refusal != self._refusal:
            self._say(refusal)
        self._refusal = refusal
        self._settled.set()

    def _received(self, client: Client, data: Any, message: MQTTMessage) -> None:
        self._service.receive(message.topic, bytes(message.payload))

    def _lost(self, *_: Any) -> None:
        if self._listening:
            self._listening = False
            self._say("The broker is lost. Solving goes on, and it is tried each second.")
