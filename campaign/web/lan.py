"""This computer's addresses on the local network. They are looked up as needed, since a laptop changes networks."""

import ipaddress
import socket
from collections.abc import Iterator

import ifaddr
from cachetools.func import ttl_cache

_ELSEWHERE = ("192.0.2.1", 9)  # Reserved for examples, so that only the default route leads there.


@ttl_cache(ttl=2)
def addresses() -> list[str]:
    """The likeliest first."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [str(ip) for ip in map(ipaddress.ip_address, found) if not (ip.is_loopback or ip.is_link_local)]
    default = _default_route_address()
    return sorted(usable, key=lambda address: address != default) or [f"{_name()}.local"]


def _default_route_address() -> str:
    """Connecting a UDP socket chooses a route, and sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        return "" if probe.connect_ex(_ELSEWHERE) else probe.getsockname()[0]


def _name() -> str:
    return socket.gethostname().lower().removesuffix(".local")


class Hosts(list[str]):
    """For ALLOWED_HOSTS: the names that it is given, then those that this computer has at the moment."""

    def __iter__(self) -> Iterator[str]:
        yield from super().__iter__()
        yield from (*addresses(), _name(), f"{_name()}.local")
