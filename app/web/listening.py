"""Where the server listens, and running it."""

import gc
import ipaddress
import socket
import sys
from contextlib import suppress

import psutil
import uvicorn
from fastapi import FastAPI

from ...envs import InputError

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet", "utun", "tun", "wg")


def lan_hosts() -> list[str]:
    """This machine's IPv4 addresses, with those of containers and tunnels last."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.lower().startswith(VIRTUAL), address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
        if not (ip := ipaddress.ip_address(address.address)).is_loopback and not ip.is_link_local
    ]
    return [host for _, host in sorted(found)]


def listen(port: int, lan: bool) -> tuple[socket.socket, list[str]]:
    """The bound socket, and the addresses at which it can be reached."""
    hosts = lan_hosts() if lan else [LOOPBACK]
    if not hosts:
        raise InputError("This machine is on no network. Join the classroom's, or leave out --lan.")
    try:
        bound = socket.create_server((EVERYWHERE if lan else LOOPBACK, port), backlog=2048)
    except OSError as error:
        reason = (error.strerror or "").partition(" (while")[0]
        raise InputError(f"Cannot listen on port {port}: {reason}. Give another --port.") from None
    # Connections inherit this. Without it, each answer's body would wait 40 ms behind its headers.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound, [f"http://{host}:{bound.getsockname()[1]}" for host in hosts]


def allow_open_files() -> None:
    """Each game holds two files, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(10_000, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def run(app: FastAPI, bound: socket.socket) -> None:
    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.door.live.close()  # or stopping would wait for every page's poll
            await super().shutdown(sockets)

    # A request changes threads several times, and each time may wait this long behind a price.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # an address holds its link
        server_header=False,
        proxy_headers=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        Server(config).run([bound])
