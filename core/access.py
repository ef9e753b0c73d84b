"""Whether the app may change anything."""

import ipaddress
import os

READ_ONLY_VARIABLE = "WHYREC_READ_ONLY"


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def read_only() -> bool:
    """True when the app may not upload, read a path, download, train or delete."""
    return os.environ.get(READ_ONLY_VARIABLE) == "1"


def decide_access(address: str | None) -> None:
    """An app that other machines can reach is read-only, unless its owner chose otherwise."""
    os.environ.setdefault(READ_ONLY_VARIABLE, "0" if is_loopback(address) else "1")
