"""The addresses at which students might reach a class. The instructor chooses among them."""

import ipaddress
import socket
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from ...envs.core import InputError

VIRTUAL = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "lxc"),
    *("utun", "tun", "tap", "wg", "tailscale", "zt", "ppp", "cni"),
)


class Address(NamedTuple):
    url: str
    about: str


def lan_hosts() -> list[tuple[str, str]]:
    """This machine's IPv4 addresses and their interfaces, with the least likely last."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.lower().startswith(VIRTUAL) or "vpn" in name.lower(), address.address, name)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
        if not (ip := ipaddress.ip_address(address.address)).is_loopback and not ip.is_link_local
    ]
    return [
        (host, name + ", probably a virtual machine's or a VPN's" * virtual)
        for virtual, host, name in sorted(found)
    ]


def public_address(url: str) -> Address:
    advice = "Give one such as https://wargame.example.edu or https://example.edu/wargame."
    try:
        parts = urlsplit(url.strip())
        usual = parts.port == {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        raise InputError(f"--public-url {url!r:.80} is no address. {advice}") from None
    more = parts.query or parts.fragment or parts.username or any(map(str.isspace, url.strip()))
    if parts.scheme not in ("http", "https") or not parts.hostname or more:
        raise InputError(f"--public-url {url!r:.80} is no plain web address. {advice}")
    host = parts.netloc.lower().rpartition(":")[0] if usual else parts.netloc.lower()
    return Address(f"{parts.scheme}://{host}{parts.path.rstrip('/')}", "the public address")
