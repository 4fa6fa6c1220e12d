"""HTTPS, a public address, and a proxy in front."""

import asyncio
import ssl
import threading
from contextlib import suppress

import httpx
import pytest
import trustme

from ssa_wargame.app.web.addresses import public_address
from ssa_wargame.app.web.listening import tls_context
from ssa_wargame.envs import InputError, Side


@pytest.fixture
def certified(tmp_path):
    """The authority, and the files of a certificate and its key."""
    authority, cert, key = trustme.CA(), tmp_path / "cert.pem", tmp_path / "key.pem"
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)
    return authority, cert, key


@pytest.mark.slow
def test_it_speaks_https_from_a_certificate_and_a_key(serve, certified):
    authority, cert, key = certified
    served, trusting = (
        serve("--no-model", "--cert", cert, "--key", key),
        ssl.create_default_context(),
    )
    authority.configure_trust(trusting)
    assert served.instructor.startswith("https://127.0.0.1:")
    assert httpx.get(served.instructor, verify=trusting, trust_env=False).status_code == 200
    with pytest.raises(httpx.TransportError):
        httpx.get(served.instructor.replace("https", "http"), trust_env=False)


def test_a_faulty_certificate_or_key_is_named_at_the_start(certified, tmp_path):
    authority, cert, key = certified
    authority.issue_cert("other.test").private_key_pem.write_to_path(
        other := tmp_path / "other.pem"
    )
    for files, told in [
        ((cert, None), "both --cert and --key"),
        ((cert, tmp_path / "none.pem"), "no such file"),
        ((cert, other), "not that certificate's"),
        ((key, cert), "PEM form"),
    ]:
        with pytest.raises(InputError, match=told):
            tls_context(*files)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("https://Example.edu:443/wargame/ ", "https://example.edu/wargame"),
        ("http://example.edu:8080", "http://example.edu:8080"),
        *(
            (bad, None)
            for bad in ("example.edu", "https://a.edu/?x=1", "https://a:b", "ftp://a.edu")
        ),
    ],
)
def test_a_public_address_is_read_as_typed(typed, url):
    if url:
        assert public_address(typed).url == url
    else:
        with pytest.raises(InputError, match="Give one such as"):
            public_address(typed)


def test_a_post_from_the_public_address_is_the_classs_own(room, new_game, serve_room):
    game, address = new_game(), serve_room(room, public_url="http://class.test/wargame")
    path, act = f"/api/seat/{room.link(game.hosted, Side.BLUE)}", {"act": "order", "text": "wait"}
    with httpx.Client(base_url=address, trust_env=False) as http:
        for origin, status in [("http://other.test", 403), ("http://class.test", 200)]:
            body = act | {"step": game.blue.step}
            assert http.post(path, json=body, headers={"origin": origin}).status_code == status
        assert http.get(f"/wargame{path}").status_code == 200


@pytest.fixture
def proxy():
    """Offers a port under /wargame alone, and takes that off each request."""
    loop, behind = asyncio.new_event_loop(), {}

    async def pump(reader, writer, rewrite):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(rewrite(data))
        writer.close()

    def inward(data):
        method, _, rest = data.partition(b" /")
        if method not in (b"GET", b"POST"):
            return data
        return method + b" /" + (rest[8:] if rest.startswith(b"wargame/") else b"outside/" + rest)

    async def relay(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", behind["port"])
        await asyncio.gather(pump(reader, requests, inward), pump(answers, writer, bytes))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/wargame", behind
    loop.call_soon_threadsafe(server.close)


@pytest.mark.slow
@pytest.mark.browser
def test_the_pages_work_under_a_proxys_path(room, new_game, serve_room, proxy, window):
    game, (public, behind) = new_game(), proxy
    behind["port"] = int(serve_room(room, public_url=public).rpartition(":")[2])
    game.orders("wait", "hold", "wait", "hold")
    blue = window(f"{public}/go/{room.link(game.hosted, Side.BLUE)}")
    blue.press("Got it")
    blue.press("Wait")
    blue.page.get_by_role("link", name="Open the after-action review").click()
    blue.sees("Turn by turn")
    blue.page.goto(f"{public}/go/wrong/review/mine")
    blue.sees("This link is wrong")
    assert all(url.startswith(public) for url in blue.urls if "favicon" not in url)
