"""Where the server listens, and running it."""

import gc
import socket
import ssl
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from ...envs.core import InputError
from .addresses import Address, lan_hosts

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


def tls_context(cert: Path | None, key: Path | None) -> ssl.SSLContext | None:
    """None for plain HTTP. A fault shows now, and not when the first student connects."""
    if cert is None and key is None:
        return None
    if cert is None or key is None:
        raise InputError("HTTPS needs both --cert and --key.")

    def no_password() -> str:
        raise InputError(f"{key} has a passphrase. Give --key a copy that has none.")

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    for path in (cert, key):
        if not path.is_file():
            raise InputError(f"{path}: there is no such file.")
    try:
        context.load_cert_chain(cert, key, no_password)
    except ssl.SSLError as error:
        mismatch = "MISMATCH" in str(error)
        problem = "the key is not that certificate's" if mismatch else "both must be in PEM form"
        raise InputError(f"Cannot use --cert {cert} with --key {key}: {problem}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {cert} or {key}: {error.strerror}.") from None
    return context


def listen(port: int, lan: bool, secure: bool = False) -> tuple[socket.socket, list[Address]]:
    """The bound socket, and the addresses at which it can be reached."""
    hosts = lan_hosts() if lan else [(LOOPBACK, "this machine only")]
    if not hosts:
        raise InputError("This machine is on no network. Join the classroom's, or leave out --lan.")
    try:
        bound = socket.create_server((EVERYWHERE if lan else LOOPBACK, port), backlog=2048)
    except OSError as error:
        reason = (error.strerror or "").partition(" (while")[0]
        raise InputError(f"Cannot listen on port {port}: {reason}. Give another --port.") from None
    # Connections inherit this. Without it, each answer's body would wait 40 ms behind its headers.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    scheme, port = "https" if secure else "http", bound.getsockname()[1]
    return bound, [Address(f"{scheme}://{host}:{port}", about) for host, about in hosts]


def allow_open_files() -> None:
    """Each game holds two files, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(10_000, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def run(app: FastAPI, bound: socket.socket, tls: ssl.SSLContext | None = None) -> None:
    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.admission.live.close()  # or stopping would wait for every page's poll
            await super().shutdown(sockets)

    # A request changes threads several times, and each time may wait this long behind a review.
    sys.setswitchinterval(0.0005)
    # Hundreds of waiting polls outlive any young collection, and a full one stalls every game.
    gc.freeze()
    gc.set_threshold(20_000, 10, 100)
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
    config.load()
    config.ssl = tls
    with suppress(KeyboardInterrupt):
        Server(config).run([bound])
